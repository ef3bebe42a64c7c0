"""The table as a service: the extra ``web``."""

"""Bots that learn. The encoder and the networks need numpy alone; the rest, the extra ``train``."""

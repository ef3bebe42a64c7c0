"""The opponents that the play form offers."""

LEVELS = (*(f"net:level={level}" for level in range(1, 6)), "champion:think=1")
"""Weakest first."""

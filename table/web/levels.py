"""The opponents that the play form offers."""

LEVELS = ("random", "greedy", "efficient", "expectimax:think=0.3", "champion:think=1")
"""Weakest first."""

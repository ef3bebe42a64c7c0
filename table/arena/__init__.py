"""Matches, and the run file that keeps them."""

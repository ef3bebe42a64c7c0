"""Experiments on the real dealer and seats, on the virtual clock: races, and sweeps of limits."""

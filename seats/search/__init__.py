"""Compiled kernels for looking ahead. Importing them loads numba."""

"""Tiles, hands and records as text."""

"""For the few named tuples that each decision makes."""

quickly = tuple.__new__
"""``quickly(Move, fields)`` is ``Move(*fields)`` in half the time. It takes every field."""

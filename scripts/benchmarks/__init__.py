"""Comparisons for docs/performance.md: a module each, with ``compare(quick)`` yielding rows."""

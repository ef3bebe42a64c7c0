"""A comparison in a new process, or the memory that it takes would count against the next."""

import sys
from importlib import import_module
from multiprocessing import get_context

COMPILED_TOO = ("headless", "environment")


def compare_apart(name: str, quick: bool, installed: str | None = None) -> None:
    """Print its rows for the checkout, or for the copy that is `installed` in that folder."""
    child = get_context("spawn").Process(target=_print_rows, args=(name, quick, installed))
    child.start()
    child.join()
    if child.exitcode:
        sys.exit(1)


def _print_rows(name: str, quick: bool, installed: str | None) -> None:
    if installed:
        sys.path.insert(0, installed)
    for row in import_module(f"scripts.benchmarks.{name}").compare(quick):
        if name in COMPILED_TOO:
            is_plain = str(sys.modules["rules.reducer"].__file__).endswith(".py")
            row = row._replace(title=f"{row.title}, {'plain' if is_plain else 'compiled'}")
        print(row.markdown(), flush=True)

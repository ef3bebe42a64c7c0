"""How kernels are compiled."""

import inspect
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from seats.search.cache import share_cache
from seats.search.dispatch import Kernel

F = TypeVar("F", bound=Callable[..., Any])
Array = NDArray[Any]
Record = Any
"""One element of a numpy record array: a struct, which kernels pass by pointer."""

_OPTIONS: dict[str, Any] = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


class _Notice(event.Listener):
    """Says once why nothing happens for a while. numba does not call it for a cached kernel."""

    is_due = True

    def on_start(self, compiling: Any) -> None:
        home = compiling.data["dispatcher"].__module__
        if self.is_due and home.startswith(("seats.", "table.")):
            self.is_due = False
            line = "tai16: compiling kernels, which may take a minute"
            if compiling.data["dispatcher"].stats.cache_path:
                line += "; they are kept for next time"
            else:
                line += "; to keep them, set NUMBA_CACHE_DIR to a folder that you can write"
            print(line, file=sys.stderr, flush=True)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())  # type: ignore[no-untyped-call]
# numba may have read the environment already.
vars(numba.config)["CACHE_DIR"] = share_cache()


def kernel(function: F) -> F:
    """Compile on first use, and keep the result on disk. Other threads run meanwhile.

    It may make no array, and so does without counting references to them, which is much faster.
    """
    return _compiled(function, forceinline=True)


def large_kernel(function: F) -> F:
    """One that its callers do not copy into themselves, which would make them slow to compile."""
    return _compiled(function, forceinline=False)


def _compiled(function: F, *, forceinline: bool) -> F:
    # numba sees only changes to a kernel's own file, though it builds in those that it calls.
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    if vars(numba.config)["DISABLE_JIT"]:
        return function
    compiled: Any = Kernel(function, forceinline=forceinline, **_OPTIONS)
    with suppress(RuntimeError):  # no folder can be written
        compiled.enable_caching()
    return cast(F, compiled)


@cache
def _fingerprint(name: str) -> int:
    """Of a module, and of those whose kernels it imports."""
    module = sys.modules[name]
    sources = {value.__module__ for value in vars(module).values() if hasattr(value, "py_func")}
    imported = [_fingerprint(source) for source in sorted(sources - {name})]
    return zlib.crc32(f"{inspect.getsource(module)}{imported}".encode())


class _Struct(np.void):  # type: ignore[misc]  # final only in the stubs
    """Its fields are attributes, as in a kernel. numpy's own `record` is ten times as slow."""

    def __getattr__(self, name: str) -> Any:
        try:
            value = self[name]
        except ValueError:
            raise AttributeError(name) from None
        return value.view(np.dtype((_Struct, value.dtype))) if value.dtype.names else value

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def record(layout: "np.dtype[Any]") -> Record:
    """All zeros."""
    return records(layout, 1)[0]


def records(layout: "np.dtype[Any]", *shape: int) -> Array:
    return np.zeros(shape, np.dtype((_Struct, layout)))


def floats(names: str, **more: Any) -> "np.dtype[Any]":
    """A layout for a network's inputs. `more` gives an array's length, or a layout and a count."""
    fields = {name: ("f4", n) if isinstance(n, int) else n for name, n in more.items()}
    return np.dtype([*((name, "f4") for name in names.split()), *fields.items()])


def as_matrix(rows: Array) -> Array:
    """Records of `floats`, one in each row."""
    return rows.view(np.float32).reshape(len(rows), rows.itemsize // 4)

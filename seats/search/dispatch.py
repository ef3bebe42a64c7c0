"""Kernels that are quick to compile. Only this file reaches below numba's decorators.

numba optimises each function together with all that it calls, and makes machine code of the whole,
so a kernel at the bottom of a deep call is compiled once for every level above it. Here a kernel
that another one calls is only translated, and the one that Python calls is optimised, once.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from types import FunctionType
from typing import Any

import numba.core.registry

_numba: Any = numba.core


class Kernel(_numba.registry.CPUDispatcher):  # type: ignore[misc]
    """As Python calls it."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, targetoptions=options)
        # numba would take one function with two dispatchers for a circle, if it calls itself.
        twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
        self._callee = _Callee(
            update_wrapper(twin, function),
            targetoptions=options | {"no_cpython_wrapper": True},
            pipeline_class=_Translation,
        )

    @cached_property
    def _numba_type_(self) -> Any:
        return _numba.types.Dispatcher(self._callee)


class _Callee(_numba.registry.CPUDispatcher):  # type: ignore[misc]
    """As another kernel calls it."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Every integer has 64 bits. numba would compile anew for each width and each constant."""
        types = _numba.types
        plain = map(types.unliteral, args)
        wide = [types.int64 if isinstance(kind, types.Integer) else kind for kind in plain]
        return super().get_call_template(wide, kws)

    def add_overload(self, result: Any) -> None:
        """It has no entry point, by which numba would know it."""
        name = object()
        self.targetctx.insert_user_function(name, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result._replace(entry_point=name)


class _Translation(_numba.compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.library = _Library(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


class _Library(_numba.codegen.JITCodeLibrary):  # type: ignore[misc]
    """Its code waits for the kernel at the top."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            is_own = function.blocks and not function.linkage
            if is_own and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

"""How every kernel is compiled: on first use, without the GIL, and cached where a folder is writable."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType
from typing import Any, NoReturn, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from fastsum.kernels.cache import KernelCache
from fastsum.kernels.pipeline import Pipeline

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. numba compiles a step anew for each literal and each width of integer that it is given, which a
# `wide` argument prevents. An `unsigned` index skips numba's test for a negative one.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": Pipeline}
# A change to how kernels are compiled makes all their cached code stale.
_RECIPE = str([zlib.crc32(Path(__file__).with_name(name).read_bytes()) for name in ("jit.py", "pipeline.py")])


def kernel(function: Function, nogil: bool = True) -> Function:
    """Compile a function that Python calls. It may not allocate: with no reference counts, calls inside it are free."""
    compiled = numba.njit(nogil=nogil, **_OPTIONS)(function)
    compiled._cache = KernelCache(cast(FunctionType, function), f"{_RECIPE} {nogil}")
    compiled.get_call_template = _refuse_call
    return compiled


def _refuse_call(*_: object) -> NoReturn:
    raise TypeError("a kernel cannot call another, whose cached code cannot be linked in: make that a step")


def brief_kernel(function: Function) -> Function:
    """The same for one that takes microseconds. It keeps the GIL, since handing that over would take longer."""
    return kernel(function, nogil=False)


def step(function: Function, inline: bool = True) -> Function:
    """Compile a function that only kernels call, as part of them."""
    options: dict[str, Any] = {"forceinline": inline, "no_cpython_wrapper": True}
    return numba.njit(**_OPTIONS, **options)(function)


def rare_step(function: Function) -> Function:
    """The same for one that is seldom reached, and would only crowd a hot loop."""
    return step(function, inline=False)


class _FirstCompile(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self._pending = [announce]

    def on_start(self, _: event.Event) -> None:
        while self._pending:
            self._pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def on_first_compile(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if a kernel has to be compiled, rather than loaded, within the block."""
    with event.install_listener("numba:compile", _FirstCompile(announce)):
        yield

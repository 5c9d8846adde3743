"""How every kernel is compiled: on first use, without the GIL, and cached where a folder is writable."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from fastsum.kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. numba compiles a function anew for each literal and each width of integer, which `wide` prevents.
# An `unsigned` index spares its test for negative ones.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_RECIPE = f"{zlib.crc32(Path(__file__).read_bytes()):x}"  # a change to this file compiles every kernel again


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It may not allocate: with no reference counts, calls inside it are free."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(cast(FunctionType, function), _RECIPE)
    return compiled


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

"""How every kernel is compiled: on first use, without the GIL, and cached where a folder is writable."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. numba compiles a function anew for each literal and each width of integer, which `wide` prevents.
# An `unsigned` index spares its test for negative ones.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

# numba notices changes only in a kernel's own file. These are the files that kernels elsewhere take code or
# constants from, so their checksum goes into every cache name.
_SHARED = "jit clock text/marks text/vector text/vocabulary text/characters text/tokens text/copies sentences/spans"
_EDITION = zlib.crc32(b"".join((Path(__file__).parent / f"{name}.py").read_bytes() for name in _SHARED.split()))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It may not allocate: with no reference counts, calls inside it are free."""
    function.__qualname__ += f"_{_EDITION:x}"
    compiled = numba.njit(nogil=True, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # no writable folder: compile in each process instead
        compiled.enable_caching()
    return compiled


def step(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return numba.njit(_nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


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

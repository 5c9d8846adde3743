"""How every kernel is compiled: on first use, without the GIL, and cached where a folder is writable."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. numba compiles a function anew for each literal and each width of integer, which `wide` prevents.
# An `unsigned` index spares its test for negative ones.
wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# numba notices changes only in a kernel's own file. These are the files that kernels elsewhere take code or
# constants from, so their checksum goes into every cache name.
_SHARED = """
    kernels/jit clock kernels/vector store/runs text/tokenizer/marks text/tokenizer/vocabulary text/tokenizer/characters
    text/tokenizer/words text/tokenizer/tokens text/noise/copies text/content moments/evidence sentences/spans
    sentences/worth sentences/usage
"""
_EDITION = zlib.crc32(b"".join((Path(__file__).parents[1] / f"{name}.py").read_bytes() for name in _SHARED.split()))


class _Cache(FunctionCache):
    """Loads a kernel without first importing all of numba's compiler, which takes longer than a small job.

    That is safe for kernels that allocate nothing, as they call none of numba's runtime.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        return super().load_overload(sig, _Unrefreshed(target_context))


class _Unrefreshed:
    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return (lambda: None) if name == "refresh" else getattr(self._context, name)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It may not allocate: with no reference counts, calls inside it are free."""
    function.__qualname__ += f"_{_EDITION:x}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no writable folder: compile in each process instead
        compiled._cache = _Cache(function)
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

"""A digest of all that a kernel is compiled from, so that its cached code is used only while none of that changes.

numba itself watches just the kernel's own file, though it compiles in functions and constants from anywhere.
"""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PACKAGE = __name__.partition(".")[0]


def edition_of(function: FunctionType) -> str:
    """Covers its bytecode and, in turn, each function and constant that it names. It reads no file."""
    own = {PACKAGE, _package_of(function.__module__)}
    seen: set[object] = set()
    parts: list[bytes] = []

    def add(value: Any, names: tuple[str, ...] = ()) -> None:
        """`names` are those that the function at hand may look up in a module."""
        value = getattr(value, "py_func", None) or getattr(value, "_defn", value)  # a kernel, or an intrinsic
        if isinstance(value, FunctionType) and _package_of(value.__module__) in own:
            parts.append(f"{value.__module__}.{value.__qualname__}".encode())
            if value not in seen:
                seen.add(value)
                names = tuple(_names_in(value.__code__))
                cells = [cell.cell_contents for cell in value.__closure__ or ()]
                add([value.__code__, value.__defaults__, cells, _look_up(names, value.__globals__)], names)
        elif isinstance(value, ModuleType) and _package_of(value.__name__) in own:
            if (value, names) not in seen:
                seen.add((value, names))
                add(_look_up(names, vars(value)), names)
        elif isinstance(value, CodeType):
            parts.append(value.co_code)
            add([value.co_names, value.co_consts])
        elif isinstance(value, tuple | list):
            parts.append(f"{len(value)} {getattr(value, '_fields', '')}".encode())
            for item in value:
                add(item, names)
        else:
            parts.append(_spelled(value))

    add(function)
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _package_of(module: str) -> str:
    return module.partition(".")[0]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _look_up(names: tuple[str, ...], scope: dict[str, Any]) -> list[Any]:
    return [scope[name] for name in names if name in scope]


def _spelled(value: Any) -> bytes:
    """The same in every process: no address, and no order that depends on hashing."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}".encode() + value.tobytes()
    if isinstance(value, set | frozenset):
        value = sorted(map(repr, value))
    elif isinstance(value, type):
        members = {name: repr(member) for name, member in getattr(value, "__members__", {}).items()}  # of an enum
        value = value.__module__, value.__name__, getattr(value, "_fields", ()), members
    elif hasattr(value, "__name__"):  # a library's module or function
        value = value.__name__
    return f"{value!r};".encode()

"""Compiled kernels on disk: one file for each kernel and set of argument types.

numba's own cache would miss changes in other files, ignore NUMBA_BOUNDSCHECK, fail on a damaged file, and share an
index between the processes that write it. This takes its place, through numba's private interface.
"""

import hashlib
import os
import pickle
import sys
import zlib
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import caching, compiler, config, serialize, sigutils

from fastsum.kernels.editions import edition_of

SUFFIX = f".{sys.implementation.cache_tag}.kernel"
_ROOT = Path(__file__).parents[2]


@cache
def folder() -> Path | None:
    """The first that is writable of NUMBA_CACHE_DIR, the package's own folder and the user's cache folder."""
    with suppress(RuntimeError):
        return Path(caching.CompileResultCacheImpl(describe).locator.get_cache_path())
    return None


def describe(kind: Any) -> Any:
    """A numba type as JSON values. Its own name would leave out the names of a tuple's fields."""
    if hasattr(kind, "instance_class"):
        name = f"{kind.instance_class.__module__}:{kind.instance_class.__qualname__}"
        return {name: dict(zip(kind.fields, map(describe, kind), strict=True))}
    return [describe(item) for item in kind] if hasattr(kind, "__len__") else str(kind)


class KernelCache(caching.NullCache):
    def __init__(self, function: FunctionType, recipe: str) -> None:
        """`recipe` stands for how the function is compiled."""
        self._function, self._recipe = function, recipe
        self.name = f"{function.__module__}.{function.__name__}"
        _CACHES[self.name] = self

    @cached_property
    def edition(self) -> str:
        return _digest(edition_of(self._function), self._recipe, numba.__version__)

    def path(self, signature: Any, codegen: Any) -> Path | None:
        arguments, _ = sigutils.normalize_signature(signature)
        variant = _digest(describe(tuple(arguments)), codegen.magic_tuple(), bool(vars(config)["BOUNDSCHECK"]))
        return place / f"{self.name}-{self.edition}-{variant}{SUFFIX}" if (place := folder()) else None

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Unlike numba, this does not first import the whole compiler, which takes longer than a small job.

        That is safe for kernels that allocate nothing, as they call none of numba's runtime.
        """
        if path := self.path(sig, target_context.codegen()):
            with suppress(OSError, zlib.error):  # missing or damaged: compile again
                parts = pickle.loads(zlib.decompress(path.read_bytes()))
                return compiler.CompileResult._rebuild(target_context, *parts)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals or not (path := self.path(sig, cres.codegen)):
            return
        unfinished = path.with_name(f"{path.name}.{os.getpid()}")
        with suppress(OSError):  # a full disk only costs the next run some time
            _remove_stale(path.parent)
            # Not compressed: zlib is there for its checksum.
            unfinished.write_bytes(zlib.compress(serialize.dumps(cres._reduce()), level=0))
            unfinished.replace(path)
        with suppress(OSError):
            unfinished.unlink()


_CACHES: dict[str, KernelCache] = {}


def holds(name: str) -> bool:
    """Whether there is code for this kernel, as far as can be told without importing it."""
    edition = _CACHES[name].edition if name in _CACHES else "*"
    return bool((place := folder()) and any(place.glob(f"{name}-{edition}-*{SUFFIX}")))


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def _remove_stale(place: Path) -> None:
    """Delete the code of kernels that have changed or gone, as far as the modules imported so far show."""
    for path in place.glob(f"*-*{SUFFIX}*"):
        name, edition, *_ = path.name.split("-")
        module = name.rpartition(".")[0]
        if name in _CACHES:
            stale = edition != _CACHES[name].edition
        else:
            stale = module in sys.modules or not _ROOT.joinpath(*module.split(".")).with_suffix(".py").exists()
        if stale:
            path.unlink(missing_ok=True)

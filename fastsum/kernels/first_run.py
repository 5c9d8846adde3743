"""Compiles on every core when the cache is empty.

numba compiles one function at a time in a process, and learns a kernel's argument types only when it is called. So
`scripts/list-kernels` records the calls that each method makes, and helper processes compile that list into the cache
from its end, while the run itself meets them from its start. A list that is out of date costs only time.
"""

import gc
import json
import os
import pkgutil
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numba  # before its parts: a reader's thread may be importing it too, and they would wait for each other
from numba.core import config

from fastsum.kernels import cache
from fastsum.kernels.jit import on_first_compile
from fastsum.threads import default_threads

CALLS = Path(__file__).with_name("usual_calls.json")
KERNELS_A_HELPER = 5  # fewer would not repay its start
LONGEST_CLAIM_SECONDS = 60  # an older claim was left by a run that was killed


@contextmanager
def compiling_ahead(announce: Callable[[], None], method: str, threads: int | None) -> Iterator[None]:
    """If a kernel has to be compiled within the block, call `announce` and start helpers, which end with the block."""
    with ExitStack() as cleanup:

        def start() -> None:
            announce()
            with suppress(OSError):  # the run then compiles alone
                _start_helpers(method, (threads or default_threads()) - 1, cleanup)

        with on_first_compile(start):
            yield


def _start_helpers(method: str, spare_cores: int, cleanup: ExitStack) -> None:
    # In a frozen or embedding program, sys.executable is that program.
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not getattr(sys, "frozen", False)
    if not is_python or not (folder := cache.folder()):
        return
    missing = sum(not cache.holds(name.replace(":", ".")) for name, _ in _calls_of(method))
    if (helpers := min(spare_cores, missing // KERNELS_A_HELPER)) < 1:
        return
    _claim(folder / "helpers-at-work", cleanup)
    paths = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
    environment = os.environ | {"PYTHONPATH": paths, "NUMBA_CACHE_DIR": vars(config)["CACHE_DIR"]}
    for number in range(helpers):
        command = [sys.executable, "-P", "-m", __name__, method, str(number), str(helpers)]
        nowhere = subprocess.DEVNULL
        helper = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, env=environment)
        cleanup.enter_context(helper)
        cleanup.callback(helper.kill)


def _claim(marker: Path, cleanup: ExitStack) -> None:
    """Raises FileExistsError if another run's helpers are filling this cache."""
    with suppress(FileNotFoundError):
        if time.time() - marker.stat().st_mtime > LONGEST_CLAIM_SECONDS:
            marker.unlink()
    marker.touch(exist_ok=False)
    cleanup.callback(marker.unlink, missing_ok=True)


def _calls_of(method: str) -> list[tuple[str, list[Any]]]:
    """Each kernel's name with its argument types, in the order of their first calls."""
    return json.loads(CALLS.read_bytes()).get(method, [])


def type_from(described: Any) -> Any:
    """The reverse of `cache.describe`."""
    if isinstance(described, list):
        return numba.types.BaseTuple.from_types([type_from(item) for item in described])
    if isinstance(described, dict):
        ((name, fields),) = described.items()
        return numba.types.BaseTuple.from_types(
            [type_from(item) for item in fields.values()], pkgutil.resolve_name(name)
        )
    if array := re.fullmatch(r"(readonly )?array\((\w+), (\d)d, (\w)\)", described):
        layout: Any = array[4]
        return numba.types.Array(type_from(array[2]), int(array[3]), layout, readonly=bool(array[1]))
    return numba.types.boolean if described == "bool" else getattr(numba.types, described)


def compile_share(method: str, number: int, helpers: int) -> None:
    for name, arguments in _calls_of(method)[::-1][number::helpers]:
        with suppress(Exception):  # the kernel has changed since it was listed; the run will compile it
            pkgutil.resolve_name(name).compile(tuple(map(type_from, arguments)))


if __name__ == "__main__":
    gc.disable()
    compile_share(sys.argv[1], *map(int, sys.argv[2:]))

"""Following a file that is still being written."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from fastsum.read.limits import MIB

_POLL_SECONDS = 0.05


def tail(path: Path, stopped: threading.Event) -> Iterator[bytes]:
    """The bytes of a file as it grows, and of each file that takes its place."""
    last = b"\n"
    while not stopped.is_set():
        if not path.exists():  # its collector may not have started yet
            stopped.wait(_POLL_SECONDS)
            continue
        with path.open("rb", buffering=0) as file:
            start = b""  # shows a file that was emptied and has since grown past our place in it
            replaced = False
            while not stopped.is_set():
                position = file.tell()
                file.seek(0)
                if file.read(len(start)) != start or os.fstat(file.fileno()).st_size < position:
                    break
                file.seek(position)
                if piece := file.read(MIB):
                    start, last = start + piece[: 256 - len(start)], piece[-1:]
                    yield piece
                elif replaced:
                    break
                else:
                    replaced = _is_replaced(path, os.fstat(file.fileno()))  # then one more read, for its last lines
                    stopped.wait(_POLL_SECONDS)
        if last != b"\n":
            yield (last := b"\n")


def _is_replaced(path: Path, opened: os.stat_result) -> bool:
    """A writer may keep to the renamed file until the new one has content."""
    try:
        current = path.stat()
    except FileNotFoundError:
        return False
    return not os.path.samestat(opened, current) and current.st_size > 0

"""Writing a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from fastsum.errors import InputError

_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def check_writable(path: Path) -> None:
    target = _behind_links(path)
    if target.is_dir():
        raise InputError(f"{path} is a folder; name a file in it, such as {path / 'summary.html'}")
    if is_stream(path):
        return
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}; create it first")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"cannot write {path}: permission denied; choose another place")


def write_whole(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("ab") if is_stream(path) else _replacing(_behind_links(path)) as file:
            yield file
    except BrokenPipeError:
        raise  # a reader that has seen enough is no error of the user's
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}; choose another place") from None


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(f".fastsum-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the name on an empty file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises RuntimeError on a loop of links


def is_stream(path: Path) -> bool:
    """A device, a pipe, or an open descriptor such as /dev/stdout, which a rename would cut off from its reader."""
    return path.exists() and (not path.is_file() or path.parent in _DESCRIPTOR_FOLDERS)

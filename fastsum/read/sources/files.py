"""Opening an input, and unpacking it into the files that it holds. First bytes, not names, say what each is."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from posixpath import basename
from typing import Any

from fastsum.errors import InputError
from fastsum.read.limits import MAX_ARCHIVE_DEPTH, MIB
from fastsum.read.problems import blaming
from fastsum.read.sources import folders, streams
from fastsum.read.sources.paths import STANDARD_INPUT, read_if_present
from fastsum.read.sources.streams import Stream

PARQUET, ARROW_FILE, ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff" * 4
METADATA_KEY = b"fastsum"  # of a Parquet file that `fastsum posts` wrote
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
NEED_SEEKING = (PARQUET, ARROW_FILE, ZIP, OLD_EXCEL)
_ARRAY_OF_ROWS = re.compile(rb'\s*\[\s*\[\s*(?:"(?:[^"\\]|\\.)*"|[\d.]+)\s*,\s*[^\s{\[]')
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass(frozen=True)
class File:
    name: str
    stream: Stream
    companion: bytes | None = None  # the file beside it that completes its posts
    damage: list[str] = field(default_factory=list)  # why unpacking ended early, once it has


def name_of(path: Path | str) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def opened(path: Path | str) -> Iterator[File]:
    with blaming(name := name_of(path)):
        try:
            if path != STANDARD_INPUT:
                companion = folders.companion_of(Path(path).as_posix())
                with open(name, "rb") as stream:  # noqa: PTH123
                    yield File(name, stream, read_if_present(companion) if companion else None)
            elif sys.stdin is None:
                raise InputError("it is closed. Pipe the posts in, or name a file.")
            else:
                # A thread that waits in the buffered reader holds its lock, and Python would abort at exit.
                unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
                yield File(name, streams.from_pieces(iter(lambda: unbuffered.read(MIB), b"")))
        except OSError as error:
            raise InputError(f"cannot read it ({error.strerror or error}). Check its permissions.") from error


def unpack(file: File, depth: int = 0) -> Iterator[File]:
    """Each has to be read before the next is asked for."""
    if depth > MAX_ARCHIVE_DEPTH:
        raise InputError(f"it is packed more than {MAX_ARCHIVE_DEPTH} levels deep. Unpack it first.")
    head = file.stream.peek()
    if decompressor := streams.decompressor_for(file.stream):
        yield from unpack(replace(file, stream=streams.until_damage(decompressor, file.damage)), depth + 1)
    elif head.startswith(NEED_SEEKING) and not file.stream.seekable():
        with _on_disk(file.stream) as copy:
            yield from unpack(replace(file, stream=copy), depth)
    elif head.startswith(ZIP) or head[257:262] == b"ustar":
        for member in _zip_members(file) if head.startswith(ZIP) else _tar_members(file):
            with blaming(member.name):
                yield from unpack(member, depth + 1)
    elif head.startswith(OLD_EXCEL):
        yield from _sheets(file, None)
    elif _ARRAY_OF_ROWS.match(head):
        from fastsum.read.sources.workbooks import table_of_arrays

        yield replace(file, stream=table_of_arrays(file.stream))
    else:
        yield file


@contextmanager
def _on_disk(stream: Any) -> Iterator[Any]:
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as copy:
        try:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
        except OSError as error:
            raise InputError(f"cannot copy it to {tempfile.gettempdir()} ({error.strerror}). Set TMPDIR.") from error
        yield copy


def _member(archive: File, path: str, stream: Any, read: folders.ReadFile) -> File:
    companion, damage = folders.companion_of(path), list[str]()
    stream = streams.until_damage(stream, damage)
    return File(f"{archive.name}/{path}", stream, read(companion) if companion else None, damage)


def _sheets(file: File, archive: Any) -> Iterator[File]:
    from fastsum.read.sources.workbooks import sheets_of

    return (File(file.name + title, stream) for title, stream in sheets_of(file.stream, archive))


def _zip_members(file: File) -> Iterator[File]:
    import zipfile

    try:
        archive = zipfile.ZipFile(file.stream)
        paths = {entry.filename for entry in archive.infolist() if not entry.is_dir()}

        def read(path: str) -> bytes | None:
            return archive.open(path).read(256 * MIB) if path in paths else None

        if paths & _WORKBOOK_PARTS:
            yield from _sheets(file, archive)
            return
        for path in folders.data_files(sorted(paths), read):
            yield _member(file, path, archive.open(path), read)
    except (zipfile.BadZipFile, RuntimeError) as error:  # the latter for a password or a rare compression
        raise InputError(f"cannot open it as a zip file ({error}). Unpack it, or fetch it again.") from error


def _tar_members(file: File) -> Iterator[File]:
    """A tar file is read as a stream, so nothing is known of the members still to come."""
    import tarfile

    try:
        with tarfile.open(fileobj=file.stream, mode="r|") as archive:
            for entry in archive:
                if entry.isfile() and folders.data_files([entry.name], lambda path: None):
                    member = _member(file, entry.name, archive.extractfile(entry), lambda path: None)
                    if folders.DAY_FILE.fullmatch(basename(entry.name)) and b'"ts"' in member.stream.peek():
                        raise InputError("unpack this Slack export first, so that its private channels can be told.")
                    yield member
    except tarfile.TarError as error:
        raise InputError(f"cannot read it as a tar file ({error}). Unpack it, or fetch it again.") from error

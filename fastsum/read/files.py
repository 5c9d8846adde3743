"""Opening one file: its first bytes, not its name, say what it is."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

import pyarrow as pa

from fastsum.errors import InputError
from fastsum.read import streams
from fastsum.read.batch import ReadOptions
from fastsum.read.blocks import Blocks
from fastsum.read.limits import MAX_ARCHIVE_DEPTH
from fastsum.read.rows import Rows
from fastsum.read.sources import post_files
from fastsum.read.streams import DamagedStreamError, Stream
from fastsum.read.text_formats import read_text

Member = tuple[str, Iterator[Rows]]  # a file or a file in an archive: its name and its rows
_PARQUET, _ARROW_FILE, _ARROW_STREAM, _ZIP, _OLD_EXCEL = (
    b"PAR1",
    b"ARROW1",
    b"\xff" * 4,
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
)
_NEED_SEEKING = (_PARQUET, _ARROW_FILE, _ZIP, _OLD_EXCEL)


@dataclass(frozen=True)
class Opener:
    options: ReadOptions
    advance: Callable[[float], None] = lambda share: None
    text_blocks: Callable[[Stream], Blocks] = lambda stream: Blocks(stream.readinto1, file=stream)
    depth: int = 0

    def members(self, name: str, stream: Stream) -> Iterator[Member]:
        """Each member has to be read before the next is asked for."""
        if self.depth > MAX_ARCHIVE_DEPTH:
            raise InputError(f"it is packed more than {MAX_ARCHIVE_DEPTH} levels deep. Unpack it first.")
        inner = replace(self, depth=self.depth + 1)
        try:
            head = stream.peek()
            if unpacked := streams.decompressed(stream):
                yield from inner.members(name, unpacked)
            elif head.startswith(_NEED_SEEKING) and not stream.seekable():
                with tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(stream, copy)
                    copy.seek(0)
                    yield from inner._seekable_members(name, copy, head)
            elif head.startswith(_NEED_SEEKING):
                yield from inner._seekable_members(name, stream, head)
            elif head[257:262] == b"ustar":
                yield from inner._tar_members(name, stream)
            elif head.startswith(_ARROW_STREAM):
                yield name, self._columnar(_ARROW_STREAM, stream)
            else:
                yield name, read_text(self.text_blocks(streams.as_utf8(stream, self.options.encoding)), self.options)
        except DamagedStreamError as error:
            raise InputError(f"its compressed data is damaged ({error}). Fetch the file again.") from error

    def _seekable_members(self, name: str, file: IO[bytes], head: bytes) -> Iterator[Member]:
        if head.startswith((_PARQUET, _ARROW_FILE)):
            yield name, self._columnar(head, file)
            return
        import zipfile

        from fastsum.read.workbooks import is_workbook, read_workbook

        try:
            archive = zipfile.ZipFile(file) if head.startswith(_ZIP) else None
            if archive is None or is_workbook(archive):
                yield from read_workbook(name, file, archive, self.options)
                return
            for member in post_files(sorted(entry.filename for entry in archive.infolist() if not entry.is_dir())):
                yield from self.members(f"{name}/{member}", streams.guarded(archive.open(member)))
        except (zipfile.BadZipFile, RuntimeError) as error:  # the latter for a password or a rare compression
            raise InputError(f"cannot open it as a zip file ({error}). Unpack it, or fetch it again.") from error

    def _tar_members(self, name: str, stream: Stream) -> Iterator[Member]:
        import tarfile

        try:
            with tarfile.open(fileobj=stream, mode="r|") as archive:
                for entry in archive:
                    if entry.isfile() and post_files([entry.name]):
                        yield from self.members(f"{name}/{entry.name}", streams.guarded(archive.extractfile(entry)))
        except tarfile.TarError as error:
            raise InputError(f"cannot read it as a tar file ({error}). Unpack it, or fetch it again.") from error

    def _columnar(self, head: bytes, file: Any) -> Iterator[Rows]:
        from fastsum.read import tables

        try:
            if head.startswith(_PARQUET):
                # By its path, Arrow reads it without taking Python's lock.
                source = pa.OSFile(str(path)) if (path := streams.path_of(file)) else file
                yield from tables.read_parquet(source, self.options, self.advance)
            elif head.startswith(_ARROW_FILE):
                reader = pa.ipc.open_file(file)
                yield from tables.read_batches(map(reader.get_batch, range(reader.num_record_batches)), self.options)
            else:
                yield from tables.read_batches(pa.ipc.open_stream(file), self.options)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"it is damaged or unfinished ({str(error).splitlines()[0]}). Save it again.") from error

"""The temporary file for posts that do not fit in memory."""

import mmap
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pyarrow as pa

from fastsum.errors import InputError


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot keep this many posts in {tempfile.tempdir or 'a temporary folder'} ({error.strerror or error}): "
            "set TMPDIR to a folder with as much room as the posts' text"
        ) from error


class SpillFile:
    """It has no name, so the system removes it however the process ends."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None

    def write(self, table: pa.RecordBatch) -> tuple[int, int]:
        """Returns where the table starts, and its length."""
        with _advising():
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            start = self._file.seek(-self._file.seek(0, 2) % mmap.ALLOCATIONGRANULARITY, 1)
            with pa.ipc.new_stream(self._file, table.schema) as writer:
                writer.write(table)
            self._file.flush()
            return start, self._file.tell() - start

    def read(self, start: int, length: int) -> pa.RecordBatch:
        """Mapped, not read: only the rows that are used cost anything, and only while they are."""
        assert self._file
        mapped = mmap.mmap(self._file.fileno(), length, access=mmap.ACCESS_READ, offset=start)
        return pa.ipc.open_stream(pa.py_buffer(mapped)).read_next_batch()

    def close(self) -> None:
        if self._file:
            with _advising():  # closing writes again what a full disk refused
                self._file.close()

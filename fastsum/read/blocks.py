"""Cutting a stream into blocks of whole records, and parsing them on threads."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import pyarrow as pa

from fastsum.errors import InputError
from fastsum.read.limits import BLOCK_BYTES, MAX_BLOCK_RECORDS, MAX_RECORD_BYTES, MIB
from fastsum.read.streams import DamagedStreamError, Stream
from fastsum.threads import default_threads, in_order

Parsed = TypeVar("Parsed")
WORKERS = min(4, default_threads())


class Blocks:
    """`read_into` returns 0 at the end, and None when a live source has nothing more for now."""

    def __init__(
        self, read_into: Callable[[memoryview], int | None], *, live: bool = False, file: Stream | None = None
    ) -> None:
        self._read_into = read_into
        self.live = live
        self.file = file  # what it reads from, if that is at hand
        self.ended = False
        self.damage: str | None = None
        self._buffer = memoryview(b"")
        self._start = self._end = 0

    @property
    def pending(self) -> memoryview:
        return self._buffer[self._start : self._end]

    def drop(self, size: int) -> None:
        self._start += size

    def fill(self) -> None:
        if self._end == len(self._buffer):
            self._renew()
        while not self.ended and self._end < len(self._buffer):
            try:
                size = self._read_into(self._buffer[self._end :])
            except DamagedStreamError as error:
                size, self.damage = 0, str(error)
            if size is None:
                return
            self._end += size
            self.ended = size == 0

    def _renew(self) -> None:
        pending = self.pending
        if len(pending) > MAX_RECORD_BYTES:
            if not self.live:
                raise InputError(
                    f"it has a line or record of over {MAX_RECORD_BYTES // MIB} MiB, which is the limit. "
                    "Save it with one post on each line."
                )
            pending = pending[:1]  # the rest of it will be one bad line
        # Arrow's pool reuses memory, where a new bytearray would be zeroed and paged in again.
        size = min(len(pending) + BLOCK_BYTES, MAX_RECORD_BYTES + 1)
        self._buffer = memoryview(pa.allocate_buffer(size)).cast("B")
        self._buffer[: len(pending)] = pending
        self._start, self._end = 0, len(pending)

    def cut(self, whole_records: Callable[[memoryview], int]) -> Iterator[memoryview]:
        """`whole_records` says how many bytes to take. A silent live source gives empty blocks."""
        while True:
            pending = self.pending
            size = len(pending) if self.ended and not self.damage else whole_records(pending)
            self.drop(size)
            if size or self.live:
                yield pending[:size]
            if self.ended:
                return
            self.fill()


def check_record_count(count: int) -> None:
    if count > MAX_BLOCK_RECORDS:
        raise InputError(
            f"it has over {MAX_BLOCK_RECORDS:,} blank or tiny records within {BLOCK_BYTES // MIB} MiB, "
            "which is the limit. Is it a file of posts?"
        )


def after_last(byte: bytes, data: memoryview) -> int:
    """The position after the last such byte, or 0."""
    for end in range(len(data), 0, -(1 << 16)):
        start = max(0, end - (1 << 16))
        if (found := bytes(data[start:end]).rfind(byte)) >= 0:
            return start + found + 1
    return 0


def parse_all(parse: Callable[[memoryview], Parsed], blocks: Iterable[memoryview], threaded: bool) -> Iterator[Parsed]:
    """The results in order, with only a few blocks in memory."""
    return in_order(parse, blocks, WORKERS, ahead=WORKERS) if threaded else map(parse, blocks)

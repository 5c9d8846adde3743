"""Cutting a stream of text into blocks, and parsing them on threads."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import pyarrow as pa

from fastsum.errors import InputError
from fastsum.read.limits import BLOCK_BYTES, MAX_BLOCK_RECORDS, MAX_RECORD_BYTES, MIB
from fastsum.read.sources.streams import Stream, pieces_of
from fastsum.threads import Ahead, default_threads, in_order

Parsed = TypeVar("Parsed")
GATHER_SECONDS = 0.02  # parsing has a fixed cost, so what arrives together is taken together
_WORKERS = min(4, default_threads())


class Blocks:
    """`damage` is filled if the stream ends early."""

    def __init__(self, stream: Stream, damage: list[str], *, live: bool = False) -> None:
        self._stream, self.damage, self.live = stream, damage, live
        self._arrivals = Ahead(pieces_of(stream), BLOCK_BYTES * 2 // 3, len) if live else None
        self.pending = memoryview(b"")
        self.ended = False

    def close(self) -> None:
        if self._arrivals:
            self._arrivals.close()

    def drop(self, size: int) -> None:
        self.pending = self.pending[size:]

    def fill(self) -> None:
        """Add a block's worth to `pending`, or whatever a live source gives next."""
        if len(self.pending) > MAX_RECORD_BYTES:
            if not self.live:
                raise InputError(f"it has a line of over {MAX_RECORD_BYTES // MIB} MiB, which is the limit.")
            self.pending = self.pending[:1]  # the rest of it will be one bad line
        if self._arrivals:
            arrived = self._arrivals.take(gather=GATHER_SECONDS)
            self.pending, self.ended = memoryview(b"".join([self.pending, *(arrived or ())])), arrived is None
            return
        # Arrow's pool reuses memory, where a new bytearray would be zeroed and paged in again.
        kept = len(self.pending)
        buffer = memoryview(pa.allocate_buffer(kept + BLOCK_BYTES)).cast("B")
        buffer[:kept] = self.pending
        size = self._stream.readinto(buffer[kept:])
        self.pending, self.ended = buffer[: kept + size], size < BLOCK_BYTES

    def cut(self, end_of: Callable[[memoryview], int]) -> Iterator[memoryview]:
        """`end_of` says how many bytes to take. The last block takes the rest, unless damage cut that short."""
        while True:
            size = len(self.pending) if self.ended and not self.damage else end_of(self.pending)
            if block := self.pending[:size]:
                self.drop(size)
                yield block
            if self.ended:
                return
            self.fill()

    def parse_all(self, parse: Callable[[Any], Parsed], blocks: Iterable[Any]) -> Iterator[Parsed]:
        """The results in order, with only a few blocks in memory."""
        return map(parse, blocks) if self.live or self.ended else in_order(parse, blocks, _WORKERS, ahead=_WORKERS)


def line_end_of(head: bytes) -> str:
    return "\r" if head.count(b"\r") > 2 * head.count(b"\n") + (head[-1:] == b"\r") else "\n"


def after_last(byte: str, data: memoryview) -> int:
    """The position after the last such byte, or 0."""
    step = 1 << 12
    for end in range(len(data), 0, -step):
        if (found := bytes(data[max(0, end - step) : end]).rfind(ord(byte))) >= 0:
            return max(0, end - step) + found + 1
    return 0


def check_record_count(count: int) -> None:
    if count > MAX_BLOCK_RECORDS:
        raise InputError(
            f"it has over {MAX_BLOCK_RECORDS:,} blank or tiny records within {BLOCK_BYTES // MIB} MiB, "
            "which is the limit. Is it a file of posts?"
        )

"""Byte streams: decompression and text encodings, without reading ahead of a live source."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any

from fastsum.read.limits import MAX_ZSTD_WINDOW_LOG, MIB

Stream = io.BufferedReader
_HEADER_FIELD_BYTES = 16  # gzip expects these whole
_BYTE_ORDER_MARKS = ((b"\xff\xfe\0\0", "utf-32"), (b"\xff\xfe", "utf-16"), (b"\xfe\xff", "utf-16"))


class _FromPieces(io.RawIOBase):
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def from_pieces(pieces: Iterable[bytes]) -> Stream:
    return io.BufferedReader(_FromPieces(pieces))


def pieces_of(stream: Any) -> Iterator[bytes]:
    """Whatever has arrived, as it arrives."""
    return iter(lambda: stream.read1(MIB), b"")


class _Unwaiting(io.BufferedIOBase):
    """A stream whose large reads do not wait to be filled, as a decompressor on a pipe otherwise would."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def read(self, size: int | None = -1) -> bytes:
        return self._stream.read1(size) if size and size > _HEADER_FIELD_BYTES else self._stream.read(size)


def _open_zstd(source: Any) -> Any:
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    return zstd.open(source, options={zstd.DecompressionParameter.window_log_max: MAX_ZSTD_WINDOW_LOG})


_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": lambda source: import_module("gzip").open(source),
    b"BZh": lambda source: import_module("bz2").open(source),
    b"\xfd7zXZ": lambda source: import_module("lzma").open(source),
    b"\x28\xb5\x2f\xfd": _open_zstd,
    b"\x50\x2a\x4d\x18": _open_zstd,  # pzstd starts with a skippable frame
}


def decompressor_for(stream: Stream) -> Any:
    """None if it is not compressed."""
    head = stream.peek()
    return next((open_(_Unwaiting(stream)) for magic, open_ in _DECOMPRESSORS.items() if head.startswith(magic)), None)


def until_damage(unpacking: Any, damage: list[str]) -> Stream:
    """Ends where the packed data is cut off or corrupt, and then adds the cause to `damage`."""

    def pieces() -> Iterator[bytes]:
        try:
            yield from pieces_of(unpacking)
        except Exception as error:  # each library has error types of its own
            damage.append(str(error))

    return from_pieces(pieces())


def as_utf8(stream: Stream, encoding: str | None) -> Stream:
    head = stream.peek()
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
        return stream
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), encoding)
    if encoding is None or codecs.lookup(encoding).name.startswith("utf-8"):
        return stream
    decoded = codecs.iterdecode(pieces_of(stream), encoding, "replace")
    return from_pieces(text.encode(errors="replace") for text in decoded)

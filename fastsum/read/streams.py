"""Byte streams: decompression, text encodings and progress, all without reading ahead of a live source."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from fastsum.read.limits import MAX_ZSTD_WINDOW_LOG, MIB

Stream = io.BufferedReader
_HEADER_FIELD_BYTES = 16  # gzip expects these whole
_BYTE_ORDER_MARKS = ((b"\xff\xfe\0\0", "utf-32"), (b"\xff\xfe", "utf-16"), (b"\xfe\xff", "utf-16"))


class DamagedStreamError(Exception):
    """Compressed data that ends early or is corrupt. What came before it is good."""


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def from_chunks(chunks: Iterable[bytes]) -> Stream:
    return io.BufferedReader(_Chunks(chunks))


def path_of(stream: Any) -> Path | None:
    """Where the stream is on disk, if it is a file that a library can open for itself."""
    name = getattr(stream, "name", None) if isinstance(stream, Stream) else None
    return Path(name).resolve() if isinstance(name, str) and stream.seekable() else None


def chunks_of(stream: Any) -> Iterator[bytes]:
    """Whatever has arrived, piece by piece."""
    return iter(lambda: stream.read1(MIB), b"")


class _Prompt(io.BufferedIOBase):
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


def decompressed(stream: Stream) -> Stream | None:
    """None if it is not compressed."""
    for magic, decompressor in _DECOMPRESSORS.items():
        if stream.peek().startswith(magic):
            return guarded(decompressor(_Prompt(stream)))
    return None


def guarded(unpacking: Any) -> Stream:
    def chunks() -> Iterator[bytes]:
        try:
            yield from chunks_of(unpacking)
        except Exception as error:  # each library has error types of its own
            raise DamagedStreamError(str(error)) from error

    return from_chunks(chunks())


def as_utf8(stream: Stream, encoding: str | None) -> Stream:
    head = stream.peek()
    if head.startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
        return stream
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), encoding)
    if encoding is None or codecs.lookup(encoding).name.startswith("utf-8"):
        return stream
    return from_chunks(
        text.encode(errors="replace") for text in codecs.iterdecode(chunks_of(stream), encoding, "replace")
    )

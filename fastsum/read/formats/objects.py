"""Reading posts that are Python objects, by way of JSON, so that they can have any shape that a file can."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, islice
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.kernels.arrays import to_arrow
from fastsum.read.batch import ReadOptions
from fastsum.read.formats import tables
from fastsum.read.formats.detect import refuse_private
from fastsum.read.formats.json.records import lines_of
from fastsum.read.formats.json.rows import JsonReader
from fastsum.read.schema.chunk import Chunk
from fastsum.read.strings import from_texts

_POSTS_AT_ONCE = 20_000


def _plain(value: Any) -> object:
    if isinstance(value, np.number | np.bool_):
        return value.item()
    return dict(value) if isinstance(value, Mapping) else str(value)


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)


def _is_column(value: object) -> bool:
    return isinstance(value, Sized) and isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def is_single_post(item: Any) -> bool:
    if isinstance(item, tuple | list):
        return hasattr(item, "_asdict") or (
            len(item) == 2 and not any(isinstance(part, Mapping) or _is_column(part) for part in item)
        )
    return not tables.is_frame(item) and not _is_column(item)


def _is_pair_of_columns(source: object) -> bool:
    if not (isinstance(source, tuple | list) and len(source) == 2 and all(map(_is_column, source))):
        return False
    if tables.is_frame(source[0]) and (hasattr(source[0], "columns") or hasattr(source[0], "schema")):
        return False
    first = next(iter(source[0]), None)  # two posts or two batches are also a pair
    is_post = isinstance(source[0], tuple) and len(source[0]) == 2 and isinstance(source, list)
    return not (is_post or isinstance(first, Mapping | tuple))


def is_whole_table(source: object) -> bool:
    """As against an iterable whose items may be slow to come."""
    is_frame = tables.is_frame(source) and not isinstance(source, pa.RecordBatchReader)
    return is_frame or isinstance(source, Mapping) or _is_pair_of_columns(source)


def read_all(source: Any, options: ReadOptions) -> Iterator[Chunk]:
    yield from read_objects(source, reader := JsonReader(options, "row"))
    reader.finish()


def read_objects(source: Any, reader: JsonReader) -> Iterator[Chunk]:
    """A frame, a dict of columns, `(times, texts)` or an iterable of posts or of frames."""
    if hasattr(source, "to_frame") and not hasattr(source, "columns"):
        raise InputError("a Series is only one column. Pass the whole data frame, or (times, texts).")
    if tables.is_frame(source):
        yield from tables.read_frame(source, reader.options)
    elif _is_pair_of_columns(source):
        yield from _read_columns({"time": source[0], "text": source[1]}, reader)
    elif isinstance(source, Mapping):
        is_table = all(
            _is_column(column) and not any(isinstance(x, Mapping) for x in islice(column, 1))
            for column in source.values()
        )
        yield from _read_columns(source, reader) if is_table else reader.chunks(encode([source]))
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        posts = iter(source)
        for first in posts:
            if tables.is_frame(first):
                yield from read_objects(first, reader)
            else:
                yield from reader.chunks(encode(list(chain([first], islice(posts, _POSTS_AT_ONCE)))))
    else:
        raise InputError(
            f"cannot read posts from {type(source).__name__}. Pass a path, a data frame or (times, texts)."
        )


def _read_columns(columns: Mapping[str, Any], reader: JsonReader) -> Iterator[Chunk]:
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(
            f"the columns have different lengths ({min(lengths):,} and {max(lengths):,}). Make them equal."
        )
    if any(isinstance(column, Sequence) for column in columns.values()):
        plain = [column.to_pylist() if hasattr(column, "to_pylist") else column for column in columns.values()]
        return read_objects((dict(zip(columns, row, strict=True)) for row in zip(*plain, strict=True)), reader)
    table = pa.Table.from_arrays([_to_arrow(column) for column in columns.values()], names=list(map(str, columns)))
    return tables.read_frame(table, reader.options)


def _to_arrow(column: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(column, pa.Array | pa.ChunkedArray):
        return column
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "OUST":
            return from_texts([str(cell) if cell is not None and cell == cell else "" for cell in column.tolist()])
        return to_arrow(column.astype("M8[ms]") if column.dtype.kind == "M" else column)
    if hasattr(column, "iloc") or hasattr(column, "to_series"):
        return tables.from_series(column if hasattr(column, "iloc") else column.to_series())
    return pa.chunked_array(column)


def encode(posts: list[Any]) -> pa.Array:
    """One JSON record for each post."""
    records = [post if type(post) is dict else _as_record(post) for post in posts]
    try:
        lines = _ENCODER.encode_lines(records)
    except (TypeError, ValueError, RecursionError, OverflowError):
        lines = b"".join(map(_encode_one, records))
    refuse_private(lines)
    return lines_of(memoryview(lines))


_UNREADABLE = msgspec.Raw(b"unreadable")


def _as_record(post: Any) -> object:
    if hasattr(post, "_asdict"):
        return post._asdict()
    if isinstance(post, tuple | list):
        return {"time": post[0], "text": post[1]} if len(post) == 2 else _UNREADABLE
    if isinstance(post, str | bytes):  # a line of JSON, as a socket or an open file gives it
        line = post.encode(errors="surrogatepass") if isinstance(post, str) else post
        return msgspec.Raw(line.replace(b"\n", b" "))
    return post


def _encode_one(record: object) -> bytes:
    try:
        return _ENCODER.encode_lines([record])
    except (TypeError, ValueError, RecursionError, OverflowError):
        return _ENCODER.encode_lines([_UNREADABLE])

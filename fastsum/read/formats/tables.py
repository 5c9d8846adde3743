"""Reading what is already in columns: Arrow's batches and data frames."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.kernels.arrays import is_valid, take_rows, to_arrow, to_numpy
from fastsum.read import strings
from fastsum.read.batch import ReadOptions
from fastsum.read.limits import BATCH_ROWS, BLOCK_BYTES, SAMPLE_ROWS
from fastsum.read.schema import names
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.columns import find_shape
from fastsum.read.schema.sample import Sample, spread
from fastsum.read.schema.shape import Shape


def read_batches(
    batches: Iterable[pa.RecordBatch], options: ReadOptions, shape: Shape | None = None
) -> Iterator[Chunk]:
    batches = filter(len, batches)
    for batch in batches:
        if shape := shape or shape_of(batch, options):
            yield from chunks_of(batch, shape)
        else:
            from fastsum.read.formats.objects import read_all

            yield from read_all((row for some in chain([batch], batches) for row in some.to_pylist()), options)


def shape_of(batch: pa.RecordBatch, options: ReadOptions) -> Shape | None:
    """None if its rows hold lists of further posts. They are then searched as JSON is."""
    sample = sample_of(batch)
    lists = {name.partition(".0.")[0] for name in sample if ".0." in name}
    return None if any(map(names.holds_replies, lists)) else find_shape(sample, options)


def is_frame(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or hasattr(source, "collect_schema") or _is_pandas(source)


def read_frame(frame: Any, options: ReadOptions) -> Iterator[Chunk]:
    if _is_pandas(frame):
        return _read_pandas(frame, options)
    if hasattr(frame, "collect_schema") and not hasattr(frame, "height"):  # a Polars LazyFrame
        if (head := next(filter(len, _batches(frame.head(SAMPLE_ROWS).collect())), None)) is None:
            return iter(())
        shape = shape_of(head, options)
        needed = top_columns(frame.collect_schema().names(), shape)
        return read_batches(_batches(frame.select(needed).collect()), options, shape)
    return read_batches(_batches(frame), options)


def _batches(frame: Any) -> Iterable[pa.RecordBatch]:
    """Small chunks, as from many appends, are joined: each batch has a fixed cost."""
    if isinstance(frame, pa.RecordBatchReader):
        return frame
    if isinstance(frame, pa.Table) and frame.num_columns and len(frame) < 1000 * frame.column(0).num_chunks:
        frame = frame.combine_chunks()
    try:
        return pa.RecordBatchReader.from_stream(frame)
    except pa.ArrowInvalid:
        raise InputError("one column is not enough. Pass the whole data frame, or (times, texts).") from None


def _is_pandas(source: object) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def _read_pandas(frame: Any, options: ReadOptions) -> Iterator[Chunk]:
    """Only the columns that are needed are converted."""
    columns = {str(name): frame.iloc[:, number] for number, name in enumerate(frame.columns)}
    for level, name in enumerate(frame.index.names):
        if name is not None or frame.index.dtype.kind == "M":
            columns.setdefault(str(name or "index"), frame.index.get_level_values(level).to_series())
    if len(frame) and columns:
        head = pa.table({name: from_series(column.iloc[spread(len(frame))]) for name, column in columns.items()})
        shape = shape_of(head.combine_chunks().to_batches()[0], options)
        table = pa.table({name: from_series(columns[name]) for name in top_columns(list(columns), shape)})
        yield from read_batches(_batches(table), options, shape)


def from_series(series: Any) -> pa.Array | pa.ChunkedArray:
    # Arrow would put objects with and without a zone on one clock.
    if series.dtype != object or not any(hasattr(value, "tzinfo") for value in series.iloc[:SAMPLE_ROWS]):
        try:
            return pa.array(series, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):
            pass
    written = series.astype(object).map(lambda value: str(value).encode(errors="surrogatepass"), na_action="ignore")
    return pa.array(written, pa.binary(), from_pandas=True)


def top_columns(columns: list[str], shape: Shape | None) -> list[str]:
    """Those that hold the shape's fields; all of them, without a shape."""
    fields = shape.fields() if shape else columns
    return [name for name in columns if any(f"{field}.".startswith(f"{name}.") for field in fields)]


def nested_column(column: pa.Array, keys: Sequence[str | int]) -> pa.Array:
    """The field that these keys lead to, through structs and lists. All nulls if there is no such plain field."""
    for key in keys:
        if pa.types.is_struct(column.type) and isinstance(key, str) and column.type.get_field_index(key) >= 0:
            column = column.flatten()[column.type.get_field_index(key)]
        elif _is_list(column) and isinstance(key, int):
            column = _item(column, key)
        else:
            return pa.nulls(len(column), pa.string())
    return pa.nulls(len(column), pa.string()) if pa.types.is_nested(column.type) else column


def _is_list(column: pa.Array) -> bool:
    return pa.types.is_list(column.type) or pa.types.is_large_list(column.type)


def _item(lists: pa.Array, index: int, values: pa.Array | None = None) -> pa.Array:
    edges = to_numpy(lists.offsets.cast(pa.int64()), np.int64)
    places = strings.only_where(to_arrow(edges[:-1] + index), (np.diff(edges) > index) & is_valid(lists))
    return (lists.values if values is None else values).take(places)


def _leaves(name: str, column: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    """Nested columns under the names that their fields have in JSON."""
    kind = column.type
    if pa.types.is_struct(kind):
        for field, inner in zip(kind, column.flatten(), strict=True):
            yield from _leaves(f"{name}.{field.name}", inner)
    elif _is_list(column):
        for inner_name, inner in _leaves(f"{name}.0", column.values):
            yield inner_name, _item(column, 0, _without_views(inner))
    elif pa.types.is_dictionary(kind):
        yield name, _without_views(column.dictionary).take(column.indices)
    elif not pa.types.is_nested(kind) and not isinstance(kind, pa.BaseExtensionType):
        yield name, _without_views(column) if kind == pa.binary_view() else column


def _without_views(column: pa.Array) -> pa.Array:
    return strings.as_string(column) if column.type in (pa.string_view(), pa.binary_view()) else column


def _columns(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    return dict(chain.from_iterable(map(_leaves, batch.schema.names, batch.columns)))


def sample_of(batch: pa.RecordBatch) -> Sample:
    chosen = np.array(spread(min(len(batch), 10 * SAMPLE_ROWS)))
    sample = {}
    for name, column in _columns(batch[: 10 * SAMPLE_ROWS]).items():
        column, zone = take_rows(column, chosen), ""
        if pa.types.is_timestamp(column.type):
            column, zone = column.view(pa.timestamp(column.type.unit)), "Z" * bool(column.type.tz)
        written = column.to_pylist() if pa.types.is_floating(column.type) else strings.as_string(column).to_pylist()
        sample[name] = ["" if cell is None else f"{cell}{zone}" for cell in written]
    return sample


def chunks_of(batch: pa.RecordBatch, shape: Shape) -> Iterator[Chunk]:
    needed = top_columns(batch.schema.names, shape)
    batch = batch.select([number for number, name in enumerate(batch.schema.names) if name in needed])
    start = 0
    while start < len(batch):
        columns = _columns(batch[start : start + BATCH_ROWS])
        size = min(BATCH_ROWS, len(batch) - start)
        text = columns[shape.text_field]
        if text.type in strings.TEXT_TYPES and (lengths := strings.byte_lengths(text)).sum() > BLOCK_BYTES * 4 // 3:
            size = int(np.searchsorted(np.cumsum(lengths), BLOCK_BYTES)) + 1
        yield Chunk(size, shape, {name: columns[name][:size] for name in shape.fields()}, unit="row")
        start += size

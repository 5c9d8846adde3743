"""Reading what is already in columns: Parquet, Arrow files and data frames."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import is_valid, to_arrow, to_numpy
from fastsum.read import arrays
from fastsum.read.batch import ReadOptions
from fastsum.read.columns import find_table_shape
from fastsum.read.limits import BATCH_ROWS, BLOCK_BYTES, SAMPLE_ROWS
from fastsum.read.rows import Rows
from fastsum.read.sample import Sample, spread
from fastsum.read.shape import Shape


def read_parquet(file: Any, options: ReadOptions, advance: Callable[[float], None]) -> Iterator[Rows]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as parquet:
        if (head := next(parquet.iter_batches(SAMPLE_ROWS, use_threads=False), None)) is None:
            return
        shape = find_table_shape(_sample(head), options)
        needed = _top_columns(head.schema.names, shape)
        size = min(BATCH_ROWS, BLOCK_BYTES * len(head) // max(1, head.select(needed).nbytes) + 1)
        done = 0
        for batch in parquet.iter_batches(size, columns=needed, use_threads=False):
            yield from _rows(batch, shape)
            done += len(batch)
            advance(done / parquet.metadata.num_rows)


def read_batches(batches: Iterable[pa.RecordBatch], options: ReadOptions, shape: Shape | None = None) -> Iterator[Rows]:
    for batch in filter(len, batches):
        shape = shape or find_table_shape(_sample(batch), options)
        yield from _rows(batch, shape)


def is_frame(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or hasattr(source, "collect_schema") or _is_pandas(source)


def read_frame(frame: Any, options: ReadOptions) -> Iterator[Rows]:
    if _is_pandas(frame):
        return _read_pandas(frame, options)
    if hasattr(frame, "collect_schema") and not hasattr(frame, "height"):  # a Polars LazyFrame
        if (head := next(filter(len, _batches(frame.head(SAMPLE_ROWS).collect())), None)) is None:
            return iter(())
        shape = find_table_shape(_sample(head), options)
        needed = _top_columns(frame.collect_schema().names(), shape)
        return read_batches(_batches(frame.select(needed).collect()), options, shape)
    return read_batches(_batches(frame), options)


def _batches(frame: Any) -> Iterable[pa.RecordBatch]:
    """Small chunks, as from many appends, are joined: each batch has a fixed cost."""
    if isinstance(frame, pa.RecordBatchReader):
        return frame
    if isinstance(frame, pa.Table) and frame.num_columns and len(frame) < 1000 * frame.column(0).num_chunks:
        frame = frame.combine_chunks()
    return pa.RecordBatchReader.from_stream(frame)


def _is_pandas(source: object) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def _read_pandas(frame: Any, options: ReadOptions) -> Iterator[Rows]:
    """Only the columns that are needed are converted."""
    columns = {str(name): frame.iloc[:, number] for number, name in enumerate(frame.columns)}
    for level, name in enumerate(frame.index.names):
        if name is not None or frame.index.dtype.kind == "M":
            columns.setdefault(str(name or "index"), frame.index.get_level_values(level).to_series())
    if len(frame) and columns:
        head = pa.table({name: from_series(column.iloc[spread(len(frame))]) for name, column in columns.items()})
        shape = find_table_shape(_sample(head.combine_chunks().to_batches()[0]), options)
        table = pa.table({name: from_series(columns[name]) for name in _top_columns(list(columns), shape)})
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


def _top_columns(columns: list[str], shape: Shape) -> list[str]:
    return [name for name in columns if any(f"{field}.".startswith(f"{name}.") for field in shape.fields())]


def _leaves(name: str, column: pa.Array) -> Iterator[tuple[str, pa.Array]]:
    """Nested columns under the names that their fields have in JSON."""
    kind = column.type
    if pa.types.is_struct(kind):
        for field, inner in zip(kind, column.flatten(), strict=True):
            yield from _leaves(f"{name}.{field.name}", inner)
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        edges = to_numpy(column.offsets.cast(pa.int64()), np.int64)
        firsts = arrays.only_where(to_arrow(edges[:-1]), (np.diff(edges) > 0) & is_valid(column))
        for inner_name, inner in _leaves(f"{name}.0", column.values):
            yield inner_name, _without_views(inner).take(firsts)
    elif pa.types.is_dictionary(kind):
        yield name, _without_views(column.dictionary).take(column.indices)
    elif not pa.types.is_nested(kind) and not isinstance(kind, pa.BaseExtensionType):
        yield name, column


def _without_views(column: pa.Array) -> pa.Array:
    return arrays.as_string(column) if column.type in (pa.string_view(), pa.binary_view()) else column


def _columns(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    return dict(chain.from_iterable(map(_leaves, batch.schema.names, batch.columns)))


def _sample(batch: pa.RecordBatch) -> Sample:
    chosen = np.zeros(min(len(batch), BATCH_ROWS), np.bool_)
    chosen[spread(len(chosen))] = True
    sample = {}
    for name, column in _columns(batch[:BATCH_ROWS]).items():
        column = (
            arrays.select(column, chosen) if column.type != pa.binary_view() else _without_views(column)[:SAMPLE_ROWS]
        )
        if pa.types.is_timestamp(column.type):
            column = column.view(pa.timestamp(column.type.unit))
        written = column.to_pylist() if pa.types.is_floating(column.type) else arrays.as_string(column).to_pylist()
        sample[name] = ["" if cell is None else str(cell) for cell in written]
    return sample


def _rows(batch: pa.RecordBatch, shape: Shape) -> Iterator[Rows]:
    needed = _top_columns(batch.schema.names, shape)
    batch = batch.select([number for number, name in enumerate(batch.schema.names) if name in needed])
    start = 0
    while start < len(batch):
        columns = _columns(batch[start : start + BATCH_ROWS])
        size = min(BATCH_ROWS, len(batch) - start)
        text = columns[str(shape.text[-1])]
        if text.type in arrays.TEXT_TYPES and (lengths := arrays.byte_lengths(text)).sum() > BLOCK_BYTES * 4 // 3:
            size = int(np.searchsorted(np.cumsum(lengths), BLOCK_BYTES)) + 1
        yield Rows("row", size, shape, {name: columns[name][:size] for name in shape.fields()})
        start += size

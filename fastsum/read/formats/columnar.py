"""Parquet and Arrow files, among them those that `fastsum posts` wrote."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.clock import HOUR, zone_named
from fastsum.errors import InputError
from fastsum.kernels.arrays import is_valid, to_arrow
from fastsum.read import strings
from fastsum.read.batch import ReadLog, ReadOptions
from fastsum.read.formats import tables
from fastsum.read.limits import BATCH_ROWS, BLOCK_BYTES, SAMPLE_ROWS
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.columns import find_shape
from fastsum.read.schema.shape import Shape, field
from fastsum.read.sources.files import ARROW_FILE, METADATA_KEY, PARQUET, File
from fastsum.read.times.reader import TimeReader


def read_columnar(file: File, options: ReadOptions, log: ReadLog, since: float, until: float) -> Iterator[Chunk]:
    try:
        if (head := file.stream.peek()).startswith(PARQUET):
            yield from _read_parquet(file, options, log, since, until)
        elif head.startswith(ARROW_FILE):
            reader = pa.ipc.open_file(file.stream)
            yield from tables.read_batches(map(reader.get_batch, range(reader.num_record_batches)), options)
        else:
            yield from tables.read_batches(pa.ipc.open_stream(file.stream), options)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it is damaged or unfinished ({str(error).splitlines()[0]}). Save it again.") from error


def is_saved_posts(path: Path) -> bool:
    import pyarrow.parquet

    with suppress(pa.ArrowException, OSError):
        return METADATA_KEY in (pyarrow.parquet.read_metadata(path).metadata or ())
    return False


def _read_parquet(file: File, options: ReadOptions, log: ReadLog, since: float, until: float) -> Iterator[Chunk]:
    import pyarrow.parquet

    path = getattr(file.stream, "name", None)
    source: Any = pa.OSFile(path) if isinstance(path, str) else file.stream  # by its path, Arrow reads without the GIL
    with pyarrow.parquet.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as parquet:
        if (head := next(parquet.iter_batches(10 * SAMPLE_ROWS, use_threads=False), None)) is None:
            return
        saved = json.loads((parquet.metadata.metadata or {}).get(METADATA_KEY, "{}"))
        shape = _saved_shape(head, options, saved["offsets"]) if saved else tables.shape_of(head, options)
        if shape is None:
            yield from tables.read_batches(parquet.iter_batches(len(head), use_threads=False), options)
            return
        if saved.get("posts") == parquet.metadata.num_rows:  # else another program has changed the rows
            log.skipped.update(saved["skipped"])
            log.note_video_starts(saved["video_starts"])
            yield Chunk(0, withheld=tuple(map(tuple, saved["withheld"])))
        by_platform = bool(saved) and "platform" in head.schema.names
        needed = list({*tables.top_columns(head.schema.names, shape), *["platform"] * by_platform})
        size = min(BATCH_ROWS, BLOCK_BYTES * len(head) // max(1, head.select(needed).nbytes) + 1)
        groups, done = list(map(parquet.metadata.row_group, range(parquet.num_row_groups))), 0
        outside = [_is_outside(group, head.schema, shape, options, since, until) for group in groups]
        for is_outside, run in groupby(range(len(groups)), outside.__getitem__):
            if is_outside:
                log.skipped["time_range"] += (count := sum(groups[number].num_rows for number in run))
                yield Chunk(count)
                continue
            for batch in parquet.iter_batches(size, list(run), needed, use_threads=False):
                yield from _by_platform(batch, shape) if by_platform else tables.chunks_of(batch, shape)
                done += len(batch)
                if source is not file.stream:  # progress is read from the stream's position
                    file.stream.seek(source.size() * done // parquet.metadata.num_rows)


def _saved_shape(head: pa.RecordBatch, options: ReadOptions, offsets: bool) -> Shape:
    """Saved posts are taken as they are: nothing is guessed or converted a second time."""
    sample = tables.sample_of(head)
    sample |= {"time": ["2000-01-01T00:00Z"] * len(next(iter(sample.values())))} if "time" in sample else {}
    shape = replace(find_shape(sample, options), markup="", id=(field("id"),) * ("id" in sample))
    return replace(shape, time=(), offset=shape.time) if offsets else shape


def _by_platform(batch: pa.RecordBatch, shape: Shape) -> Iterator[Chunk]:
    platforms = strings.as_string(batch["platform"])
    for platform in platforms.unique().to_pylist():
        rows = batch.filter(to_arrow(strings.is_one_of(platforms, [platform]) if platform else ~is_valid(platforms)))
        yield from tables.chunks_of(rows, replace(shape, platform=platform))


def _is_outside(group: Any, schema: pa.Schema, shape: Shape, options: ReadOptions, since: float, until: float) -> bool:
    """Whether a row group's statistics show that it holds only posts, and none in the range."""
    if since == -math.inf and until == math.inf:
        return False
    if len(shape.time) != 1 or shape.time[0].operator or shape.tweet_id_time or shape.server_time or shape.withheld:
        return False
    if shape.private or shape.not_post or shape.only or shape.where:  # their rows are counted under other reasons
        return False
    columns = {column.path_in_schema: column.statistics for column in map(group.column, range(group.num_columns))}
    times, texts = columns.get(name := shape.time[0].fields[0]), columns.get(shape.text_field)
    if not (times and texts and times.has_min_max and name in schema.names) or times.null_count or texts.null_count:
        return False
    if times.physical_type not in ("INT64", "DOUBLE") or (texts.has_min_max and not texts.min_raw):
        return False
    ends = to_arrow(np.array([times.min_raw, times.max_raw])).view(schema.field(name).type)
    first, last = TimeReader(UTC if shape.utc else zone_named(options.timezone)).read(ends)
    slack = HOUR * (options.timezone != "UTC")  # a change of clocks can put local times out of order
    return bool(0 < first <= last and (last + slack < since or first - slack >= until))

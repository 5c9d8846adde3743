"""The way through a stream of JSON text."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from fastsum.read import arrays
from fastsum.read.batch import ReadOptions
from fastsum.read.blocks import Blocks, parse_all
from fastsum.read.json_layout import find_layout
from fastsum.read.json_records import Lines, Objects
from fastsum.read.json_rows import JsonReader, accounted_for
from fastsum.read.json_scan import ScanStoppedError, can_scan, scan
from fastsum.read.json_tables import as_records
from fastsum.read.limits import MAX_RECORD_BYTES
from fastsum.read.rows import Rows
from fastsum.read.sample import NotPostsError
from fastsum.read.streams import Stream, path_of


def read_json(blocks: Blocks, records: Lines | Objects, options: ReadOptions) -> Iterator[Rows]:
    reader = JsonReader(options, blocks.live, records.unit)
    if _is_one_huge_object(blocks, records):
        blocks.drop(blocks.pending.tobytes().index(b"{") + 1)  # which leaves the objects within it outermost
        records, reader = Objects(b""), JsonReader(options, blocks.live, Objects.unit, one_layout=True)
    elif blocks.file and (path := path_of(blocks.file)) and isinstance(records, Lines) and not blocks.ended:
        if (done := (yield from _scan(path, blocks, blocks.file, records, reader))) is None:
            return
        yield from _skip(done, blocks, records)
    cut = blocks.cut(records.whole_records)
    while reader.layout is None and (block := next(cut, None)) is not None:
        stored = records.split(block)
        yield from reader.rows(as_records(stored) if blocks.ended else stored)
    for found in parse_all(lambda block: reader.rows(records.split(block)), cut, not (blocks.live or blocks.ended)):
        yield from found
    reader.finish()


def _is_one_huge_object(blocks: Blocks, records: Lines | Objects) -> bool:
    """Such as a whole chat under "comments", too large to be one record."""
    if blocks.live or not bytes(blocks.pending[:100]).lstrip().startswith(b"{"):
        return False
    while not blocks.ended and not records.whole_records(blocks.pending):
        if len(blocks.pending) > MAX_RECORD_BYTES:
            return True
        blocks.fill()
    return False


def _scan(
    path: Path, blocks: Blocks, file: Stream, lines: Lines, reader: JsonReader
) -> Generator[Rows, None, int | None]:
    """Take the fast way while all goes well. Returns how many records that was, or None if it was all of them."""
    head = blocks.pending[: lines.whole_records(blocks.pending)]
    stored = arrays.as_string(lines.split(head))
    with suppress(NotPostsError):
        reader.layout = find_layout(stored, reader.options)
    if reader.layout is None or not can_scan(path, reader.layout):
        return 0
    done, place = 0, file.tell()
    with suppress(ScanStoppedError):
        for columns in scan(path, reader.layout):
            rows = Rows("record", len(next(iter(columns.values()))), reader.layout.shape, columns)
            if not accounted_for(rows).all():
                break
            done += len(rows)
            file.seek(done * len(head) // len(stored))  # progress is read from the file's position
            yield rows
        else:
            return None
    file.seek(place)
    return done


def _skip(count: int, blocks: Blocks, lines: Lines) -> Iterator[Rows]:
    """Drop so many records, and account for the blank lines among them."""
    while count and (blocks.pending or not blocks.ended):
        whole = len(blocks.pending) if blocks.ended else lines.whole_records(blocks.pending)
        if not whole:
            blocks.fill()
            continue
        stored = lines.split(blocks.pending[:whole])
        edges = arrays.string_bytes(stored)[1]
        filled = np.flatnonzero(arrays.matches(arrays.cut_up(blocks.pending, edges), r"[^\s\v]"))
        taken = int(filled[count - 1]) + 1 if count <= len(filled) else len(stored)
        blocks.drop(int(edges[taken]))
        yield Rows(lines.unit, taken - min(count, len(filled)))
        count -= min(count, len(filled))

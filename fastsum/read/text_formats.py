"""Telling JSON from delimited text, and reading either."""

import re
from collections.abc import Iterator

import numpy as np

from fastsum.errors import InputError
from fastsum.read.batch import ReadOptions
from fastsum.read.blocks import Blocks
from fastsum.read.limits import MIB
from fastsum.read.rows import Rows
from fastsum.read.sample import NotPostsError

_HEAD_BYTES = MIB // 4
_LIVE_PATIENCE = 200  # lines of a live source that are neither JSON nor a table


def read_text(blocks: Blocks, options: ReadOptions) -> Iterator[Rows]:
    while True:
        blocks.fill()
        head = bytes(blocks.pending[:_HEAD_BYTES])
        complete = blocks.ended or len(head) == _HEAD_BYTES or head.count(b"\n") > _LIVE_PATIENCE
        if not head.strip() and blocks.ended:
            if blocks.damage:
                raise InputError(f"its compressed data is damaged ({blocks.damage}). Fetch the file again.")
            return
        if not blocks.ended or len(head) == _HEAD_BYTES:  # judge by whole lines, if there are any
            head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or (head if complete else b"")
        try:
            stretches = _start(blocks, head, options, complete)
            break
        except NotPostsError:
            if complete:
                raise
        yield Rows("line", 0)
    unit = "line"
    for rows in stretches:
        unit = rows.unit
        yield rows
    if blocks.damage:
        yield Rows(unit, 1, unreadable=np.zeros(1, np.int64), damage=blocks.damage)


def _start(blocks: Blocks, head: bytes, options: ReadOptions, complete: bool) -> Iterator[Rows]:
    from fastsum.read.json_records import find_records

    if not blocks.live:
        _check_encoding(head)
    if (part := re.match(rb"\s*window\.YTD\.(\w+)", head)) and not re.fullmatch(
        rb"(deleted_|community_)?tweets?", part[1]
    ):
        raise NotPostsError("it is a part of an X archive that holds no posts. Name the archive, or its tweets.js.")
    if (records := find_records(head)) and (complete or head.strip() != b"{"):
        from fastsum.read.json_text import read_json

        return read_json(blocks, records, options)
    from fastsum.read.csv_header import find_table
    from fastsum.read.csv_rows import CsvReader

    table = find_table(head)
    if not any(map(any, table.sample.values())):
        if blocks.ended and len(head) < _HEAD_BYTES:
            return iter(())
        raise NotPostsError("found no rows under its header. Is it a file of posts?")
    if not (table.has_header or complete or head.count(b"\n") > 5):
        raise NotPostsError("these lines may be a collector's own messages")
    return CsvReader(table, options).read(blocks)


def _check_encoding(head: bytes) -> None:
    """A stray bad byte costs one row. A file in another encoding would lose every post with an accent."""
    if head.count(0, 0, 1000) * 5 > min(len(head), 1000):
        raise InputError("it is not UTF-8 text. If it is text, name its encoding, as in --encoding utf-16-le.")
    lines = head.decode(errors="surrogateescape").splitlines()
    accented = [line for line in lines if not line.isascii()]
    bad = sum(bool(re.search("[\udc80-\udcff]", line)) for line in accented)
    if bad > max(2, len(lines) // 20, len(accented) // 2):
        raise InputError("it is not UTF-8 text. Name its encoding, as in --encoding cp1252 for Excel on Windows.")

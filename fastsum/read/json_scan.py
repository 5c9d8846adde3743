"""Letting DuckDB read a large, plain file of JSON lines by itself, which is a third faster than block by block.

It can neither say where a bad line is nor start in the middle of a file, so it only goes as far as the first fault.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from fastsum.read.arrays import in_one_piece
from fastsum.read.blocks import WORKERS
from fastsum.read.json_fields import connect, literal
from fastsum.read.json_layout import Layout
from fastsum.read.limits import BATCH_ROWS, BLOCK_BYTES

Tree = dict[str | int, Any]  # the wanted keys of an object or a list; a field's own tree is empty


def can_scan(path: Path, layout: Layout) -> bool:
    return not layout.within and not re.search(r"[*?\[\ud800-\udfff]", str(path))  # DuckDB would take it for a pattern


class ScanStoppedError(Exception):
    """The scan met a line that it cannot read, somewhere after those that it gave."""


def scan(path: Path, layout: Layout) -> Iterator[dict[str, pa.Array]]:
    """The columns of the lines that are not blank, in order."""
    import duckdb

    try:
        with connect(threads=WORKERS) as database:
            database.execute("SET streaming_buffer_size = '32MB'")
            for table in _gathered(database.sql(_sql(path, layout)).to_arrow_reader(BATCH_ROWS)):
                yield dict(zip(layout.shape.fields(), map(in_one_piece, table.columns), strict=True))
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        raise ScanStoppedError from error


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """DuckDB gives a batch for each 16 MB of the file at most, which for wide records is only a few thousand."""
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if (table := pa.Table.from_batches(held)).nbytes > BLOCK_BYTES // 2:
            held = []
            yield table
    if held:
        yield pa.Table.from_batches(held)


def _sql(path: Path, layout: Layout) -> str:
    tree: Tree = {}
    picks: list[str] = []
    for keys in map(layout.keys_of, layout.shape.fields()):
        branch = tree
        for key in keys:
            branch = branch.setdefault(0 if isinstance(key, int) else key, {})
        steps = (f"[{key + 1 if isinstance(key, int) else literal(key)}]" for key in keys[1:])
        picks.append(f"{_identifier(keys[0])}{''.join(steps)}::VARCHAR AS field{len(picks)}")
    columns = ", ".join(f"{_identifier(key)}: {literal(_type(branch))}" for key, branch in tree.items())
    return f"""
        SELECT {", ".join(picks)} FROM read_json({literal(str(path))}, columns = {{{columns}}},
            format = 'newline_delimited', compression = 'uncompressed', hive_partitioning = false)
    """


def _type(tree: Tree) -> str:
    if 0 in tree:
        return f"{_type(tree[0])}[]"
    members = ", ".join(f"{_identifier(key)} {_type(branch)}" for key, branch in tree.items())
    return f"STRUCT({members})" if tree else "VARCHAR"


def _identifier(key: str | int) -> str:
    return '"' + str(key).replace('"', '""') + '"'

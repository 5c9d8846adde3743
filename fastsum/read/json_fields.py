"""Pulling named fields out of JSON records with DuckDB."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import is_true, is_valid, to_numpy
from fastsum.read import arrays
from fastsum.read.arrays import Integers, Mask
from fastsum.read.blocks import check_record_count

Keys = tuple[str | int, ...]  # the way from a record to one of its fields


def connect(**settings: Any) -> Any:
    import duckdb

    return duckdb.connect(
        config={"autoinstall_known_extensions": False, "autoload_known_extensions": False, **settings}
    )


@cache
def _database() -> Any:
    return connect(threads=1, enable_external_access=False)


class _Stream:
    """Hides the table's type: given a pyarrow table, DuckDB imports pyarrow.dataset and with it pandas."""

    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)


def query(sql: str, **columns: pa.Array) -> list[pa.Array]:
    """Run SQL on a table `input` of these columns."""
    table = pa.Table.from_arrays(list(columns.values()), names=list(columns))
    with _database().cursor() as cursor:
        cursor.register("input", _Stream(table))
        result = pa.RecordBatchReader.from_stream(cursor.sql(sql)).read_all()  # pa.table() imports pandas
    return [arrays.in_one_piece(column) for column in result.columns]


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _path(keys: Keys, suffix: str = "") -> str:
    steps = (f"[{key}]" if isinstance(key, int) else "." + json.dumps(key, ensure_ascii=False) for key in keys)
    return literal("$" + "".join(steps) + suffix)


def _query_records(select: str, paths: str, records: pa.Array) -> list[pa.Array]:
    """`found` is the list of values at the paths, and null for a record that is not JSON."""
    import duckdb

    sql = f"SELECT {select} FROM (SELECT {{}}(json_extract_string(record, $paths)) AS found FROM input)"
    try:
        return query(sql.format("").replace("$paths", paths), record=records)
    except (duckdb.InvalidInputException, pa.ArrowException, OSError):
        return query(sql.format("TRY").replace("$paths", paths), record=records)  # which is a quarter slower


def extract(records: pa.Array, fields: Sequence[Keys]) -> tuple[list[pa.Array], Mask]:
    """A string column for each field, and which records are JSON."""
    picks = "".join(f"found[{number}], " for number in range(1, len(fields) + 1))
    *columns, parsed = _query_records(picks + "found IS NOT NULL", f"[{', '.join(map(_path, fields))}]", records)
    return columns, is_true(parsed)


def unpack(records: pa.Array, keys: Keys, many: bool) -> tuple[pa.Array, Integers, Mask]:
    """The object or list of objects within each record, the record of each object, and which records are JSON."""
    (lists,) = _query_records("found", _path(keys, "[*]") if many else f"[{_path(keys)}]", records)
    check_record_count(len(lists.values))
    return lists.flatten(), to_numpy(lists.value_parent_indices(), np.int64), is_valid(lists)

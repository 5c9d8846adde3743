"""Pulling named fields out of JSON records with DuckDB."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.read import arrays
from fastsum.read.arrays import Integers, Mask

Keys = tuple[str | int, ...]  # the way from a record to one of its fields


@cache
def _database() -> Any:
    import duckdb

    settings = {"threads": 1, "autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return duckdb.connect(config={**settings, "enable_external_access": False})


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


def _path(keys: Keys, suffix: str = "") -> str:
    """A JSON path as an SQL string."""
    steps = (f"[{key}]" if isinstance(key, int) else "." + json.dumps(key, ensure_ascii=False) for key in keys)
    return "'$" + "".join(steps).replace("'", "''") + suffix + "'"


def extract(records: pa.Array, fields: Sequence[Keys]) -> tuple[list[pa.Array], Mask]:
    """A string column for each field, and which records are JSON."""
    picks = ", ".join(f"found[{number}]" for number in range(1, len(fields) + 1))
    found = f"TRY(json_extract_string(record, [{', '.join(map(_path, fields))}]))"
    *columns, parsed = query(
        f"SELECT {picks}, found IS NOT NULL FROM (SELECT {found} AS found FROM input)", record=records
    )
    return columns, arrays.is_true(parsed)


def unpack(records: pa.Array, keys: Keys, many: bool) -> tuple[pa.Array, Integers, Mask]:
    """The object or list of objects within each record, the record of each object, and which records are JSON."""
    path = _path(keys, "[*]") if many else f"[{_path(keys)}]"
    (lists,) = query(f"SELECT TRY(json_extract_string(record, {path})) FROM input", record=records)
    return lists.flatten(), arrays.values(lists.value_parent_indices(), np.int64), arrays.is_valid(lists)

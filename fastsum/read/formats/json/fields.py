"""Pulling named fields out of JSON records with DuckDB."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
import pyarrow as pa

from fastsum.kernels.arrays import Bools, is_valid
from fastsum.read import strings
from fastsum.read.formats.tables import nested_column

Keys = tuple[str | int, ...]  # the way from a record to one of its fields
_ROWS_AT_ONCE = 256  # DuckDB parses all of these before it reads any, so they have to fit in the processor's cache


@cache
def _database() -> Any:
    import duckdb

    database = duckdb.connect(config={"threads": 1, "temp_directory": ""})  # by default it is in the working folder
    return database.execute("SET enable_external_access = false")  # so that it never fetches an extension


class _ArrowExport:
    """Hides the table's type: given a pyarrow table, DuckDB imports pyarrow.dataset and with it pandas."""

    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)


def query(sql: str, **columns: pa.Array) -> pa.Array:
    """Run SQL that selects one column from a table `input` of these."""
    table = pa.Table.from_arrays(list(columns.values()), names=list(columns))
    table = pa.Table.from_batches(table.to_batches(_ROWS_AT_ONCE), table.schema)
    with _database().cursor() as cursor:
        cursor.register("input", _ArrowExport(table))
        result = pa.RecordBatchReader.from_stream(cursor.sql(sql)).read_all()  # pa.table() imports pandas
    return strings.in_one_piece(result.column(0))


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def extract(records: pa.Array, fields: Mapping[str, Keys]) -> tuple[dict[str, pa.Array], Bools]:
    """A string column for each field, and which records are JSON. An object or a list comes as its JSON text."""
    import duckdb

    sql = f"(json_transform(record, {literal(json.dumps(_structure(list(fields.values()))))})) FROM input"
    try:
        found = query(f"SELECT {sql}", record=records)
    except (duckdb.InvalidInputException, pa.ArrowException, OSError):
        found = query(f"SELECT TRY{sql}", record=records)  # which is slower
    return {name: nested_column(found, keys) for name, keys in fields.items()}, is_valid(found)


def _structure(fields: list[Keys]) -> object:
    """Where one field lies within another, or differs from it only in case, the earlier is the one that is read."""
    if not fields[0]:
        return "VARCHAR"
    if isinstance(fields[0][0], int):
        return [_structure([keys[1:] for keys in fields if keys and isinstance(keys[0], int)])]
    spellings = {keys[0].lower(): keys[0] for keys in reversed(fields) if keys and isinstance(keys[0], str)}
    return {key: _structure([keys[1:] for keys in fields if keys[:1] == (key,)]) for key in spellings.values()}


def one_of_each_kind(records: pa.Array, within: Keys) -> pa.Array:
    """A record for each set of keys that occurs, and for each number of keys nested under them."""
    path = literal("$" + "".join("." + json.dumps(key, ensure_ascii=False) for key in within))
    kind = f"""TRY(json_keys(record, {path})), strlen(record) - strlen(replace(record, '":', ':'))"""
    return query(f"SELECT first(record) FROM input GROUP BY {kind} LIMIT 1000", record=records)


def decode(record: bytes) -> Any:
    """None if it is not JSON."""
    with suppress(ValueError, RecursionError):
        try:
            return msgspec.json.decode(record)
        except ValueError:  # the standard library accepts NaN, and leaves a bad character to the post that has it
            return json.loads(record.decode(errors="surrogateescape"))
    return None

"""A whole table as one JSON object, as pandas writes it unless asked for records."""

from contextlib import suppress
from typing import Any

import msgspec
import pyarrow as pa

from fastsum.read.blocks import check_record_count
from fastsum.read.json_records import Lines
from fastsum.read.limits import MAX_COLUMNS


def as_records(stored: pa.Array) -> pa.Array:
    """A record for each row if `stored` is such a table; otherwise `stored`."""
    if len(stored) - stored.null_count == 1:
        with suppress(msgspec.DecodeError, RecursionError, UnicodeDecodeError):
            document = stored.drop_null()[0].as_buffer()
            if rows := _rows(msgspec.json.decode(document, type=dict[str, list[msgspec.Raw] | dict[str, msgspec.Raw]])):
                return Lines(b"").split(memoryview(b"".join(row.replace(b"\n", b" ") + b"\n" for row in rows)))
    return stored


def _rows(table: dict[str, Any]) -> list[bytes]:
    parts = list(table.values())
    check_record_count(max(map(len, parts), default=0))
    if table.keys() >= {"columns", "data"}:  # orient="split"
        names = [str(msgspec.json.decode(name)) for name in table["columns"]]
        cells = (msgspec.json.decode(row, type=list[msgspec.Raw]) for row in table["data"])
        return [msgspec.json.encode(dict(zip(names, row, strict=False))) for row in cells]
    if len(parts) < 2 or len({(type(part), len(part)) for part in parts}) > 1:
        return []
    if isinstance(parts[0], dict):
        if any(part.keys() != parts[0].keys() for part in parts):
            return []
        if all(key[:1].isdigit() for key in table):  # orient="index"
            return [msgspec.json.encode(part) for part in parts]
        parts = [[part[key] for key in parts[0]] for part in parts]
    elif all(bytes(part[0]).startswith(b"{") for part in parts if part):  # a page of results
        return []
    if len(parts) > MAX_COLUMNS:
        return []
    return [msgspec.json.encode(dict(zip(table, row, strict=True))) for row in zip(*parts, strict=True)]

"""Data frames, by way of Arrow so that the columns keep their types even with no rows."""

from importlib import import_module
from types import ModuleType
from typing import Any, get_args

import pyarrow as pa

from fastsum.errors import InputError
from fastsum.render.rows import Row, rows
from fastsum.summary import Summary

_TYPES = {"int": pa.int64(), "float": pa.float64(), "str": pa.string(), "datetime": pa.timestamp("us", "UTC")}


def to_pandas(summary: Summary) -> Any:
    _require("pandas")
    return _table(summary).to_pandas()


def to_polars(summary: Summary) -> Any:
    return _require("polars").from_arrow(_table(summary))


def _table(summary: Summary) -> pa.Table:
    columns = {name: _TYPES[(get_args(kind) or [kind])[0].__name__] for name, kind in Row.__annotations__.items()}
    return pa.Table.from_pylist([row._asdict() for row in rows(summary.moments)], pa.schema(columns))


def _require(library: str) -> ModuleType:
    try:
        return import_module(library)
    except ImportError:
        raise InputError(f"to_{library}() needs {library}; run `pip install {library}`") from None

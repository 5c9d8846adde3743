"""Moments as a table, with a row per sentence."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple, get_args

from fastsum.errors import InputError
from fastsum.summary.parts import Moment


class Row(NamedTuple):
    moment: int  # its place in Summary.moments
    stretch: int
    time: datetime
    start: datetime
    end: datetime
    label: str | None
    keywords: str
    posts: int
    strength: float
    sentence: int | None  # its place in Moment.sentences
    text: str | None
    posted: datetime | None
    author: str | None
    id: str | None
    url: str | None
    title: str | None
    support: int | None
    offset: float | None


def rows(moments: Iterable[Moment], first_number: int = 0) -> Iterator[Row]:
    """A moment without sentences still gets a row, so that no moment goes missing from a table."""
    for number, m in enumerate(moments, first_number):
        before = (number, m.stretch, m.time, m.start, m.end, m.label, ", ".join(m.keywords), m.posts, m.strength)
        after = (m.title, m.support, m.offset)
        for place, s in enumerate(m.sentences):
            yield Row(*before, place, s.text, s.time, s.author, s.id, s.url, *after)
        if not m.sentences:
            yield Row(*before, None, None, None, None, None, None, *after)


def to_pandas(moments: Iterable[Moment]) -> Any:
    _require("pandas")
    return _arrow_table(moments).to_pandas()


def to_polars(moments: Iterable[Moment]) -> Any:
    return _require("polars").from_arrow(_arrow_table(moments))


def _arrow_table(moments: Iterable[Moment]) -> Any:
    """By way of Arrow, a data frame's columns keep their types even with no rows."""
    import pyarrow as pa

    types = {int: pa.int64(), float: pa.float64(), str: pa.string(), datetime: pa.timestamp("us", "UTC")}
    columns = {name: types[(get_args(kind) or [kind])[0]] for name, kind in Row.__annotations__.items()}
    return pa.Table.from_pylist([row._asdict() for row in rows(moments)], pa.schema(columns))


def _require(library: str) -> ModuleType:
    try:
        return import_module(library)
    except ImportError:
        raise InputError(f"to_{library}() needs {library}; run `pip install {library}`") from None

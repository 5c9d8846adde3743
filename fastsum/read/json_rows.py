"""From JSON records of any shape to rows."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsum.errors import InputError
from fastsum.kernels.arrays import is_valid
from fastsum.read import arrays
from fastsum.read.arrays import Integers, Mask, only_where
from fastsum.read.batch import ReadOptions
from fastsum.read.json_fields import extract, unpack
from fastsum.read.json_layout import Layout, find_layout
from fastsum.read.rows import Rows
from fastsum.read.sample import NotPostsError

_PATIENCE = 10_000  # records without a post among them


@dataclass
class JsonReader:
    options: ReadOptions
    live: bool
    unit: str
    layout: Layout | None = None
    one_layout: bool = False  # look for no second one
    _doubt: NotPostsError | None = None
    _unexplained: int = 0

    def finish(self) -> None:
        if self.layout is None and self._doubt:
            raise self._doubt

    def rows(self, stored: pa.Array) -> list[Rows]:
        """The rows of these binary records: those of the usual layout, then any of a second one."""
        if stored.null_count == len(stored):
            return [Rows(self.unit, len(stored))]
        records = arrays.as_string(stored)
        if (layout := self.layout or self._find_first_layout(records)) is None:
            return [Rows(self.unit, len(records), unreadable=_unreadable(stored, extract(records, [("id",)])[1]))]
        rows, parsed, explained = self._extract(records, layout)
        rows.unreadable = _unreadable(stored, parsed)
        if (others := parsed & ~explained).any() and not self.one_layout:
            with suppress(InputError):
                second = find_layout(arrays.select(records, others), self.options, by_name_only=True)
                if self._is_another_kind(second, layout):
                    return self._with_second_layout(rows, only_where(records, others), second)
        return [rows]

    def _find_first_layout(self, records: pa.Array) -> Layout | None:
        try:
            self.layout = find_layout(records, self.options)
        except NotPostsError as error:
            self._doubt = error
            self._unexplained += len(records)
            if self._unexplained > _PATIENCE:
                raise
        return self.layout

    def _is_another_kind(self, second: Layout, first: Layout) -> bool:
        """Not just the posts without text, in which some other field looks like one."""
        if second.shape.name or first.shape.name:
            return bool(second.shape.name) and (second.shape.name, second.within) != (first.shape.name, first.within)
        return second != first and (self.live or second.shape.time != first.shape.time or second.within != first.within)

    def _with_second_layout(self, rows: Rows, others: pa.Array, layout: Layout) -> list[Rows]:
        more, _, explained = self._extract(others, layout)
        if self.live and 2 * explained.sum() > len(others):  # what came first was a greeting
            self.layout = layout
        rows.records = 0  # both number their records from the same start
        return [_only_records(rows, ~explained), _only_records(more, explained)]

    def _extract(self, records: pa.Array, layout: Layout) -> tuple[Rows, Mask, Mask]:
        """The rows, which records are JSON, and which of those the layout accounts for."""
        shape, fields = layout.shape, layout.shape.fields()
        if layout.within:
            posts, numbers, parsed = unpack(records, layout.within, layout.many)
            columns, present = extract(posts, [layout.keys_of(name) for name in fields])
        else:
            columns, parsed = extract(records, [layout.keys_of(name) for name in fields])
            numbers, present = np.arange(len(records)), parsed
        rows = Rows(self.unit, len(records), shape, dict(zip(fields, columns, strict=True)), numbers)
        if layout.within:
            _look_up(rows, records, layout)
        if not present.all():
            rows = _only_rows(rows, present)
        assert rows.numbers is not None
        explained = np.zeros(len(records), np.bool_)
        explained[rows.numbers[accounted_for(rows)]] = True
        return rows, parsed, explained


def accounted_for(rows: Rows) -> Mask:
    """The rows that are either posts of their shape, or known not to be posts."""
    assert rows.shape
    has_text = np.any([is_valid(rows.value(source)) for source in rows.shape.text], axis=0)
    return has_text | rows.any_set(rows.shape.notices) | bool(rows.shape.only)


def _unreadable(stored: pa.Array, parsed: Mask) -> Integers:
    failed = is_valid(stored) & ~parsed
    return (
        np.flatnonzero(failed)[arrays.matches(arrays.select(stored, failed), r"\S")]
        if failed.any()
        else np.flatnonzero(failed)
    )


def _only_rows(rows: Rows, keep: Mask) -> Rows:
    assert rows.numbers is not None
    columns = {name: arrays.select(column, keep) for name, column in rows.columns.items()}
    return replace(rows, columns=columns, numbers=rows.numbers[keep])


def _only_records(rows: Rows, keep: Mask) -> Rows:
    return _only_rows(rows, keep[rows.numbers])


def _look_up(rows: Rows, pages: pa.Array, layout: Layout) -> None:
    for among, group in groupby(layout.shape.lookups, lambda lookup: lookup.among):
        lookups = list(group)
        entries = unpack(pages, layout.keys_of(among), many=True)[0]
        (ids, *found), _ = extract(entries, [("id",), *(layout.keys_of(lookup.take) for lookup in lookups)])
        for lookup, column in zip(lookups, found, strict=True):
            places = pc.index_in(rows.columns[lookup.key], value_set=ids, skip_nulls=True)
            rows.columns[lookup.field] = pc.coalesce(rows.columns[lookup.field], column.take(places))

"""A run is one batch of posts, indexed by minute, in memory or in a temporary file."""

from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Bytes, Int32s, Int64s, adjoin, ranges, take_rows, to_arrow, to_numpy
from fastsum.kernels.fingerprints import skim
from fastsum.kernels.strings import locate
from fastsum.read.batch import Batch
from fastsum.store.census import take_census
from fastsum.store.flags import LINKED, REPLY, REPOST
from fastsum.store.spill import SpillFile

SEVERAL = -1  # the origin of posts from several files
ORIGIN_BITS = 30


@dataclass(frozen=True, kw_only=True)
class MixedBatch(Batch):
    """The posts of several small files, joined because each batch has a fixed cost."""

    origin: int = SEVERAL
    origins: Int64s


class Numbers(NamedTuple):
    """The columns of a run that kernels read."""

    time: Int64s
    flags: Bytes
    fingerprint: Int64s


def _numbers_in(table: pa.RecordBatch) -> Numbers:
    return Numbers._make(to_numpy(table[name], np.uint8 if name == "flags" else np.int64) for name in Numbers._fields)


class Selection(NamedTuple):
    """Some rows of a run."""

    run: "Run"
    table: pa.RecordBatch
    numbers: Numbers  # of all the table's rows
    rows: Int64s

    def cut_out(self) -> pa.RecordBatch:
        if adjoin(self.rows):
            return self.table.slice(self.rows[0], len(self.rows))
        return pa.record_batch([take_rows(column, self.rows) for column in self.table.columns], self.table.schema)

    def unmapped(self) -> "Selection":
        """A copy, for a sample whose few rows would otherwise keep every page of a spilled run in memory."""
        if not self.run.spilled:
            return self
        table = self.table.take(to_arrow(self.rows))
        return Selection(self.run, table, _numbers_in(table), np.arange(len(self.rows)))

    def strings(self, column: str) -> pa.Array:
        if column not in self.table.schema.names:
            return pa.nulls(len(self.rows), pa.large_string())
        return take_rows(self.table[column], self.rows).cast(pa.large_string())

    def times(self) -> Int64s:
        time, rows = self.numbers.time, self.rows
        return time[rows[0] : rows[-1] + 1] if adjoin(rows) else time[rows]

    def origins(self) -> Int64s:
        if self.run.origin == SEVERAL:
            return to_numpy(self.table["origin"], np.int64)[self.rows]
        return np.full(len(self.rows), self.run.origin)

    def batch(self) -> Batch:
        """The posts as they were read."""
        flags, held = self.numbers.flags[self.rows], self.table.schema.names
        names = (name for name in ("text", "author", "id", "language") if name in held)
        columns: dict[str, Any] = {name: take_rows(self.table[name], self.rows) for name in names}
        columns |= {"time": self.times(), "repost": flags & REPOST > 0, "reply": flags & REPLY > 0}
        if self.run.origin == SEVERAL:
            return MixedBatch(**columns, platform=self.run.platform, origins=self.origins())
        return Batch(**columns, platform=self.run.platform, origin=self.run.origin)


class Run:
    def __init__(self, batch: Batch, labels: Bytes | None = None, written: Int64s | None = None) -> None:
        """`labels` number the languages that the platform gave the posts.

        `written` are the posts' own times, where a live stream counts late ones at another.
        """
        self.origin, self.platform = batch.origin, batch.platform
        self.duplicates: Int32s = np.empty(0, np.int32)  # rows that another file has too
        self.spilled: tuple[SpillFile, int, int] | None = None
        hashes, linked = skim(locate([batch.text]))
        flags = batch.repost * np.uint8(REPOST) | batch.reply * np.uint8(REPLY) | linked * np.uint8(LINKED)
        columns = {
            "time": to_arrow(batch.time),
            "flags": to_arrow(flags),
            "fingerprint": to_arrow(hashes),
            "text": batch.text,
            "author": batch.author,
            "id": batch.id,
            "language": batch.language,
            "label": None if labels is None else to_arrow(labels),
            "origin": to_arrow(batch.origins) if isinstance(batch, MixedBatch) else None,
            "written": None if written is None else to_arrow(written),
        }
        self._hold(pa.record_batch({name: values for name, values in columns.items() if values is not None}))

    def _hold(self, table: pa.RecordBatch) -> None:
        self._table, numbers = table, _numbers_in(table)
        self._numbers: Numbers | None = numbers  # while it is in memory
        self.census, self._order = take_census(numbers.time, numbers.flags)
        # Each minute with each file that has posts in it, as one number.
        self.minutes_by_file = self.census.minutes << ORIGIN_BITS | self.origin
        if self.origin == SEVERAL:
            minutes = numbers.time // MINUTE
            self.minutes_by_file = np.unique(minutes << ORIGIN_BITS | to_numpy(table["origin"], np.int64))
        self._starts = np.append(0, np.cumsum(self.census.posts))
        self.span = (self.census.minutes.item(0), self.census.minutes.item(-1)) if len(table) else (0, -1)

    def compact(self, with_text: Int64s | None = None) -> None:
        """Put the rows in order of minute, and let go of the text of all but these."""
        table, order = self._table, self._order
        unwanted = np.full(len(table), with_text is not None)
        if with_text is not None:
            unwanted[with_text] = False
        is_view = pa.types.is_string_view(table["text"].type)  # whose buffers may hold any amount of other text
        if order is None and not is_view and not unwanted.any():
            return
        rows = np.arange(len(table)) if order is None else order
        texts = locate([table["text"]], [rows])
        texts.lengths[unwanted[rows]] = 0
        # All are copied: a column that DuckDB made keeps its siblings alive, the whole text among them.
        others = table.drop_columns("text")
        others = pa.concat_batches([others]) if order is None else others.take(to_arrow(order))
        self._table, self._order = others.append_column("text", texts.copied()), None
        self._numbers = _numbers_in(self._table)

    @property
    def kind(self) -> object:
        """Runs in memory can be merged if this is equal."""
        return self.origin, self.platform, frozenset(self._table.schema)

    def with_rows_of(self, selections: list[Selection]) -> "Run":
        """A new run, made of selections of runs of this one's kind."""
        names, run = self._table.schema.names, copy(self)
        run._hold(pa.concat_batches([selection.cut_out().select(names) for selection in selections]))
        return run

    @property
    def size(self) -> int:
        return 0 if self.spilled else self._table.get_total_buffer_size()

    def spill(self, file: SpillFile) -> None:
        self.compact()
        self.spilled = (file, *file.write(self._table))
        self._table = self._numbers = self._order = None

    def select(self, firsts: Int64s, ends: Int64s, with_duplicates: bool = False) -> Selection | None:
        """The rows in these ranges of minutes."""
        rows = ranges(*self._starts[self.census.minutes.searchsorted((firsts, ends))])
        if self._order is not None:
            rows = self._order[rows]
        if len(self.duplicates) and not with_duplicates:
            rows = rows[~np.isin(rows, self.duplicates)]
        return self.selection(rows) if len(rows) else None

    def selection(self, rows: Int64s) -> Selection:
        table = self.table()
        return Selection(self, table, self._numbers or _numbers_in(table), rows)

    def table(self) -> pa.RecordBatch:
        return self.spilled[0].read(*self.spilled[1:]) if self.spilled else self._table

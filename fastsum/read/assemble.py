"""From the rows of one input to batches of posts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, tzinfo

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsum.read import arrays, parts
from fastsum.read.arrays import Integers, Mask, as_string, select
from fastsum.read.batch import Batch
from fastsum.read.limits import MAX_TEXT_BYTES, MAX_UNDATED_BYTES
from fastsum.read.rows import Rows, without_empty
from fastsum.read.shape import Shape, fields_of
from fastsum.read.tally import Tally
from fastsum.read.times import NO_TIME, AmbiguousDateError, Clock
from fastsum.read.withheld import Withheld

NO_POSTS = Batch(np.zeros(0, np.int64), arrays.strings([]), np.zeros(0, np.bool_), np.zeros(0, np.bool_))


@dataclass
class Assembler:
    tally: Tally
    clock: Clock
    zone: tzinfo
    withheld: Withheld
    announce: Callable[[str], None]
    origin: int
    records_before: int = 0
    ids_are_usable: bool = True

    def batches(self, stretches: Iterable[Rows]) -> Iterator[Batch]:
        """One batch, perhaps empty, for each stretch. Those with ambiguous dates wait for one that settles them."""
        waiting: list[Rows] = []
        doubt: AmbiguousDateError | None = None
        for rows in stretches:
            waiting.append(rows)
            try:
                if doubt:
                    self._times(rows)
                while waiting:
                    yield self._batch(waiting[0])
                    self.records_before += waiting.pop(0).records
                doubt = None
            except AmbiguousDateError as error:
                doubt = doubt or error
                size = sum(column.nbytes for held in waiting for column in held.columns.values())
                if self.tally.live or size > MAX_UNDATED_BYTES:
                    raise doubt from None
            self.tally.check(finished=False)
        if doubt:
            raise doubt
        self.tally.check(finished=True)
        self.tally.report()
        if count := self.clock.at_clock_change:
            self.tally.log.notify(
                f"{self.tally.name}: {count:,} times fall in an hour that {self.zone} repeats or skips when its clocks "
                "change, and may be an hour out. Export times with their offset to be sure."
            )

    def _times(self, rows: Rows) -> Integers:
        if rows.shape is None or not len(rows):
            return NO_POSTS.time
        self.clock.zone = UTC if rows.shape.utc else self.zone
        return parts.times_of(rows, rows.shape, self.clock)

    def _batch(self, rows: Rows) -> Batch:
        time = self._times(rows)
        self.tally.skip("unreadable", rows.unit, rows.unreadable + self.records_before + 1)
        if rows.damage:
            self.tally.log.notify(f"{self.tally.name}: damaged or cut short, so its end is lost ({rows.damage})")
        if (shape := rows.shape) is None or not len(rows):
            return rows.ready or NO_POSTS
        repost = rows.any_set(shape.repost)
        text, garbled = parts.texts_of(rows, shape, repost)
        keep = self._sift(rows, shape, time, text, garbled)
        heads = arrays.heads(text)
        repost |= arrays.starts_with(heads, "RT @")
        reply = rows.any_set(shape.reply) if shape.reply else _opens_with_mention(heads)
        ids = parts.ids_of(rows, shape) if self.ids_are_usable else None
        if ids is not None and self.tally.posts < 1000 and not parts.identify_posts(ids, text):
            ids, self.ids_are_usable = None, False
        language = rows.first(shape.language)
        self.tally.posts += int(np.count_nonzero(keep))
        if keep.any():
            self.announce(_description(shape, self.clock))

        def kept(column: pa.Array | None) -> pa.Array | None:
            return None if column is None else select(column, keep)

        rows_kept = slice(None) if keep.all() else keep
        return Batch(
            time=time[rows_kept],
            text=select(text, keep),
            repost=repost[rows_kept],
            reply=reply[rows_kept],
            author=kept(parts.authors_of(rows, shape)),
            id=kept(ids),
            language=kept(None if language is None else without_empty(language)),
            platform=shape.platform,
            origin=self.origin,
            withheld=self.withheld.increases(rows, shape, time),
        )

    def _sift(self, rows: Rows, shape: Shape, time: Integers, text: pa.Array, garbled: Mask) -> Mask:
        """Which rows are posts to keep. The others that were meant as posts are counted."""
        lengths = arrays.byte_lengths(text)
        keep = ~rows.any_set(shape.notices)
        if shape.only:
            keep &= rows.any_set(shape.only)
        written = None
        if (undated := time == NO_TIME).any():
            column = next(fields_of(shape.time[-1]))
            written = as_string(rows.columns[column])
            blank = (arrays.byte_lengths(written) == 0) & (lengths == 0)
            keep &= ~(undated & (blank | arrays.is_one_of(written, [column])))  # joined files repeat their header
        for reason, faulty in (
            ("unreadable", garbled),
            ("no_time", undated),
            ("no_text", lengths == 0),
            ("deleted", parts.is_deleted(text, lengths)),
            ("too_long", lengths > MAX_TEXT_BYTES),
        ):
            if len(found := np.flatnonzero(faulty & keep)):
                numbers = found if rows.numbers is None else rows.numbers[found]
                example = written[int(found[0])].as_py() if written is not None and reason == "no_time" else ""
                self.tally.skip(reason, rows.unit, numbers + self.records_before + 1, example)
                keep &= ~faulty
        return keep


def _opens_with_mention(heads: NDArray[np.uint32]) -> Mask:
    return arrays.starts_with(heads, "@") & ~arrays.starts_with(heads, "@ ")


def _description(shape: Shape, clock: Clock) -> str:
    time, text = (" + ".join(f'"{name}"' for name in fields_of(role[0])) for role in (shape.time, shape.text))
    if len(shape.text) > 1:
        text = " or ".join(f'"{name}"' for name in shape.text)
    notes = [f"no zone given, so {clock.zone}"] if clock.zone_was_needed and not shape.utc else []
    notes += [{"dmy": "day first", "mdy": "month first"}[clock.order or ""]] if clock.order_is_inferred else []
    notes += ["as tweet ids encode it"] if shape.time_from_id else []
    remark = f" ({'; '.join(notes)})" if notes else ""
    return f"{shape.name + ', ' if shape.name else ''}time from {time}{remark}, text from {text}"

"""From the chunks of each input to batches of posts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.clock import MINUTE, zone_named
from fastsum.errors import InputError
from fastsum.kernels.arrays import Bools, Int64s, is_valid
from fastsum.read import strings
from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.formats.small_files import FileGroup
from fastsum.read.limits import MAX_TEXT_BYTES, MAX_UNDATED_BYTES
from fastsum.read.problems import blaming
from fastsum.read.schema import values
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.shape import Rules, Shape
from fastsum.read.skips import Skips
from fastsum.read.times.reader import NO_TIME, AmbiguousDateError, TimeReader
from fastsum.read.withheld import Withheld

NO_POSTS = Batch(np.zeros(0, np.int64), strings.from_texts([]), np.zeros(0, np.bool_), np.zeros(0, np.bool_))


class Assembler:
    """Keeps what one input passes on to the next: its number, and the notices already given."""

    def __init__(self, options: ReadOptions, log: ReadLog, *, live: bool = False) -> None:
        self._options, self._log, self._live = options, log, live
        self._zone = zone_named(options.timezone)
        self._withheld = Withheld()
        self._announced: set[str] = set()
        self._origin = 0  # of the first file of this input

    def batches(self, files: FileGroup, chunks: Iterable[Chunk | Batch]) -> Iterator[Batch]:
        """A batch among the chunks is passed on as it is."""
        self._times = TimeReader(self._zone, self._options.date_order, self._live)
        self._skips, self._records = Skips(files, self._log, self._live), 0
        try:
            with blaming(files.name):
                yield from self._in_turn(files, chunks)
                self._skips.check(finished=True)
        finally:
            self._origin += len(files.names)
        self._skips.report()
        if count := self._times.at_clock_change:
            self._log.notify(
                f"{files.name}: {count:,} times fall in an hour that {self._zone} repeats or skips when its clocks "
                "change, and may be an hour out. Export times with their offset to be sure."
            )

    def _in_turn(self, files: FileGroup, chunks: Iterable[Chunk | Batch]) -> Iterator[Batch]:
        """Chunks whose dates are ambiguous wait for one that tells day from month."""
        waiting: list[Chunk] = []
        doubt: AmbiguousDateError | None = None
        for chunk in chunks:
            if isinstance(chunk, Batch):
                yield chunk
                continue
            waiting.append(chunk)
            try:
                if doubt:
                    self._times_of(chunk)
                while waiting:
                    yield from self._batches(files, waiting[0], self._times_of(waiting[0]))
                    self._records += waiting.pop(0).records
                    self._skips.check(finished=False)
                doubt = None
            except AmbiguousDateError as error:
                doubt = doubt or error
                size = sum(column.nbytes for held in waiting for column in held.columns.values())
                if self._live or size > MAX_UNDATED_BYTES:
                    raise doubt from None
        if doubt:
            raise doubt

    def _times_of(self, chunk: Chunk) -> Int64s:
        if chunk.shape is None or not len(chunk):
            return NO_POSTS.time
        self._times.zone = UTC if chunk.shape.utc else self._zone
        return values.times_of(chunk, chunk.shape, self._times)

    def _batches(self, files: FileGroup, chunk: Chunk, time: Int64s) -> Iterator[Batch]:
        """One for each file that the chunk has posts of."""
        for reason, numbers in chunk.skipped.items():
            self._skips.add(reason, chunk.unit, numbers + self._records)
        if withheld := chunk.withheld or (self._withheld.increases(chunk, time) if len(chunk) else ()):
            yield replace(NO_POSTS, withheld=withheld)
        if (shape := chunk.shape) is None or not len(chunk):
            return
        offsets = values.offsets_of(chunk, shape) if shape.offset else None
        has_dates = bool(shape.time or shape.tweet_id_time)
        time, undated = (time, time == NO_TIME) if has_dates or offsets is None else (offsets, offsets < 0)
        repost = chunk.any_set(shape.repost)
        text, garbled = values.texts_of(chunk, shape, repost)
        if not (keep := self._sift(chunk, shape, undated, text, garbled)).any():
            return
        self._announce(files.name, shape, has_dates)
        self._skips.posts += int(np.count_nonzero(keep))
        if has_dates and offsets is not None:
            self._note_video_starts(time[keep & (offsets > 0)], offsets[keep & (offsets > 0)])
        heads = strings.heads(text)
        repost |= strings.starts_with(heads, "RT @")
        reply = chunk.any_set(shape.reply)
        if shape.guess_replies:
            reply |= strings.starts_with(heads, "@") & ~strings.starts_with(heads, "@ ")
        ids = chunk.first(shape.id)
        optional = values.authors_of(chunk, shape), ids and values.exact_ids(ids), values.languages_of(chunk, shape)
        rows = slice(None) if keep.all() else keep
        time, kept = time[rows], [column and strings.select(column, keep) for column in optional]
        columns: list[Any] = [time, strings.select(text, keep), repost[rows], reply[rows], *kept]
        edges = chunk.record_numbers()[rows].searchsorted(np.array(files.starts) - self._records)
        for file, (start, end) in enumerate(pairwise([*edges.tolist(), len(time)])):
            if end > start:
                parts: list[Any] = [None if column is None else column[start:end] for column in columns]
                yield replace(Batch(*parts), platform=shape.platform, origin=self._origin + file)

    def _sift(self, chunk: Chunk, shape: Shape, undated: Bools, text: pa.Array, garbled: Bools) -> Bools:
        """Which rows are posts to keep. Each of the others is counted, under the first reason that applies."""
        lengths = strings.byte_lengths(text)
        keep, written = np.ones(len(chunk), np.bool_), None
        if undated.any():
            written = strings.as_string(chunk.columns[column := shape.time_field])
            blank = (strings.byte_lengths(written) == 0) & (lengths == 0) & ~chunk.any_set(shape.not_post)
            keep = ~(undated & (blank | strings.is_one_of(written, [column])))  # joined files repeat their header
        if shape.withheld:
            keep &= ~is_valid(chunk.value(shape.withheld[0])) | ~undated
        faults = {
            "not_post": chunk.any_set(shape.not_post) | (bool(shape.only) and ~chunk.any_set(shape.only)),
            "private": chunk.any_set(shape.private),
            "where": np.any([~chunk.any_set((rule,)) for rule in shape.where], axis=0),
            "unreadable": garbled,
            "no_time": undated,
            "no_text": lengths == 0,
            "deleted": values.is_deleted(text, lengths),
            "too_long": lengths > MAX_TEXT_BYTES,
        }
        for reason, faulty in faults.items():
            if faulty.any() and len(found := np.flatnonzero(faulty & keep)):
                example = written[int(found[0])].as_py() if written is not None and reason == "no_time" else ""
                self._skips.add(reason, chunk.unit, chunk.record_numbers()[found] + self._records, example)
                keep &= ~faulty
        return keep

    def _note_video_starts(self, time: Int64s, offsets: Int64s) -> None:
        order = np.argsort(time - offsets)
        minutes, firsts = np.unique(time[order] // MINUTE, return_index=True)
        self._log.note_video_starts(zip(minutes.tolist(), (time - offsets)[order][firsts].tolist(), strict=True))

    def _announce(self, name: str, shape: Shape, has_dates: bool) -> None:
        """Say which columns were taken, once for all the files that have the same."""
        if self._announced and self._log.offsets == has_dates:
            raise InputError("some of the inputs have dates, and others only offsets into a video. Name one kind.")
        self._log.offsets = not has_dates

        def listed(rules: Rules) -> str:
            return " or ".join(" + ".join(f'"{name}"' for name in rule.fields) for rule in rules)

        times = self._times
        is_local = times.zone_was_needed and not shape.utc and not shape.tweet_id_time
        notes = [f"no zone given, so {times.zone}"] * is_local
        notes += ["day first" if times.order == "dmy" else "month first"] * times.order_is_inferred
        notes += ["as tweet ids encode it"] * bool(shape.tweet_id_time) + ["offsets into a video"] * (not has_dates)
        time = listed((shape.tweet_id_time or shape.time or shape.offset)[:1]) + f" ({'; '.join(notes)})" * bool(notes)
        layout = f"{shape.name}, " * bool(shape.name) + f"time from {time}, text from {listed(shape.text)}"
        if layout not in self._announced:
            self._announced.add(layout)
            self._log.notify(f"{name}: {layout}")

"""Takes batches into a store, leaving out the posts that the settings exclude."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.job.method import Method
from fastsum.job.request import Request
from fastsum.kernels.arrays import Bools, Bytes, Int64s, adjoin, take_rows, to_numpy
from fastsum.kernels.strings import locate
from fastsum.languages import number_of
from fastsum.read import Batch
from fastsum.store.runs import SEVERAL, MixedBatch, Run
from fastsum.store.sampling import sample
from fastsum.text.lexicon import Lexicon

_STRING_COLUMNS = ("text", "author", "id", "language")
SMALL_BYTES = 512 << 10  # a smaller batch is worth joining to others
GATHERED_BYTES = 4 << 20


@dataclass
class Intake:
    request: Request
    method: Method

    def withheld(self, batch: Batch) -> list[tuple[int, int]]:
        if self.method.lexicon.keywords:  # what was withheld need not have matched
            return []
        return [notice for notice in batch.withheld if self.request.since <= notice[0] < self.request.until]

    @property
    def filters(self) -> bool:
        return bool(self.method.lexicon.keywords) or (self.request.since, self.request.until) != (-math.inf, math.inf)

    def wanted(self, batch: Batch) -> tuple[Int64s, Counter[str]]:
        """The rows to keep, and the number of the others by reason."""
        rows = np.flatnonzero((batch.time >= self.request.since) & (batch.time < self.request.until))
        dropped = Counter(time_range=len(batch.time) - len(rows))
        if self.method.lexicon.keywords:
            matching = holds_keyword(batch.text, rows, self.method.lexicon)
            dropped["keyword"] = len(rows) - int(np.count_nonzero(matching))
            rows = rows[matching]
        return rows, dropped

    def run(self, batch: Batch, written: Int64s | None = None) -> Run:
        labels = None if batch.language is None else _language_numbers(batch.language)
        return Run(replace(batch, language=None), labels, written)

    def trim(self, run: Run) -> None:
        """Let go of the text that no sample will take. The rest is copied, so this is worth it only to save memory."""
        if whole := run.select(run.census.minutes[:1], run.census.minutes[-1:] + 1):
            # A minute has at least the posts that one file shows, and a larger crowd only lowers each one's chance.
            known = run.census.take(slice(0 if run.origin == SEVERAL else None))
            run.compact(sample(whole, self.method.sampling.chances(known)).rows)


def _language_numbers(labels: pa.Array) -> Bytes:
    coded = labels.dictionary_encode("encode")
    return np.array(list(map(number_of, coded.dictionary.to_pylist())), np.uint8)[to_numpy(coded.indices, np.int32)]


def holds_keyword(column: pa.Array, rows: Int64s, lexicon: Lexicon) -> Bools:
    assert lexicon.keywords
    texts = locate([column], [rows])
    return lexicon.keywords.any_in(lexicon.tokenize(texts)[0], texts)


def gathered(batches: Iterable[Batch]) -> Iterator[Batch]:
    """The same posts, with small batches joined."""
    waiting: list[Batch] = []
    size = 0
    for batch in batches:
        is_large = (own := batch.size) >= SMALL_BYTES
        if waiting and (is_large or batch.platform != waiting[0].platform):
            yield _mix(waiting)
            waiting, size = [], 0
        waiting.append(batch)
        size += own
        if is_large or size >= GATHERED_BYTES:
            yield _mix(waiting)
            waiting, size = [], 0
    if waiting:
        yield _mix(waiting)


def _mix(batches: list[Batch]) -> Batch:
    whole = replace(join(batches), withheld=tuple(notice for batch in batches for notice in batch.withheld))
    files = [batch.origin for batch in batches]
    if len(batches) == 1 or set(files) == {whole.origin} - {SEVERAL}:
        return whole
    origins = np.repeat(files, [len(batch.time) for batch in batches])
    if mixed := [batch.origins for batch in batches if isinstance(batch, MixedBatch)]:
        origins[origins == SEVERAL] = np.concatenate(mixed)
    columns: dict[str, Any] = vars(whole) | {"origin": SEVERAL, "origins": origins}
    return MixedBatch(**columns)


def join(batches: list[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(batch, name) for batch in batches]) for name in ("time", "repost", "reply")
    }
    for name in _STRING_COLUMNS:
        parts = [(getattr(batch, name), len(batch.time)) for batch in batches]
        if any(values is not None for values, _ in parts):
            kind = pa.large_string()
            columns[name] = pa.concat_arrays([pa.nulls(n, kind) if v is None else v.cast(kind) for v, n in parts])
    return replace(batches[-1], **columns)


def select(batch: Batch, rows: Int64s) -> Batch:
    if len(rows) == len(batch.time) and (adjoin(rows) or not len(rows)):
        return batch
    columns = {name: getattr(batch, name) for name in _STRING_COLUMNS}
    taken = {name: take_rows(values, rows) for name, values in columns.items() if values is not None}
    if isinstance(batch, MixedBatch):
        taken["origins"] = batch.origins[rows]
    return replace(batch, time=batch.time[rows], repost=batch.repost[rows], reply=batch.reply[rows], **taken)

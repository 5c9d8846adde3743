"""Takes batches into a store, leaving out the posts that the settings exclude."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from fastsum.job.method import Method
from fastsum.job.request import Request
from fastsum.kernels.arrays import Bools, Int64s, adjoin, take_rows, to_numpy
from fastsum.kernels.strings import locate
from fastsum.read import Batch
from fastsum.store.runs import Run
from fastsum.text.language.languages import ANY

_STRING_COLUMNS = ("text", "author", "id", "language")
OLD_CODES = {"in": "id"}


@dataclass
class Intake:
    request: Request
    method: Method

    def withheld(self, batch: Batch) -> list[tuple[int, int]]:
        if self.method.lexicon.keywords:  # what was withheld need not have matched
            return []
        return [notice for notice in batch.withheld if self.request.since <= notice[0] < self.request.until]

    def wanted(self, batch: Batch) -> tuple[Int64s, Counter[str]]:
        """The rows to keep, and the number of the others by reason."""
        rows = np.flatnonzero((batch.time >= self.request.since) & (batch.time < self.request.until))
        dropped = Counter(time_range=len(batch.time) - len(rows))
        if self.method.lexicon.keywords:
            tokens, _ = self.method.lexicon.tokenize(locate([batch.text], [rows]))
            matching = self.method.lexicon.keywords.any_in(tokens)
            dropped["keyword"] = len(rows) - int(np.count_nonzero(matching))
            rows = rows[matching]
        return rows, dropped

    def run(self, batch: Batch, written: Int64s | None = None, *, blank: bool = False) -> Run:
        """With `blank`, the text that the method will not use is left out, at the cost of copying the rest."""
        labelled = (
            None
            if batch.language is None or self.request.settings.language == ANY
            else self._other_language(batch.language)
        )
        return Run(replace(batch, language=None), labelled, written, blank=self.method.skipped_flags if blank else None)

    def _other_language(self, labels: pa.Array) -> Bools:
        coded = labels.dictionary_encode("encode")
        return np.array([self._is_other(label) for label in coded.dictionary.to_pylist()], bool)[
            to_numpy(coded.indices, np.int32)
        ]

    def _is_other(self, label: str | None) -> bool:
        """Only a two-letter code counts. Longer ones, such as "und" and "zxx", say that the platform could not tell."""
        code = (label or "").strip().lower().replace("_", "-").partition("-")[0]
        return (
            len(code) == 2 and code not in ("un", "xx") and OLD_CODES.get(code, code) != self.request.settings.language
        )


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
    return replace(batch, time=batch.time[rows], repost=batch.repost[rows], reply=batch.reply[rows], **taken)

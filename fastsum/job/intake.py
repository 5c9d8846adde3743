"""Takes batches into an archive, leaving out the posts that the settings exclude."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from fastsum.arrays import Bools, Ints, to_numpy
from fastsum.read import Batch
from fastsum.store.runs import Run, take_rows
from fastsum.text.languages import ANY
from fastsum.text.lexicon import Lexicon

OLD_CODES = {"in": "id"}


@dataclass
class Tally:
    """What became of the posts that were read."""

    read: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    withheld: list[tuple[int, int]] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.read += other.read
        self.dropped += other.dropped
        self.withheld += other.withheld


@dataclass
class Intake:
    lexicon: Lexicon
    language: str
    since: float
    until: float
    blank_reposts: bool

    def wanted(self, batch: Batch) -> tuple[Batch, Tally]:
        # What was withheld need not have matched a keyword.
        withheld = [] if self.lexicon.keywords else [n for n in batch.withheld if self.since <= n[0] < self.until]
        tally = Tally(len(batch.time), withheld=withheld)
        rows = np.flatnonzero((batch.time >= self.since) & (batch.time < self.until))
        tally.dropped["time_range"] = len(batch.time) - len(rows)
        if self.lexicon.keywords:
            matching = self.lexicon.keywords.any_in(self.lexicon.tokenize(batch.text, rows)[0])
            tally.dropped["keyword"] = len(rows) - int(np.count_nonzero(matching))
            rows = rows[matching]
        return select(batch, rows), tally

    def run(self, batch: Batch) -> Run:
        labelled = None if batch.language is None or self.language == ANY else self._other_language(batch.language)
        return Run(replace(batch, language=None), labelled, blank_reposts=self.blank_reposts)

    def _other_language(self, labels: pa.Array) -> Bools:
        coded = labels.dictionary_encode("encode")
        return np.array([self._is_other(label) for label in coded.dictionary.to_pylist()], bool)[
            to_numpy(coded.indices, np.int32)
        ]

    def _is_other(self, label: str | None) -> bool:
        """Only a two-letter code counts. Longer ones, such as "und" and "zxx", say that the platform could not tell."""
        code = (label or "").strip().lower().replace("_", "-").partition("-")[0]
        return len(code) == 2 and code not in ("un", "xx") and OLD_CODES.get(code, code) != self.language


def select(batch: Batch, rows: Ints) -> Batch:
    if len(rows) == len(batch.time):
        return batch
    columns = {name: getattr(batch, name) for name in ("text", "author", "id", "language")}
    taken = {name: take_rows(values, rows) for name, values in columns.items() if values is not None}
    return replace(batch, time=batch.time[rows], repost=batch.repost[rows], reply=batch.reply[rows], **taken)

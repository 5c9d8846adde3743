"""All the runs of one job."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np

from fastsum.kernels.arrays import Ints
from fastsum.store.census import Census, add_up
from fastsum.store.runs import Piece, Run, SpillFile

MEMORY_BUDGET = 112 << 20  # bytes of posts held; the rest go to a temporary file
MERGED_BYTES = 8 << 20
MOST_OVERLAP = 4  # runs that may share a typical minute


def _are_scattered(runs: list[Run]) -> bool:
    """Whether they cover much the same time, as rows in random order do."""
    firsts, lasts = np.array([run.span for run in runs]).T
    return bool((lasts - firsts).sum() > MOST_OVERLAP * max(lasts.max() - firsts.min(), len(runs)))


class Archive:
    def __init__(self, budget: float | None = None) -> None:
        self.runs: list[Run] = []
        self.size = 0  # bytes in memory
        self._budget = MEMORY_BUDGET if budget is None else budget
        self._released: list[Census] = []
        self._spill = SpillFile()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runs = []
        self._spill.close()

    def add(self, run: Run) -> None:
        if not len(run.census.minutes):
            return
        if self.size + run.size > self._budget:
            self._make_room(run.kind)
        if self.size + run.size > self._budget:
            run.spill(self._spill)
        self.runs.append(run)
        self.size += run.size

    def _make_room(self, coming: object) -> None:
        """Spill the runs of earlier inputs, and those of this one if they are scattered."""
        kinds = defaultdict(list)
        for run in self.runs:
            if not run.spilled:
                kinds[run.kind].append(run)
        successors: dict[Run, list[Run]] = {}
        for kind, runs in kinds.items():
            if kind != coming or _are_scattered(runs):
                successors |= {run: [] for run in runs} | {runs[0]: self._spill_sorted(runs)}
        self.runs = [successor for run in self.runs for successor in successors.get(run, [run])]
        self.size -= sum(run.size for run in successors)

    def _spill_sorted(self, runs: list[Run]) -> list[Run]:
        """The same posts, as new runs that follow each other in time, so that a slice needs few of them."""
        census, merged = add_up(run.census for run in runs), []
        turns = np.cumsum(census.posts) * (sum(run.size for run in runs) // MERGED_BYTES) // (census.posts.sum() + 1)
        for minutes in np.split(census.minutes, np.flatnonzero(np.diff(turns)) + 1):
            pieces = (run.piece(minutes[:1], minutes[-1:] + 1) for run in runs)
            merged.append(runs[0].with_rows_of([piece for piece in pieces if piece]))
            merged[-1].spill(self._spill)
        return merged

    def release(self, first: int, end: int) -> "Archive":
        """Keep only the count of the runs that lie within these minutes. Returns an archive that still has them."""
        former = copy(self)
        within = {run for run in self.runs if first <= run.span[0] and run.span[1] < end}
        self._released += [run.census for run in within]
        self.runs = [run for run in self.runs if run not in within]
        self.size = sum(run.size for run in self.runs)
        return former

    def census(self) -> Census:
        return add_up([*self._released, *(run.census for run in self.runs)])

    def pieces(self, firsts: Ints, ends: Ints) -> Iterator[Piece]:
        """The posts in these ranges of minutes, which ascend and do not overlap."""
        first, end = (int(firsts[0]), int(ends[-1])) if len(firsts) else (0, 0)
        for run in self.runs:
            if run.span[0] < end and run.span[1] >= first and (piece := run.piece(firsts, ends)):
                yield piece

"""All the runs of one job."""

import threading
from collections.abc import Iterator
from typing import Self

import numpy as np

from fastsum.arrays import Ints
from fastsum.store.census import Census, add_up
from fastsum.store.runs import Piece, Run, SpillFile

MEMORY_BUDGET = 400 << 20  # bytes of posts held; the rest go to a temporary file


class Archive:
    def __init__(self, budget: float | None = None) -> None:
        self.runs: list[Run] = []
        self._room = MEMORY_BUDGET if budget is None else budget
        self._spill = SpillFile()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runs = []
        self._spill.close()

    def add(self, run: Run) -> None:
        if not len(run.census.minutes):
            return
        with self._lock:
            self.runs.append(run)
            self._room -= run.size
            full = self._room < 0
        if full:
            run.spill(self._spill)

    def census(self) -> Census:
        return add_up(run.census for run in self.runs)

    def pieces(self, firsts: Ints, ends: Ints) -> Iterator[Piece]:
        """The posts in these ranges of minutes, which ascend and do not overlap."""
        first, end = np.min(firsts, initial=np.iinfo(np.int64).max), np.max(ends, initial=0)
        for run in self.runs:
            if run.census.minutes[0] < end and run.census.minutes[-1] >= first and (piece := run.piece(firsts, ends)):
                yield piece

"""All the runs of one job."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Self

from fastsum.arrays import Ints
from fastsum.store.census import Census, add_up
from fastsum.store.runs import Piece, Run, SpillFile

MEMORY_BUDGET = 240 << 20  # bytes of posts held; the rest go to a temporary file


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
        self.runs.append(run)
        if self.size + run.size > self._budget:
            run.spill(self._spill)
        self.size += run.size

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

    def pieces(self, firsts: Ints, ends: Ints, known: Iterable[Piece] = ()) -> Iterator[Piece]:
        """The posts in these ranges of minutes, which ascend and do not overlap."""
        first, end = (int(firsts[0]), int(ends[-1])) if len(firsts) else (0, 0)
        mapped = {piece.run: piece for piece in known}
        for run in self.runs:
            if run.span[0] < end and run.span[1] >= first and (piece := run.piece(firsts, ends, mapped.get(run))):
                yield piece

"""All the posts of one job, and the count of those that were left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Int64s
from fastsum.store.census import Census, add_up, census_of
from fastsum.store.runs import Run, Selection
from fastsum.store.spill import SpillFile

MEMORY_BUDGET = 112 << 20  # bytes of posts held; the rest go to a temporary file
MERGED_BYTES = 8 << 20
MOST_CENSUSES = 256  # waiting to be added up
MOST_OVERLAP = 4  # runs that may share a typical minute


def _are_scattered(runs: list[Run]) -> bool:
    """Whether they cover much the same time, as rows in random order do."""
    firsts, lasts = np.array([run.span for run in runs]).T
    return bool((lasts - firsts).sum() > MOST_OVERLAP * max(lasts.max() - firsts.min(), len(runs)))


class Store:
    """It may count more posts than it holds: those that were let go once told, or that a cluster's workers hold."""

    def __init__(self, budget: float | None = None) -> None:
        self.runs: list[Run] = []
        self.size = 0  # bytes in memory
        self.dropped = Counter[str]()  # posts that were read and never stored, by reason
        self._budget = MEMORY_BUDGET if budget is None else budget
        self._censuses: list[Census] = []
        self._withheld: list[Int64s] = []
        self._spill = SpillFile()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.runs = []
        self._spill.close()

    @property
    def census(self) -> Census:
        if len(self._censuses) != 1:
            self._censuses = [add_up(self._censuses)]
        return self._censuses[0]

    @property
    def withheld(self) -> Int64s:
        """Rows of (time, posts that the platform said it held back then), in order of time."""
        if len(self._withheld) != 1:
            rows = np.concatenate([np.empty((0, 2), np.int64), *self._withheld])
            self._withheld = [np.unique(rows, axis=0) if len(rows) else rows]
        return self._withheld[0]

    @property
    def read(self) -> int:
        return int(self.census.posts.sum()) + self.dropped.total()

    def volume(self) -> Census:
        """The census with the withheld posts."""
        time, posts = self.withheld.T
        return add_up([self.census, census_of(time // MINUTE, posts)]) if len(time) else self.census

    def count(self, census: Census) -> None:
        """Count posts without holding them."""
        self._censuses.append(census)
        if len(self._censuses) > MOST_CENSUSES:
            self._censuses = [self.census]

    def discount(self, census: Census, reason: str) -> None:
        """Count some of its posts as dropped after all."""
        self._censuses = [add_up([self.census, census.negated()])]
        self.dropped[reason] += int(census.posts.sum())

    def count_withheld(self, notices: Iterable[tuple[int, int]] | Int64s) -> None:
        if len(rows := np.array(notices, np.int64).reshape(-1, 2)):
            self._withheld += [rows[:0], rows]  # two entries, so that `withheld` sorts them

    def add(self, run: Run) -> None:
        if not len(run.census.minutes):
            return
        if self.size + run.size > self._budget:
            self._make_room(run.kind)
        if self.size + run.size > self._budget:
            run.spill(self._spill)
        self.runs.append(run)
        self.size += run.size
        self.count(run.census)

    def select(self, firsts: Int64s, ends: Int64s) -> Iterator[Selection]:
        """The posts in these ranges of minutes, which ascend and do not overlap."""
        first, end = (int(firsts[0]), int(ends[-1])) if len(firsts) else (0, 0)
        for run in self.runs:
            if run.span[0] < end and run.span[1] >= first and (selection := run.select(firsts, ends)):
                yield selection

    def between(self, start: float, end: float, *, with_duplicates: bool = False) -> Iterator[Selection]:
        """The posts from one time up to another. Either may be infinite."""
        first, last = np.clip([[start], [end]], -(2**60), 2**60).astype(np.int64) // MINUTE
        for run in self.runs:
            if (
                run.span[0] <= last[0]
                and run.span[1] >= first[0]
                and (some := run.select(first, last + 1, with_duplicates))
            ):
                if run.span[0] <= first[0] or run.span[1] >= last[0]:
                    time = some.times()
                    some = some._replace(rows=some.rows[(start <= time) & (time < end)])
                if len(some.rows):
                    yield some

    def within(self, first: int, end: int) -> "Store":
        """A view that counts only these minutes, and shares the runs that reach into them."""
        view = Store(self._budget)
        view.runs = [run for run in self.runs if run.span[0] < end and run.span[1] >= first]
        view.count(self.census.within(first, end))
        view.count_withheld(self.withheld[slice(*self.withheld[:, 0].searchsorted((first * MINUTE, end * MINUTE)))])
        return view

    def release(self, first: int, end: int) -> None:
        """Keep only the count of the runs that lie within these minutes."""
        self.runs = [run for run in self.runs if run.span[0] < first or run.span[1] >= end]
        self.size = sum(run.size for run in self.runs)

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
            selections = (run.select(minutes[:1], minutes[-1:] + 1) for run in runs)
            merged.append(runs[0].with_rows_of([selection for selection in selections if selection]))
            merged[-1].spill(self._spill)
        return merged

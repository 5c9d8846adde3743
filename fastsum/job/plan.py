"""Cuts a recording into slices of time, from its posts per minute alone, so that no cut depends on how it was read."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.job.intake import Tally
from fastsum.job.method import Method
from fastsum.job.request import Request
from fastsum.kernels.arrays import Ints
from fastsum.moments.papers.spikes import LONGEST_SIDE
from fastsum.moments.slices import Slice, Supply
from fastsum.moments.stretches import Period, find_stretches
from fastsum.store.archive import Archive
from fastsum.store.census import Census, with_withheld

SLICE_POSTS = 200_000  # after sampling, without the margins
SLICE_MINUTES = 12 * 60
MARGIN_BEFORE = 24  # minutes: the default detector's past, the memory for copies in it, and an echo
MARGIN_AFTER = LONGEST_SIDE + 1
VOLUME_REACH = 24 * 60  # of a longer stretch, thresholds come from this far either side of the slice


class Cut(NamedTuple):
    stretch: int
    core: Period  # the minutes whose moments it tells
    reach: Period  # with the margins
    first_minute: int
    volume: Ints

    def slice(self, supply: Supply) -> Slice:
        return Slice(self.first_minute, self.volume, self.reach.first * MINUTE, self.reach.end * MINUTE, supply)

    def owns(self, time: int) -> bool:
        return self.core.first * MINUTE <= time < self.core.end * MINUTE


def plan_cuts(stretches: list[Period], volume: Census, max_rate: int) -> list[Cut]:
    cuts = []
    for number, (first, end) in enumerate(stretches):
        counts = volume.dense(first, end)
        load = np.cumsum(np.clip(counts, SLICE_POSTS // SLICE_MINUTES, max_rate))
        parts = -(-load[-1] // SLICE_POSTS)
        edges = [0, *np.searchsorted(load, load[-1] * np.arange(1, parts) // parts).tolist(), len(counts)]
        for a, b in pairwise(sorted(set(edges))):
            reach = Period(max(first + a - MARGIN_BEFORE, first), min(first + b + MARGIN_AFTER, end))
            seen = max(a - VOLUME_REACH, 0)
            cuts.append(Cut(number, Period(first + a, first + b), reach, first + seen, counts[seen : b + VOLUME_REACH]))
    return cuts


@dataclass
class Survey:
    """All that is known of a recording before any of its slices is opened."""

    request: Request
    tally: Tally
    census: Census  # of the posts held, without duplicates

    @cached_property
    def withheld(self) -> Ints:
        return np.array(sorted(set(self.tally.withheld)), np.int64).reshape(-1, 2)

    @cached_property
    def volume(self) -> Census:
        return with_withheld(self.census, self.withheld)

    @cached_property
    def stretches(self) -> list[Period]:
        return find_stretches(self.volume)

    def within(self, first: int, end: int) -> "Survey":
        """Of these minutes alone."""
        held = slice(*self.census.minutes.searchsorted((first, end)))
        withheld = [notice for notice in self.tally.withheld if first <= notice[0] // MINUTE < end]
        return Survey(
            self.request, Tally(withheld=withheld), Census(self.census.minutes[held], self.census.posts[held])
        )

    def cuts(self) -> list[Cut]:
        return plan_cuts(self.stretches, self.volume, self.request.settings.max_rate)

    def supply(self, archive: Archive, method: Method) -> Supply:
        return Supply(archive, self.census, self.withheld, method.lexicon, method.settings.max_rate, method.unloaded)

"""Posts per minute, held only for the minutes that have any, so that a stray date costs nothing."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastsum.arrays import Ints
from fastsum.clock import MINUTE
from fastsum.jit import kernel


class Census(NamedTuple):
    minutes: Ints  # since 1970, ascending
    posts: Ints

    def dense(self, first: int, end: int) -> Ints:
        """Posts in each of the minutes from `first` up to `end`."""
        volume = np.zeros(end - first, np.int64)
        held = slice(*np.searchsorted(self.minutes, (first, end)))
        volume[self.minutes[held] - first] = self.posts[held]
        return volume


@kernel
def _count_runs(time: Ints, minutes: Ints, posts: Ints) -> int:
    """Count each run of times in one minute. Returns the number of runs, or -1 if the minutes ever go back."""
    runs = 0
    for moment in time:
        minute = moment // MINUTE
        if runs == 0 or minute > minutes[runs - 1]:
            minutes[runs], posts[runs] = minute, 0
            runs += 1
        elif minute < minutes[runs - 1]:
            return -1
        posts[runs - 1] += 1
    return runs


def take_census(time: Ints) -> tuple[Census, Ints | None]:
    """The histogram of these times, and the order that sorts them by minute unless they are so already."""
    time = np.require(time, np.int64, ["C", "W"])
    minutes, posts = np.empty((2, len(time)), np.int64)
    order = None
    if (runs := _count_runs(time, minutes, posts)) < 0:
        order = np.argsort(time).astype(np.int32)
        runs = _count_runs(time[order], minutes, posts)
    return Census(minutes[:runs].copy(), posts[:runs].copy()), order


def add_up(parts: Iterable[Census]) -> Census:
    minutes, posts = np.concatenate([np.empty((2, 0), np.int64), *map(np.array, parts)], axis=1)
    order = np.argsort(minutes)
    firsts = np.flatnonzero(np.diff(minutes[order], prepend=-1))
    totals = np.add.reduceat(posts[order], firsts)
    return Census(minutes[order[firsts]][totals > 0], totals[totals > 0])

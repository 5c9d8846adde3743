"""Posts per minute, held only for the minutes that have any, so that a stray date costs nothing."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Ints, view_of
from fastsum.kernels.jit import kernel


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
    runs = start = end = 0
    for place, moment in enumerate(time):
        if not start <= moment < end:
            if runs and moment < start:
                return -1
            minutes[runs], posts[runs] = moment // MINUTE, place
            start, end = minutes[runs] * MINUTE, (minutes[runs] + 1) * MINUTE
            runs += 1
    for run in range(runs):
        posts[run] = (posts[run + 1] if run + 1 < runs else len(time)) - posts[run]
    return runs


def _constant(time: Ints) -> Ints:
    return view_of(np.ascontiguousarray(time, np.int64).data, np.int64, 0, len(time))


def _by_minute(time: Ints) -> Ints:
    """numpy sorts 16 bits in linear time, and most recordings span fewer minutes than that."""
    minutes = time // MINUTE - time.min() // MINUTE
    order = minutes.astype(np.uint16).argsort(kind="stable")
    for shift in range(16, int(minutes.max()).bit_length(), 16):
        order = order[(minutes[order] >> shift).astype(np.uint16).argsort(kind="stable")]
    return order


def take_census(time: Ints) -> tuple[Census, Ints | None]:
    """The histogram of these times, and the order that sorts them by minute unless they are so already."""
    time = _constant(time)
    minutes, posts = np.empty((2, len(time)), np.int64)
    order = None
    if (runs := _count_runs(time, minutes, posts)) < 0:
        order = _by_minute(time)
        runs = _count_runs(_constant(time[order]), minutes, posts)
    return Census(minutes[:runs].copy(), posts[:runs].copy()), order


def with_withheld(census: Census, withheld: Ints) -> Census:
    """`withheld` has rows of (time, posts)."""
    return add_up([census, Census(withheld[:, 0] // MINUTE, withheld[:, 1])])


def add_up(parts: Iterable[Census]) -> Census:
    minutes, posts = np.concatenate([np.empty((2, 0), np.int64), *map(np.array, parts)], axis=1)
    order = np.argsort(minutes)
    firsts = np.flatnonzero(np.diff(minutes[order], prepend=-1))
    totals = np.add.reduceat(posts[order], firsts)
    return Census(minutes[order[firsts]][totals > 0], totals[totals > 0])

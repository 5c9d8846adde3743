"""Splits a recording into spells of activity, so that quiet hours and other events do not dilute any statistic."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastsum.kernels.arrays import Bools, Floats, Ints
from fastsum.store.census import Census

QUIET_MINUTES = 30  # this long without a busy minute ends a stretch
BUSY_SHARE = 0.05  # of the highest level within reach
REACH_MINUTES = 4 * 60
LEVEL_MINUTES = 15  # a level is the median of so many, which a short flood cannot move
CONTRAST = 3  # a stretch's level over that of the half hour on either side
FEWEST_POSTS = 60
GAP_LEVEL = 10  # posts a minute, above which a minute with none is no accident


class Period(NamedTuple):
    """Minutes since 1970, from `first` up to `end`."""

    first: int
    end: int


def find_stretches(census: Census) -> list[Period]:
    """In order of time. A recording with nothing but strays has one, its fullest."""
    if not len(census.minutes):
        return []
    firsts, lasts = find_chains(census.minutes)
    posts = np.add.reduceat(census.posts, firsts)
    spans = [
        Period(census.minutes.item(firsts[i]), census.minutes.item(lasts[i]) + 1)
        for i in np.flatnonzero(posts >= min(FEWEST_POSTS, posts.max()))
    ]
    stretches = []
    for first, end in spans:
        if posts.max() >= FEWEST_POSTS:
            volume = census.dense(first, end)
            stretches += [Period(first + a, first + b) for a, b in _split(volume, _levels(volume), 0, len(volume))]
    return sorted(stretches) or [max(spans, key=lambda span: census.dense(*span).sum())]


def find_chains(minutes: Ints) -> tuple[Ints, Ints]:
    """Where each group of minutes without a long quiet begins and ends."""
    breaks = np.flatnonzero(np.diff(minutes) > QUIET_MINUTES)
    return np.append(0, breaks + 1), np.append(breaks, len(minutes) - 1)


def _around(values: Ints | Floats, reach: int, mode: str = "symmetric") -> Floats:
    return sliding_window_view(np.pad(values, reach, mode), 2 * reach + 1)  # type: ignore[call-overload]


def _levels(volume: Ints) -> Floats:
    return np.sort(_around(volume, LEVEL_MINUTES // 2), axis=1)[:, LEVEL_MINUTES // 2]


def _split(volume: Ints, levels: Floats, first: int, end: int) -> Iterator[tuple[int, int]]:
    highest = _around(levels[first:end], min(REACH_MINUTES, end - first), "edge").max(axis=1)
    busy = first + np.flatnonzero(volume[first:end] >= np.maximum(BUSY_SHARE * highest, 1))
    if not len(busy):
        return
    done = first
    for start, stop in zip(*(busy[edge].tolist() for edge in find_chains(busy)), strict=True):
        sides = volume[max(start - QUIET_MINUTES, 0) : start], volume[stop + 1 : stop + 1 + QUIET_MINUTES]
        background = max(np.sort(side)[len(side) // 2] if len(side) else 0 for side in sides)
        level = levels[start : stop + 1].max()
        if level >= max(CONTRAST * background, 1) and volume[start : stop + 1].sum() >= FEWEST_POSTS:
            # A small event may hide in the shadow of a large one.
            if start - done > 2 * QUIET_MINUTES:
                yield from _split(volume, levels, done, start - QUIET_MINUTES)
            yield start, stop + 1
            done = stop + 1 + QUIET_MINUTES
    if done > first and end - done > QUIET_MINUTES:
        yield from _split(volume, levels, done, end)


def find_gaps(volume: Ints) -> Bools:
    """The minutes that were not recorded in full: improbably empty ones, and those beside them."""
    if not (held := np.flatnonzero(volume)).size:
        return np.zeros(len(volume), bool)
    before = held[np.maximum(np.searchsorted(held, np.arange(len(volume))) - 2, 0)]
    empty = (volume == 0) & (volume[before] >= GAP_LEVEL)
    return np.convolve(empty, np.ones(3), "full")[1:-1] > 0

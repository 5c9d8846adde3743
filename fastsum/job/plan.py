"""Cuts a recording into slices of time, from its posts per minute alone, so that no cut depends on how it was read."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fastsum.clock import MINUTE
from fastsum.job.method import Method
from fastsum.kernels.arrays import Int64s
from fastsum.methods import Margins
from fastsum.moments.papers.spikes import LONGEST_SIDE
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import DAY, Period, busy_period, period_of, stretches_by_episode
from fastsum.store import Store
from fastsum.store.census import Census

# A slice's memory is bounded by its posts, without the margins:
SLICE_POSTS = 100_000  # in its sample; twice as many for a method that tokenizes only its moments
UNSAMPLED = 16  # times as many in all, which are only counted

# For a detector that counts in minutes:
SLICE_MINUTES = 30 * DAY  # so that its arrays stay small in a recording that spans years
MARGIN_BEFORE = 24  # minutes, in which a ranker finds what is usual
MARGIN_AFTER = LONGEST_SIDE + 1
VOLUME_REACH = DAY  # of a longer stretch, thresholds come from this far either side of the slice


def plan_slices(store: Store, method: Method) -> list[Slice]:
    slices: list[Slice] = []
    volume, number = store.volume(), 0
    for stretches in stretches_by_episode(volume):
        episode = volume.within(stretches[0].first, stretches[-1].end)
        sampled = np.append(0, np.cumsum(method.sampling.sizes(episode)))
        for stretch in stretches:
            busy = stretch if method.margins else busy_period(episode.within(*stretch))
            for core in _cores(episode, stretch, method):
                reach = (
                    _in_posts(core, episode, sampled, method.margins) if method.margins else _in_minutes(core, stretch)
                )
                minutes = np.clip((core.first - VOLUME_REACH, core.end + VOLUME_REACH), *busy).tolist()
                times = core.first * MINUTE, core.end * MINUTE
                start, end = min(reach.first, core.first) * MINUTE, reach.end * MINUTE
                place = {"core": times, "stretch": number, "stretch_minutes": stretch}
                slices.append(method.slice(store, minutes[0], minutes[1], start, end, **place))
            number += 1
    return slices


def _cores(episode: Census, stretch: Period, method: Method) -> Iterator[Period]:
    """Parts of the stretch with about equal work."""
    census = episode.within(*stretch)
    load = np.cumsum(np.maximum(method.sampling.sizes(census), census.posts // UNSAMPLED))
    parts = max(-(-load[-1] // (SLICE_POSTS if method.all_posts else 2 * SLICE_POSTS)), 1)
    cuts = {0, *load.searchsorted(load[-1] * np.arange(1, parts) // parts).tolist()}
    if not method.margins:
        cuts.update(1 + np.flatnonzero(np.diff((census.minutes - stretch.first) // SLICE_MINUTES)))
    for first, end in pairwise([*sorted(cuts), len(load)]):
        core = period_of(census.take(slice(first, end)))
        # A moment may be timed in the empty minutes just before its first post.
        earlier = episode.minutes[: episode.minutes.searchsorted(core.first)]
        yield core._replace(first=max(earlier.item(-1) + 1, core.first - DAY)) if len(earlier) else core


def _in_posts(core: Period, episode: Census, sampled: Int64s, margins: Margins) -> Period:
    """`sampled` is the number of sampled posts before each minute of the episode, and after the last."""
    before, through = sampled[episode.minutes.searchsorted(core)]
    first = max(sampled.searchsorted(before - margins.before, "right").item() - 1, 0)
    end = sampled.searchsorted(through + margins.after).item()
    return Period(episode.minutes.item(first), int(episode.minutes[:end][-1:].max(initial=core.end - 1)) + 1)


def _in_minutes(core: Period, stretch: Period) -> Period:
    return Period(max(core.first - MARGIN_BEFORE, stretch.first), min(core.end + MARGIN_AFTER, stretch.end))

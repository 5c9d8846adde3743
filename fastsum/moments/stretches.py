"""Splits a recording in time, so that quiet hours and other events do not dilute any statistic.

Hard silences cut it into episodes, which know nothing of each other. An episode is cut into stretches: each sharply
bounded event, and the steady activity beside it. Only a few strays, far from everything else, are in none.
"""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fastsum.kernels.arrays import Bools, Int64s
from fastsum.store.census import Census

QUIET_MINUTES = 30  # no shorter silence ends anything
PACE_POSTS = 500  # the pace before a silence is that of so many posts
DUE_POSTS = 2000  # at that pace, in a hard silence; a collector's hiccup misses fewer
FEWEST_POSTS = 60  # fewer make no stretch of their own
FRINGE_SHARE = 0.01  # of the posts at either end, among which strays are looked for

# Events are looked for in units of time: a minute, or as long as a typical few posts take.
UNIT_POSTS = 5
LEVEL_UNITS = 15  # a level is the median of so many, which a short flood cannot move
LEVELS_AT_ONCE = 10_000  # which bounds their memory
BUSY_SHARE = 0.05  # of the highest level within reach
REACH_UNITS = 240
LULL_UNITS = 30  # this long without a busy unit may end an event
EVENT_POSTS = 1000  # a smaller surge is a moment of its stretch
EVENT_PARTS = 8  # an event's usual pace is that of the median of so many equal parts
CONTRAST = 10  # of that pace, over the pace in each of the two such parts before it, and after
NEARLY_ALL = 0.97  # a surge with this share of the posts is an event, however slowly it begins and ends
NEAR_POSTS = 200  # up to so many, within one such part of an event, are its early and late comers
DAY = 24 * 60
GAP_LEVEL = 10  # posts a minute, above which a minute with none is no accident


class Period(NamedTuple):
    """Minutes since 1970, from `first` up to `end`."""

    first: int
    end: int


def period_of(census: Census) -> Period:
    return Period(census.minutes.item(0), census.minutes.item(-1) + 1)


def find_episodes(census: Census) -> list[Census]:
    """The parts between hard silences. Whether a silence is hard depends only on its length and on its own episode."""
    minutes, total = census.minutes, np.cumsum(census.posts)
    lasts = np.flatnonzero(np.diff(minutes) > QUIET_MINUTES)
    taken = minutes[lasts] + 1 - minutes[total.searchsorted(total[lasts] - PACE_POSTS, "right")]
    edges, before = [0], 0
    for last in lasts[(minutes[lasts + 1] - minutes[lasts] - 1) * PACE_POSTS >= DUE_POSTS * taken].tolist():
        if total[last] - before >= PACE_POSTS:
            edges.append(last + 1)
            before = total[last]
    return [census.take(slice(first, end)) for first, end in pairwise([*edges, len(minutes)]) if first < end]


def stretches_by_episode(census: Census) -> list[list[Period]]:
    """In order of time, for each episode that has any. A recording with nothing but strays is one stretch."""
    episodes = [stretches for episode in find_episodes(census) if (stretches := _split(episode))]
    return episodes or ([[_without_fringes(census)]] if len(census.minutes) else [])


def find_stretches(census: Census) -> list[Period]:
    return [stretch for stretches in stretches_by_episode(census) for stretch in stretches]


def busy_period(stretch: Census) -> Period:
    """An event without its early and late comers, whose thin minutes would lower a threshold; or else all of it."""
    return events[0] if len(events := _find_events(stretch)) == 1 else period_of(stretch)


def find_chains(minutes: Int64s, quiet: int = QUIET_MINUTES) -> tuple[Int64s, Int64s]:
    """Where each group of minutes without a long quiet begins and ends."""
    breaks = np.flatnonzero(np.diff(minutes) > quiet)
    return np.append(0, breaks + 1), np.append(breaks, len(minutes) - 1)


def _split(census: Census) -> list[Period]:
    if census.posts.sum() < FEWEST_POSTS:
        return []
    whole = period_of(census)
    if (events := _find_events(census) or [_without_fringes(census)]) == [whole]:
        return events
    stretches = []
    for before, after in pairwise([Period(whole.first, whole.first), *events, Period(whole.end, whole.end)]):
        # What lies between two events is a stretch, or several, unless it is only their own early and late comers.
        between = census.within(before.end, after.first)
        late = between.within(before.end, before.end + (before.end - before.first) // EVENT_PARTS)
        rest = between.take(slice(len(late.minutes), None))
        early = rest.within(after.first - (after.end - after.first) // EVENT_PARTS, after.first)
        near = late.posts.sum() + early.posts.sum()
        if near > NEAR_POSTS or between.posts.sum() - near >= FEWEST_POSTS:
            stretches += [*_split(between), after]
            continue
        if len(late.minutes):
            stretches[-1] = stretches[-1]._replace(end=period_of(late).end)
        stretches.append(after._replace(first=period_of(early).first) if len(early.minutes) else after)
    return stretches[:-1]


def _without_fringes(census: Census) -> Period:
    """Without what lies beyond a silence that is longer than nearly all the posts together take."""
    minutes, total = census.minutes, np.cumsum(census.posts)
    fringe = max(FRINGE_SHARE * total[-1], 1)
    first, last = sorted(total[:-1].searchsorted((fringe + 1, total[-1] - fringe)).tolist())
    far = np.flatnonzero(np.diff(minutes) > max(minutes[last] - minutes[first], QUIET_MINUTES))
    first, last = far[far < first].max(initial=-1) + 1, far[far >= last].min(initial=len(minutes) - 1)
    return period_of(census.take(slice(first, last + 1)))


def _find_events(census: Census) -> list[Period]:
    if census.posts.sum() < EVENT_POSTS:
        return []
    # A run asks about each match several times: for the head start, the plan and the summary.
    find = _events_in if len(census.minutes) <= DAY else _events_in.__wrapped__
    return list(find(census.minutes.tobytes(), census.posts.tobytes()))


@lru_cache(1024)
def _events_in(packed_minutes: bytes, packed_posts: bytes) -> list[Period]:
    minutes, posts = np.frombuffer(packed_minutes, np.int64), np.frombuffer(packed_posts, np.int64)
    total = np.append(0, np.cumsum(posts))
    units = (minutes - minutes[0]) // _unit(minutes, total)
    units = np.append(0, np.cumsum(np.minimum(np.diff(units), LULL_UNITS + 1)))  # so a long silence takes no room
    volume = np.bincount(units, posts)
    windows = sliding_window_view(np.pad(volume, LEVEL_UNITS // 2, "symmetric"), LEVEL_UNITS)
    parts = np.array_split(windows, len(windows) // LEVELS_AT_ONCE + 1)
    highest = _highest_within(
        np.concatenate([np.sort(part)[:, LEVEL_UNITS // 2].copy() for part in parts]), REACH_UNITS
    )
    busy = np.flatnonzero(volume[units] >= BUSY_SHARE * highest[units])
    firsts, lasts = (busy[edge] for edge in find_chains(units[busy], LULL_UNITS))
    large = (total[lasts + 1] - total[firsts] >= EVENT_POSTS) & (units[lasts] - units[firsts] >= LEVEL_UNITS)
    found = map(Period, minutes[firsts[large]].tolist(), (minutes[lasts[large]] + 1).tolist())
    return [event for event in found if _stands_out(event, minutes, total)]


def _highest_within(levels: NDArray[Any], reach: int) -> NDArray[Any]:
    """For each, the highest of those so far either side of it. The span that is covered doubles with each pass."""
    highest, span = np.concatenate([np.zeros(reach), levels, np.zeros(reach)]), 1
    while step := min(span, 2 * reach + 1 - span):
        highest, span = np.maximum(highest[:-step], highest[step:]), span + step
    return highest


def _unit(minutes: Int64s, total: Int64s) -> int:
    """`total` is the number of posts before each of the minutes, and after the last."""
    marks = minutes[total.searchsorted(np.linspace(0, total[-1] - 1, 101), "right") - 1]
    return max(round(np.sort(np.diff(marks))[50] * 100 * UNIT_POSTS / total[-1]), 1)


def _stands_out(event: Period, minutes: Int64s, total: Int64s) -> bool:
    """A story fades, and a daytime comes back the next day. An event does neither."""
    length = event.end - event.first
    # Rounded up: to search for a fraction, numpy would first convert all the minutes.
    edges = event.first - (np.arange(-2, EVENT_PARTS + 3) * -length // EVENT_PARTS)
    parts = np.diff(total[minutes.searchsorted(edges)])
    other_days = np.diff(total[minutes.searchsorted(np.add.outer((-DAY, DAY), event))])
    is_daytime = DAY / 3 < length < DAY and CONTRAST * other_days.max() > parts[2:-2].sum()
    if parts[2:-2].sum() >= NEARLY_ALL * total[-1]:
        return True
    return not is_daytime and np.sort(parts[2:-2])[EVENT_PARTS // 2 - 1] >= CONTRAST * max(*parts[:2], *parts[-2:], 1)


def find_gaps(volume: Int64s) -> Bools:
    """The minutes that were not recorded in full: improbably empty ones, and those beside them."""
    if not (held := np.flatnonzero(volume)).size:
        return np.zeros(len(volume), bool)
    before = held[np.maximum(np.searchsorted(held, np.arange(len(volume))) - 2, 0)]
    empty = (volume == 0) & (volume[before] >= GAP_LEVEL)
    return np.convolve(empty, np.ones(3), "full")[1:-1] > 0

"""Samples crowded minutes by a hash of each post, so that a sample does not depend on how the posts were read."""

from typing import NamedTuple

import numpy as np

from fastsum.clock import HOUR, MINUTE
from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.kernels.vector import scramble
from fastsum.store.census import Census
from fastsum.store.flags import REPOST
from fastsum.store.runs import Numbers, Selection

DRAWS = 1 << 30
NEVER = 2**62  # later than any time
ALWAYS = np.array([-NEVER, NEVER])


class Chances(NamedTuple):
    """Each minute's chance, in DRAWS, that a post is taken. In a minute that is not listed, all are."""

    minutes: Int64s  # ascending, and ending with NEVER
    draws: Int64s  # for each minute, and lastly for any other: a pair for people's own posts and reposts
    skipped_flags: int

    def weights(self, time: Int64s) -> Float64s:
        """How many posts someone's own one stands for, if it was taken at each of these times, which ascend."""
        weights = DRAWS / self.draws[:, 0]
        edges = time.searchsorted((self.minutes[:-1, None] + (0, 1)).ravel() * MINUTE)
        spans = np.stack([np.full_like(weights, weights[-1]), weights], 1).ravel()[:-1]  # before a listed minute, in it
        return spans.repeat(np.diff(edges, prepend=0, append=len(time)))


class Sampling(NamedTuple):
    """Which posts a method reads."""

    rate: int  # posts a minute
    repost_rate: int | None = None  # reposts a minute besides; without it they count towards `rate`
    skipped_flags: int = 0  # a post with any of these is never read

    def sizes(self, census: Census) -> Int64s:
        """About how many posts are taken from each minute."""
        if self.repost_rate is None:
            return np.minimum(census.posts, self.rate)
        return np.minimum(census.posts - census.reposts, self.rate) + np.minimum(census.reposts, self.repost_rate)

    def chances(self, census: Census) -> Chances:
        minutes, posts, reposts = census
        together = self.repost_rate is None
        crowds = np.ones((len(minutes) + 1, 2), np.int64)
        crowds[:-1, 0], crowds[:-1, 1] = (posts, posts) if together else (posts - reposts, reposts)
        rates = np.array([self.rate, self.rate if together else self.repost_rate])
        draws = np.minimum(rates * DRAWS // np.maximum(crowds, 1), DRAWS)
        return Chances(np.append(minutes, NEVER), draws, self.skipped_flags)


@kernel
def _sample(numbers: Numbers, rows: Int64s, chances: Chances, edges: Int64s, kept: Int64s) -> int:
    count = place = listed = passed = 0
    next_minute = -NEVER
    for row in rows:  # in order of minute
        time, flags = numbers.time[unsigned(row)], numbers.flags[unsigned(row)]
        if time >= next_minute:
            minute = time // MINUTE
            while chances.minutes[place] < minute:
                place += 1
            listed = place if chances.minutes[place] == minute else len(chances.minutes) - 1
            next_minute = (minute + 1) * MINUTE
        while passed < len(edges) and time >= edges[unsigned(passed)]:
            passed += 1
        while passed and time < edges[unsigned(passed - 1)]:
            passed -= 1
        # With the time in the hash, a shout that many repeat is not all in or all out.
        draw = scramble(numbers.fingerprint[unsigned(row)], time % HOUR) & DRAWS - 1
        taken = draw < chances.draws[unsigned(listed), unsigned(flags & REPOST != 0)]
        kept[unsigned(count)] = row
        count += taken & (flags & chances.skipped_flags == 0) & (passed & 1)
    return count


def sample(selection: Selection, chances: Chances, edges: Int64s = ALWAYS) -> Selection:
    """`edges` are the start and end of each span of time that is wanted, in order."""
    kept = np.empty_like(selection.rows)
    return selection._replace(rows=kept[: _sample(selection.numbers, selection.rows, chances, edges, kept)])

"""Samples crowded minutes by a hash of each post, so that a sample does not depend on how the posts were read."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastsum.clock import HOUR, MINUTE
from fastsum.kernels.arrays import Float64s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.kernels.vector import scramble
from fastsum.store.runs import Numbers, Selection

SAMPLE_BITS = 24
NEVER = 2**62  # later than any time
ALL = 2**38  # a rate that no minute reaches


class Rates(NamedTuple):
    """From `edges[i]` up to `edges[i + 1]`, about `posts[i]` a minute are wanted. A lower rate takes a subset."""

    edges: Int64s
    posts: Int64s


def rates_of(start: int, end: int, rate: int, spans: Iterable[tuple[int, int]] = (), within_spans: int = 0) -> Rates:
    """One rate from `start` to `end`, and another in those parts of it that some spans of time cover."""
    starts, ends = np.sort(np.ceil(np.array([*spans], float)).reshape(-1, 2).clip(start, end).astype(np.int64).T)
    edges = np.sort(np.concatenate([[start, end], starts, ends]))
    covered = starts.searchsorted(edges[:-1], "right") > ends.searchsorted(edges[:-1], "right")
    posts = np.where(covered, within_spans, rate)
    return Rates(np.concatenate([[-NEVER], edges, [NEVER]]), np.concatenate([[0], posts, [0]]))


class Crowds(NamedTuple):
    """The posts that each minute's sample is drawn from."""

    minutes: Int64s  # ascending, and ending with NEVER
    posts: Int64s

    def weights(self, time: Int64s, rates: Rates) -> Float64s:
        """How many posts one that was sampled at each of these times stands for."""
        places = self.minutes.searchsorted(time // MINUTE)
        crowds = self.posts[places] * (self.minutes[places] == time // MINUTE)
        return np.maximum(crowds / np.maximum(rates.posts[rates.edges.searchsorted(time, "right") - 1], 1), 1)


@kernel
def _sample(numbers: Numbers, rows: Int64s, crowds: Crowds, rates: Rates, skipped: int, kept: Int64s) -> int:
    count = place = span = crowd = 0
    next_minute = -NEVER
    for row in rows:  # in order of minute
        time = numbers.time[unsigned(row)]
        if time >= next_minute:
            minute = time // MINUTE
            while crowds.minutes[place] < minute:
                place += 1
            crowd, next_minute = crowds.posts[place] * (crowds.minutes[place] == minute), (minute + 1) * MINUTE
        while time >= rates.edges[unsigned(span + 1)]:
            span += 1
        while time < rates.edges[unsigned(span)]:
            span -= 1
        # With the time in the hash, a shout that many repeat is not all in or all out.
        draw = scramble(numbers.fingerprint[unsigned(row)], time % HOUR) & (1 << SAMPLE_BITS) - 1
        kept[unsigned(count)] = row
        count += (numbers.flags[unsigned(row)] & skipped == 0) & (draw * crowd < rates.posts[span] << SAMPLE_BITS)
    return count


def sample(selection: Selection, crowds: Crowds, rates: Rates, skipped: int) -> Selection:
    """Posts with a flag in `skipped` are left out."""
    kept = np.empty_like(selection.rows)
    return selection._replace(rows=kept[: _sample(selection.numbers, selection.rows, crowds, rates, skipped, kept)])

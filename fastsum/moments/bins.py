"""The short bins of time that the default detector counts in, and which of them were recorded."""

from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE, SECOND
from fastsum.kernels.arrays import Ints

FINE = 5 * SECOND
COARSE_PROOF, COARSE_SHARE = 8, 0.9  # so many times, nearly all on whole minutes, are no accident
SHORTEST_GAP = 20 * SECOND
GAP_POSTS = 20  # a silence in which so many posts were due is a gap in the recording
GAP_RATE_SPAN = MINUTE


class Bins(NamedTuple):
    start: int
    width: int
    size: int

    def of(self, time: Ints) -> Ints:
        return (time - self.start) // self.width

    def spanning(self, duration: int) -> int:
        return -(-duration // self.width)

    def time(self, index: int) -> int:
        return self.start + int(index) * self.width


def choose_bins(time: Ints, start: int, end: int) -> Bins:
    """Five seconds wide, or a minute where the times have no seconds."""
    some = time[:: len(time) // 500 + 1]
    width = MINUTE if len(some) >= COARSE_PROOF and np.mean(some % MINUTE == 0) > COARSE_SHARE else FINE
    return Bins(start // MINUTE * MINUTE, width, (end - start // MINUTE * MINUTE) // width)


def recorded_since(bins: Bins, places: Ints) -> Ints:
    """For each bin, where the recording that it is part of began or resumed. `places` are the bins of all posts."""
    counts = np.bincount(places, minlength=bins.size)
    held = np.flatnonzero(counts)
    total = np.append(0, np.cumsum(counts))
    span = bins.spanning(GAP_RATE_SPAN)
    rate = (total[held + 1] - total[np.maximum(held + 1 - span, 0)]) / span
    silence = np.diff(held) - 1
    after_gap = (silence >= bins.spanning(SHORTEST_GAP)) & (silence * rate[:-1] >= GAP_POSTS)
    resumes = np.concatenate([held[:1], held[1:][after_gap]])
    since = np.zeros(bins.size, np.int64)
    since[resumes] = resumes
    return np.maximum.accumulate(since)

"""Cuts a recording into slices of time, from its posts per minute alone, so that no cut depends on how it was read."""

from itertools import pairwise

import numpy as np

from fastsum.clock import MINUTE
from fastsum.job.method import Method
from fastsum.moments.papers.spikes import LONGEST_SIDE
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import find_stretches
from fastsum.store import Store

SLICE_POSTS = 200_000  # after sampling, without the margins
SLICE_MINUTES = 12 * 60
MARGIN_BEFORE = 24  # minutes: the default detector's past, the memory for copies in it, and an echo
MARGIN_AFTER = LONGEST_SIDE + 1
VOLUME_REACH = 24 * 60  # of a longer stretch, thresholds come from this far either side of the slice


def plan_slices(store: Store, method: Method) -> list[Slice]:
    slices, volume = [], store.volume()
    for number, (first, end) in enumerate(find_stretches(volume)):
        counts = volume.dense(first, end)
        load = np.cumsum(np.clip(counts, SLICE_POSTS // SLICE_MINUTES, method.settings.max_rate))
        parts = -(-load[-1] // SLICE_POSTS)
        edges = [0, *np.searchsorted(load, load[-1] * np.arange(1, parts) // parts).tolist(), len(counts)]
        for a, b in pairwise(sorted(set(edges))):
            reach = max(first + a - MARGIN_BEFORE, first) * MINUTE, min(first + b + MARGIN_AFTER, end) * MINUTE
            seen, core = max(a - VOLUME_REACH, 0), ((first + a) * MINUTE, (first + b) * MINUTE)
            slices.append(
                method.slice(store, first + seen, counts[seen : b + VOLUME_REACH], *reach, core=core, stretch=number)
            )
    return slices

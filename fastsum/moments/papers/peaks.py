"""Gillani and others (2017): minutes with more posts than both neighbours and than a threshold."""

from collections.abc import Iterator

import numpy as np

from fastsum.moments.papers.spikes import LIVE_WINDOW, LONGEST_SIDE
from fastsum.moments.papers.thresholds import thresholds
from fastsum.moments.slices import Event, Slice
from fastsum.moments.stretches import find_gaps
from fastsum.settings import Settings


def detect(part: Slice, settings: Settings) -> Iterator[Event]:
    volume = np.where(find_gaps(part.volume), np.nan, part.volume)
    window = settings.threshold_window or (LIVE_WINDOW if part.live else None)
    limits = thresholds(volume, settings.threshold or "mean-sd", settings.threshold_factor, window)
    changes = np.flatnonzero(np.diff(volume, prepend=np.nan) != 0)  # a flat top is one step
    heights = volume[changes]
    tops = 1 + np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] > heights[2:]))
    for peak, after in zip(changes[tops].tolist(), changes[tops + 1].tolist(), strict=True):
        if volume[peak] > limits[peak]:
            end = min(after + 1, peak + LONGEST_SIDE)
            strength = float(volume[peak] / max(limits[peak], 1))
            yield Event(part.minute(peak), part.minute(peak - 1), part.minute(end), strength, part.minute(after + 2))

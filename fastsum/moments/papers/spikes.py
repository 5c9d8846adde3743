"""Nichols, Mahmud and Drews (2012): spikes in volume, and within each the window of best signal to noise."""

from collections.abc import Iterator

import numpy as np

from fastsum.kernels.arrays import Bools, Float64s, Int64s
from fastsum.kernels.jit import kernel
from fastsum.moments.papers.thresholds import thresholds
from fastsum.moments.slices import Event, Slice
from fastsum.moments.stretches import find_gaps
from fastsum.settings import Settings

LIVE_WINDOW = 30  # minutes of the past that set the threshold in a live run
LIVE_FALL = 1  # minutes after its peak at which a live spike ends; one more shows whether a gap follows
LONGEST_SIDE = 15  # minutes that a spike may rise or fall; no more than a slice's margin


@kernel
def find_slopes(volume: Int64s, gaps: Bools, slopes: Float64s) -> None:
    """The change into each minute from the one before; NaN where either was not recorded in full."""
    for minute in range(len(volume)):
        known = minute > 0 and not gaps[minute] and not gaps[minute - 1]
        slopes[minute] = volume[minute] - volume[minute - 1] if known else np.nan


@kernel
def find_spikes(slopes: Float64s, limits: Float64s, longest_fall: int, spikes: Int64s, strengths: Float64s) -> int:
    """Fill in (start, peak, end) for each rise that has a slope above its limit, and return their number."""
    count = 0
    minute = 1
    while minute < len(slopes):
        start, strength = minute - 1, 0.0
        while minute < len(slopes) and slopes[minute] > 0:
            if slopes[minute] > limits[minute]:
                strength = max(strength, slopes[minute] / max(limits[minute], 1.0))
            minute += 1
        peak = end = minute - 1
        if strength > 0:
            while end + 1 < len(slopes) and slopes[end + 1] <= 0 and end - peak < longest_fall:
                end += 1
            spikes[count, 0], spikes[count, 1], spikes[count, 2] = max(start, peak - LONGEST_SIDE), peak, end
            strengths[count] = strength
            count += 1
        minute += 1
    return count


@kernel
def find_window(
    volume: Int64s, start: int, peak: int, end: int, least_snr: float, least_share: float
) -> tuple[int, int]:
    """The first and last minute of the fullest window that passes both limits, else of the clearest full enough."""
    noise = min(volume[start], volume[end])
    signal = 0
    for minute in range(start, end + 1):
        signal += volume[minute] - noise
    best, best_passes, best_value = (start, end), False, -1.0
    for reach in range(1, max(peak - start, end - peak) + 1):
        for shape in range(3):
            first = peak if shape == 0 else max(peak - reach, start)
            last = peak if shape == 1 else min(peak + reach, end)
            posts = 0
            for minute in range(first, last + 1):
                posts += volume[minute]
            own = posts - noise * (last + 1 - first)
            if own > least_share * signal:
                passes = own > least_snr * posts
                value = posts if passes else own / posts
                if (passes and not best_passes) or (passes == best_passes and value > best_value):
                    best, best_passes, best_value = (first, last), passes, value
    return best


def detect(part: Slice, settings: Settings) -> Iterator[Event]:
    volume = part.volume
    slopes = np.empty(len(volume))
    find_slopes(volume, find_gaps(volume), slopes)
    window = settings.threshold_window or (LIVE_WINDOW if part.live else None)
    limits = thresholds(np.abs(slopes), settings.threshold or "3-median", settings.threshold_factor, window)
    spikes, strengths = np.empty((len(volume), 3), np.int64), np.empty(len(volume))
    count = find_spikes(slopes, limits, LIVE_FALL if part.live else LONGEST_SIDE, spikes, strengths)
    for (start, peak, end), strength in zip(spikes[:count].tolist(), strengths.tolist(), strict=False):
        first, last = find_window(volume, start, peak, end, settings.snr, settings.signal_share)
        sure = part.minute(peak + LIVE_FALL + 2)
        yield Event(part.minute(peak), part.minute(first), part.minute(last + 1), strength, sure)

"""The papers' detectors against naive twins, and the split into stretches."""

import statistics
from itertools import pairwise

import numpy as np
import pytest

from fastsum.clock import MINUTE
from fastsum.moments.papers import peaks, spikes
from fastsum.moments.papers.thresholds import thresholds
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import find_gaps
from fastsum.settings import Settings


def detect(module, volume, **options):
    part = Slice(0, len(volume), 0, len(volume) * MINUTE, None, None, None)
    part.volume = np.array(volume)
    events = module.detect(part, Settings(**options))
    return [(event.start // MINUTE, event.time // MINUTE, event.end // MINUTE - 1) for event in events]


def naive_spikes(volume):
    slopes = [b - a for a, b in pairwise(volume)]
    limit = 3 * statistics.median(map(abs, slopes))
    found = set()
    for start in (place for place, slope in enumerate(slopes) if slope > limit):
        peak = start + 1
        while start and volume[start - 1] < volume[start]:
            start -= 1
        while peak + 1 < len(volume) and volume[peak + 1] > volume[peak]:
            peak += 1
        end = peak
        while end + 1 < len(volume) and volume[end + 1] <= volume[end]:
            end += 1
        found.add((start, peak, end))
    return sorted(found)


def naive_window(volume, start, peak, end):
    noise = min(volume[start], volume[end])
    options = []
    for d in range(1, max(peak - start, end - peak) + 1):
        for first, last in (peak, peak + d), (peak - d, peak), (peak - d, peak + d):
            inside = volume[max(first, start) : min(last, end) + 1]
            signal = sum(inside) - noise * len(inside)
            if signal > 0.6 * sum(v - noise for v in volume[start : end + 1]):
                options.append((signal / sum(inside), sum(inside), (max(first, start), peak, min(last, end))))
    clear = [option for option in options if option[0] > 0.7]
    return (max(clear, key=lambda o: o[1]) if clear else max(options, key=lambda o: o[0]))[2]


def test_spikes_agree_with_naive_twins(random):
    volume = (
        (
            random.poisson(100, 400)
            + np.convolve(random.exponential(500, 400) * (random.random(400) < 0.08), [0.4, 1, 0.5, 0.2], "same")
        )
        .astype(int)
        .tolist()
    )
    expected = [naive_window(volume, *spike) for spike in naive_spikes(volume)]
    assert len(expected) > 10
    assert detect(spikes, volume) == expected


def test_worked_window():
    # Noise is 10 a minute and signal 0, 30, 90, 20, 0. Minutes 1-3 have all of it, at SNR 140/170; 0-4 has 140/190.
    assert spikes.find_window(np.array([10, 40, 100, 30, 10]), 0, 2, 4, 0.7, 0.6) == (0, 4)
    assert spikes.find_window(np.array([10, 40, 100, 30, 10]), 0, 2, 4, 0.8, 0.6) == (1, 3)
    assert spikes.find_window(np.array([10, 40, 100, 30, 10]), 0, 2, 4, 0.99, 0.6) == (1, 2)


@pytest.mark.parametrize(("rule", "limit"), [("3-median", 13.5), ("median-2sd", 8.5), ("mean-sd", 7)])
def test_worked_thresholds(rule, limit):
    # Median 4.5, mean 5, standard deviation 2.
    assert thresholds(np.array([2, 4, 4, 4, np.nan, 5, 5, 7, 9]), rule, None, None)[0] == pytest.approx(limit)


def test_a_moving_threshold_uses_only_its_window(random):
    values = 1 + random.random(60)
    naive = [3 * statistics.median(values[max(n - 9, 0) : n + 1]) for n in range(4, 60)]
    assert thresholds(values, "3-median", None, 10)[4:] == pytest.approx(naive)


def test_peaks_top_their_neighbours_and_a_flat_top_is_one():
    volume = [5, 5, 6, 5, 5, 30, 5, 5, 5, 28, 28, 28, 5, 5, 5, 5, 5, 40]
    assert [peak for _, peak, _ in detect(peaks, volume)] == [5, 9]


@pytest.mark.parametrize("module", [spikes, peaks])
def test_a_gap_is_no_moment(module):
    volume = [100, 101] * 10 + [40, 0, 0, 0, 300] + [100, 101] * 10
    assert np.flatnonzero(find_gaps(np.array(volume))).tolist() == [20, 21, 22, 23, 24]
    assert detect(module, volume) == []

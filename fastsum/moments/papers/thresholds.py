"""The papers' three thresholds, over a whole stretch or a moving window."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastsum.kernels.arrays import Float64s

FEWEST_VALUES = 5  # in a moving window, before it gives a threshold


def _statistic(values: Float64s, rule: str, factor: float | None) -> Float64s:
    """Along the last axis, leaving out NaNs. numpy's nan-functions would do, at twenty times the cost."""
    count = np.maximum((~np.isnan(values)).sum(-1, keepdims=True), 1)
    middle = np.concatenate([(count - 1) // 2, count // 2], -1)
    median = np.take_along_axis(np.sort(values, -1), middle, -1).mean(-1)
    mean = np.nansum(values, -1, keepdims=True) / count
    deviation = np.sqrt(np.nansum((values - mean) ** 2, -1) / count[..., 0])
    if rule == "3-median":
        limit = (factor or 3) * median
    else:
        limit = median + (factor or 2) * deviation if rule == "median-2sd" else mean[..., 0] + (factor or 1) * deviation
    return np.maximum(limit, 1)  # where most minutes are empty, a single post is still no surge


def thresholds(values: Float64s, rule: str, factor: float | None, window: int | None) -> Float64s:
    """The threshold for each value: from all of them, or from the `window` that ends with it. NaN where unknown."""
    if window is None or not len(values):
        return np.full(len(values), _statistic(values, rule, factor) if len(values) else np.nan)
    window = min(window, len(values))
    recent = sliding_window_view(np.pad(values, (window - 1, 0), constant_values=np.nan), window)
    return np.where((~np.isnan(recent)).sum(1) >= FEWEST_VALUES, _statistic(recent, rule, factor), np.nan)

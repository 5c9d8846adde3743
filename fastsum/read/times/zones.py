"""From wall-clock times to UTC."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

import numpy as np

from fastsum.clock import find_zone
from fastsum.kernels.arrays import Bools, Int64s

AMBIGUOUS_ABBREVIATIONS = frozenset({"ast", "bst", "cst", "gst", "ist", "sst"})
_QUARTER_HOUR = 900_000  # clocks change only at multiples of this


def written_zone(name: str) -> tzinfo | None:
    """As `find_zone`, and also the names that Windows gives, such as "W. Europe Daylight Time"."""
    if " time" not in name.lower():
        return find_zone(name)
    from tzlocal.windows_tz import win_tz

    if name == "Coordinated Universal Time":
        return UTC
    return find_zone(win_tz.get(re.sub("Daylight|Summer", "Standard", name), "unknown"))


def to_utc(wall: Int64s, zone: tzinfo) -> tuple[Int64s, Bools]:
    """Also marks the times that a change of clocks repeats or skips. They get the offset from before the change."""
    if (fixed := zone.utcoffset(None)) is not None:
        return wall - int(fixed.total_seconds()) * 1000, np.zeros(len(wall), np.bool_)
    quarters, which = np.unique(wall // _QUARTER_HOUR, return_inverse=True)
    before, after = np.array([_offsets(zone, quarter) for quarter in quarters.tolist()], np.int64).reshape(-1, 2).T
    return wall - before[which], (before != after)[which]


@lru_cache(maxsize=1 << 17)
def _offsets(zone: tzinfo, quarter: int) -> tuple[int, ...]:
    wall = datetime(1970, 1, 1) + timedelta(milliseconds=quarter * _QUARTER_HOUR)
    offsets = (zone.utcoffset(wall.replace(fold=fold)) or timedelta() for fold in (0, 1))
    return tuple(int(offset.total_seconds()) * 1000 for offset in offsets)

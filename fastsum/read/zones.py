"""Time zones: from a name to an offset, and from wall-clock times to UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np

from fastsum.read.arrays import Integers, Mask

AMBIGUOUS_ABBREVIATIONS = frozenset({"ast", "bst", "cst", "gst", "ist", "sst"})
ABBREVIATIONS = {
    "z": 0, "utc": 0, "gmt": 0, "ut": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3,
    "mez": 1, "mesz": 2, "wat": 1, "sast": 2, "eat": 3, "sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11,
    "nzst": 12, "nzdt": 13, "brt": -3, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip
_QUARTER_HOUR = 900_000  # clocks change only at multiples of this


def find_zone(name: str) -> tzinfo | None:
    """The zone for "Europe/Madrid", "+05:30" or "CEST"."""
    if name.lower() in ABBREVIATIONS:
        return timezone(timedelta(hours=ABBREVIATIONS[name.lower()])) if ABBREVIATIONS[name.lower()] else UTC
    if offset := re.fullmatch(r"(?i:UTC|GMT)?([+-])([01]?\d):?([0-5]\d)?", name):
        return timezone(int(offset[1] + "1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def to_utc(wall: Integers, zone: tzinfo) -> tuple[Integers, Mask]:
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

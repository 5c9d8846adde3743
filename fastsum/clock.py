"""Time inside the package is whole milliseconds since 1970, UTC."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from fastsum.errors import InputError

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
ABBREVIATIONS = {
    "z": 0, "utc": 0, "gmt": 0, "ut": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3,
    "mez": 1, "mesz": 2, "wat": 1, "sast": 2, "eat": 3, "sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11,
    "nzst": 12, "nzdt": 13, "brt": -3, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def to_datetime(time: int) -> datetime:
    return _EPOCH + int(time) * _MILLISECOND


def from_datetime(time: datetime) -> int:
    return (time - _EPOCH) // _MILLISECOND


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


def zone_named(name: str, option: str = "--timezone") -> tzinfo:
    """The same, for a name that the user gave with this option."""
    if zone := find_zone(name):
        return zone
    raise InputError(f"unknown time zone {name!r}: give {option} a name such as Europe/London, or +05:30")

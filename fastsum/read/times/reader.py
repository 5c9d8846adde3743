"""From a column of any type to milliseconds since 1970, UTC."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsum.clock import HOUR
from fastsum.errors import InputError
from fastsum.kernels.arrays import Int64s, is_true, is_valid, take_rows, to_numpy
from fastsum.read.strings import as_string, matches, only_where, without_empty
from fastsum.read.times.spellings import Spelled, by_spelling
from fastsum.read.times.zones import AMBIGUOUS_ABBREVIATIONS, to_utc, written_zone

NO_TIME = 0
_EARLIEST, _LATEST = 631_152_000_000, 7_289_654_400_000  # the starts of 1990 and 2201
_DAY = 24 * HOUR
_SPREADSHEET_EPOCH = -25_569 * _DAY
_TWITTER_EPOCH = 1_288_834_974_657
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_GLANCE_ROWS = 200
_WRAPPING = " \t'\"="
_NUMBER = rf"^[{_WRAPPING}]*\d+([.,]\d*)?([eE]\+?\d\d?)?[{_WRAPPING}]*$"


class AmbiguousDateError(InputError):
    """Nothing so far tells day from month, though a later row may."""


@dataclass
class TimeReader:
    """Reads the times of one input, and remembers what it has learned of them."""

    zone: tzinfo = UTC  # of times that name none
    order: str | None = None
    live: bool = False  # then a date against the order is one bad row
    order_is_inferred: bool = False
    zone_was_needed: bool = False
    at_clock_change: int = 0

    def read(self, column: pa.Array) -> Int64s:
        """NO_TIME where a row has no plausible time."""
        kind = column.type
        if pa.types.is_timestamp(kind):
            ticks, per_second = to_numpy(column, np.int64), _PER_SECOND[kind.unit]
            times = ticks * 1000 if per_second == 1 else ticks if per_second == 1000 else ticks // (per_second // 1000)
            times = times if kind.tz else self._localized(times, self.zone)
        elif pa.types.is_integer(kind):
            times = self._from_numbers(to_numpy(column.cast(pa.int64(), safe=False), np.int64))
        elif pa.types.is_floating(kind):
            times = self._from_numbers(to_numpy(column.cast(pa.float64()), np.float64))
        else:
            return self._from_repeats(column)
        return np.where(is_valid(column), _plausible(times), NO_TIME) if column.null_count else _plausible(times)

    def _from_numbers(self, numbers: NDArray[Any]) -> Int64s:
        """Each plausible year falls in a range of its own for each unit, so the size of a number tells its unit."""
        times = np.zeros(len(numbers), np.int64)
        for per_second in _PER_SECOND.values():
            fits = (numbers >= _EARLIEST // 1000 * per_second) & (numbers < _LATEST // 1000 * per_second)
            times[fits] = np.rint(numbers[fits] * 1000) if per_second == 1 else numbers[fits] // (per_second // 1000)
        days = (numbers > (_EARLIEST - _SPREADSHEET_EPOCH) / _DAY) & (numbers < (_LATEST - _SPREADSHEET_EPOCH) / _DAY)
        if numbers.dtype.kind == "f" and days.any() and not times.any():
            wall = np.rint(numbers[days] * 86_400).astype(np.int64) * 1000 + _SPREADSHEET_EPOCH
            times[days] = self._localized(wall, self.zone)
        return times

    def _from_repeats(self, column: pa.Array) -> Int64s:
        """In a busy stream many rows in a row have one time, which is then parsed once."""
        glance = column[:_GLANCE_ROWS]
        if column.type in (pa.binary(), pa.string()) and 2 * len(glance.unique()) < len(glance):
            firsts = np.flatnonzero(np.append(True, ~is_true(pc.equal(column[1:], column[:-1]))))
            before = self.at_clock_change
            times = self._from_strings(without_empty(take_rows(column, firsts)))
            if self.at_clock_change == before:  # else it has counted times, where the user is told of rows
                return times.repeat(np.diff(firsts, append=len(column)))
            self.at_clock_change = before
        return self._from_strings(without_empty(column))

    def _from_strings(self, column: pa.Array) -> Int64s:
        for kind in (pa.timestamp("us", "UTC"), pa.timestamp("us"), pa.int64()):
            with suppress(pa.ArrowInvalid):
                column[:8].cast(kind)  # a cast that fails on every row is slow
                return self.read(column.cast(kind))
        times = np.zeros(len(column), np.int64)
        groups = list(by_spelling(column))
        self._learn_order([group for group in groups if group.word("first")])
        for group in groups:
            times[group.rows] = self._from_spelling(group)
        if not times.all() and (numeric := matches(column, _NUMBER, among=times == NO_TIME)).any():
            numbers = pc.replace_substring(pc.ascii_trim(only_where(column, numeric), _WRAPPING), ",", ".")
            times = np.where(numeric, self.read(numbers.cast(pa.float64())), times)
        return times

    def _from_spelling(self, group: Spelled) -> Int64s:
        explicit = group.word("first") or not self.order_is_inferred
        wall, real = group.wall_clock(self.order if explicit else None)
        if group.word("zone_hour"):
            offset, believable = group.offset()
            return _plausible(wall - offset) * (real & believable)
        if not (name := group.word("zone")):
            return _plausible(self._localized(wall, self.zone)) * real
        if (zone := written_zone(name)) is None and self.zone is UTC:
            if name.lower() in AMBIGUOUS_ABBREVIATIONS:
                raise InputError(f'"{name}" names several time zones. Add --timezone, such as Asia/Kolkata.')
            return np.full(len(wall), NO_TIME)
        return _plausible(to_utc(_plausible(wall), zone or self.zone)[0]) * real

    def _localized(self, wall: Int64s, zone: tzinfo) -> Int64s:
        self.zone_was_needed = True
        if zone is UTC:
            return wall
        times, at_change = to_utc(_plausible(wall), zone)
        self.at_clock_change += int(at_change.sum())
        return times

    def _learn_order(self, groups: list[Spelled]) -> None:
        if self.order and (self.live or not self.order_is_inferred):
            return
        orders, example = {self.order} - {None}, None
        for group in groups:
            (as_dmy, fits_dmy), (as_mdy, fits_mdy) = group.wall_clock("dmy"), group.wall_clock("mdy")
            orders |= {"dmy"} if (fits_dmy & ~fits_mdy).any() else set()
            orders |= {"mdy"} if (fits_mdy & ~fits_dmy).any() else set()
            if (either := fits_dmy & fits_mdy & (as_dmy != as_mdy)).any():
                example = example or group.characters[either.argmax()].tobytes().decode(errors="replace")
        way_out = "Add --date-order dmy (day first) or --date-order mdy (month first)."
        if len(orders) > 1:
            raise InputError(f"some dates have the day first and others the month, which is ambiguous. {way_out}")
        if orders:
            self.order, self.order_is_inferred = orders.pop(), True
        elif example:
            raise AmbiguousDateError(f'the date "{example}" is ambiguous. {way_out}')


def _plausible(times: Int64s) -> Int64s:
    if times.min(initial=_EARLIEST) >= _EARLIEST and times.max(initial=_EARLIEST) < _LATEST:
        return times
    return times * ((times >= _EARLIEST) & (times < _LATEST))


def tweet_id_times(ids: pa.Array) -> Int64s:
    """Since late 2010, the high bits of a tweet's id have been its time."""
    ids = as_string(ids)
    usable = matches(ids, r"^([1-8]\d{18}|\d{15,18})$")
    numbers = to_numpy(only_where(ids, usable).cast(pa.int64()), np.int64)
    return ((numbers >> 22) + _TWITTER_EPOCH) * usable


def read_offsets(column: pa.Array, unit: int) -> Int64s:
    """Milliseconds into a video, from 1:07:47 or a number of `unit` milliseconds. Negative if there is none."""
    if pa.types.is_timestamp(column.type):
        return to_numpy(column.cast(pa.timestamp("ms", column.type.tz), safe=False), np.int64)
    parts = pc.extract_regex(as_string(column), r"^(?:(?:(?P<h>\d{1,3}):)?(?P<m>\d{1,4}):)?(?P<s>\d{1,9}(?:\.\d+)?)$")
    hours, minutes, seconds = (without_empty(part).cast(pa.float64()) for part in parts.flatten())
    clock = sum(np.where(is_valid(n), to_numpy(n, np.float64), 0) * k for n, k in ((hours, 3600), (minutes, 60)))
    offsets = (clock + np.where(is_valid(seconds), to_numpy(seconds, np.float64), -1)) * unit
    return np.rint(offsets).astype(np.int64)

"""The ways that people write a date and time, and reading them a whole column at once.

Strings that differ only in their digits share a spelling, so a pattern is matched once for each spelling and the
digits are then read from fixed positions. Library parsers take one format at a time, or one Python string at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import Bools, Bytes, Int64s, to_numpy
from fastsum.read.strings import byte_lengths, bytes_of, cut_up

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST = 80
_WRAPPING = r"""[\s'"=]*"""  # as exports add to keep a spreadsheet from changing a value
_MONTH = rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
CLOCK = (
    r"(?:(?P<eastern_half>上午|下午|午前|午後|오전|오후) ?)?(?P<hour>\d\d?)(?:[:.h]|時|时)(?P<minute>\d\d)"
    r"(?:(?:[:.]|分)(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,3})\d*)?)?(?:分|秒)?"
    r"(?:(?:\s|\xc2\xa0|\xe2\x80\xaf)*(?P<half>[ap])\.? ?m\b\.?)?"
)
_ZONE = (
    r"(?:\s*(?:utc|gmt|z)?\s*(?P<sign>[+-]|(?<=\s)(?=(?:\d{3,4}|\d)(?:\.\d)?$))"  # a spreadsheet makes +0530 into 530
    r"(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?(?:\.\d)?(?P<again>[+-]\d\d:\d\d|z)?(?:\s*[(\[].*[)\]]|\s+[a-z]+)?"
    r"|\s*\(?(?P<zone>[a-z]{1,5}|[a-z]+/[a-z_/-]+|[a-z][a-z. ]+ time(?: \(mexico\))?)\)?)?"
)
_THEN_CLOCK = rf"(?:(?:t|_|(?<=[\x80-\xbf])|,?\s+(?:at |- |\xc2\xb7 )?|,){CLOCK}{_ZONE})?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<year>\d{4})(?:年|년) ?(?P<month>\d\d?)(?:月|월) ?(?P<day>\d\d?)(?:日|일)(?: ?\(...\))?",
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",  # no country that writes dots puts the month first
    rf"(?P<first>\d\d?)[-/](?P<middle>\d\d?)[-/]{_YEAR}",
    rf"{_DAY}[-/ ]{_MONTH},?[-/ ]{_YEAR}",
    rf"{_MONTH}[- ]+{_DAY},?[- ]{_YEAR}",
    rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
)
_PATTERNS = (
    *(_WEEKDAY + date + _THEN_CLOCK for date in _DATES),
    rf"{_WEEKDAY}{_MONTH} +{_DAY} {CLOCK}{_ZONE} (?P<year>\d{{4}})",  # Twitter, and Unix's `date`
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)[t _-](?P<hour>\d\d):?(?P<minute>\d\d):?(?P<second>\d\d)?" + _ZONE,
    *(rf"{CLOCK}{_ZONE}(?:,| -| \xc2\xb7)? {date}" for date in _DATES),
)
# Compiling the patterns takes as long as reading a small file, so this turns most other strings away first.
_MAY_BE_DATE = re.compile(
    rf"{_WRAPPING}(?:\d{{4}}(?:年|년)|\d+[-/.] ?\d+[-/.] ?\d|\d{{8}}[t _-]\d|\d+[:.h]\d\d.*[-/. ]\d\d|{_WEEKDAY}"
    rf"(?:\d+[-/.]\d+[-/.]\d|\d+\w?\w?[-/. ]+(?:{'|'.join(MONTHS)})|(?:{'|'.join(MONTHS)})\w*[-. ]+\d))".encode(),
    re.IGNORECASE,
)


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(f"{_WRAPPING}{pattern}{_WRAPPING}".encode(), re.IGNORECASE)


def match_spelling(written: bytes) -> re.Match[bytes] | None:
    if len(written) > _LONGEST or not _MAY_BE_DATE.match(written):
        return None
    return next(filter(None, (_compiled(pattern).fullmatch(written) for pattern in _PATTERNS)), None)


@dataclass(frozen=True)
class Spelled:
    """The rows of a column that share a spelling."""

    rows: Int64s
    match: re.Match[bytes]
    characters: Bytes  # a row of bytes for each

    def word(self, part: str) -> str:
        return (self.match.groupdict().get(part) or b"").decode()

    def number(self, part: str) -> Int64s:
        """Zero where the spelling has no such part."""
        start, end = self.match.span(part) if self.word(part) else (0, 0)
        total = np.zeros(len(self.rows), np.int64)
        for position in range(start, end):
            total *= 10
            total += self.characters[:, position] & 0x0F
        return total

    def wall_clock(self, order: str | None) -> tuple[Int64s, Bools]:
        """Milliseconds as if the zone were UTC, and which rows are real dates."""
        year, month, day = self._date(order)
        hour, minute, second = self.number("hour"), self.number("minute"), self.number("second")
        if half := self.word("half").lower() or self.word("eastern_half"):
            hour = np.where(hour > 12, hour, hour % 12 + 12 * (half in ("p", "下午", "午後", "오후")))
        months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
        first_day, next_month = (start.astype("M8[D]").view(np.int64) for start in (months, months + 1))
        real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= next_month - first_day)
        real &= (hour <= 24) & (minute < 60) & (second <= 60)
        seconds = (first_day + day - 1) * 86400 + hour * 3600 + minute * 60 + second
        return seconds * 1000 + self.number("fraction") * 10 ** (3 - len(self.word("fraction"))), real

    def _date(self, order: str | None) -> tuple[Int64s, Int64s, Int64s]:
        year, month, day = self.number("year"), self.number("month"), self.number("day")
        if name := self.word("name").lower():
            month += MONTHS.index(name) + 1
        elif self.word("first"):
            day, month = self.number("first"), self.number("middle")
        is_year_last = self.match.start("year") > self.match.start("first" if self.word("first") else "day")
        if order == "mdy" and not name and is_year_last:
            day, month = month, day
        if len(self.word("year")) == 2:
            if order == "ymd" and not name:
                year, day = day, year
            year = year + np.where(year < 90, 2000, 1900)
        return year, month, day

    def offset(self) -> tuple[Int64s, Bools]:
        """The written offset in milliseconds, and where it is believable: one written twice has to agree."""
        minutes = self.number("zone_hour") * 60 + self.number("zone_minute")
        agreed = minutes <= 18 * 60
        if again := self.word("again"):
            start, repeat = self.match.start("sign"), self.match.start("again")
            same = self.characters[:, start : start + len(again)] == self.characters[:, repeat : repeat + len(again)]
            agreed &= (minutes == 0) if len(again) == 1 else same.all(axis=1)
        return int(self.word("sign") + "1") * minutes * 60_000, agreed


def by_spelling(column: pa.Array) -> Iterator[Spelled]:
    """Group the rows of a string array, leaving out those that are no date."""
    data, edges = bytes_of(column)
    digit = data - np.uint8(ord("0"))
    spellings = cut_up(data - digit * (digit < 10), edges).dictionary_encode()
    which = to_numpy(spellings.indices, np.int32)
    groups = np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which))[:-1])
    present = byte_lengths(column) > 0
    for spelling, rows in zip(spellings.dictionary.to_pylist(), groups, strict=False):
        if (match := match_spelling(spelling)) and len(rows := rows[present[rows]]):
            windows = np.lib.stride_tricks.sliding_window_view(data, len(spelling))
            yield Spelled(rows, match, windows[edges[rows]])

"""CSV that a spreadsheet opens as it was written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from fastsum.escaping import one_line
from fastsum.render.times import Times
from fastsum.summary import Moment, Summary
from fastsum.summary.tables import Row, rows

HEADER = ",".join([*Row._fields, "zone"]) + "\r\n"
_FORMULA = re.compile(r'[\s"]*[=+\-@＝＋－＠]')
# A long id would be rounded, "2-1" would become a date and "12e3" a number. Only short whole numbers survive.
_CONVERTED = re.compile(r"(?![1-9]\d{0,10}$)\d[\d.,:/eE+-]*$")
# Where the list separator is a semicolon, a cell starts after each one. The wink ;-) is no formula.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?="*(?:[=+@]|-(?!\))))')


def render(summary: Summary, zone: tzinfo) -> str:
    return HEADER + render_rows(summary.moments, Times(zone, summary.offsets))


def render_rows(moments: Iterable[Moment], times: Times, first_number: int = 0) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(_cells(row, times) for row in rows(moments, first_number))
    return lines.getvalue()


def _cells(row: Row, times: Times) -> Sequence[object]:
    if times.offsets:
        return [*(times.clock(value) if isinstance(value, datetime) else _cell(value, UTC) for value in row), "video"]
    # Spreadsheets would take a time that names its zone for text, so the zone has a column of its own.
    offset = timezone(row.time.astimezone(times.zone).utcoffset() or timedelta())
    return [*(_cell(value, offset) for value in row), offset]


def _cell(value: object, zone: tzinfo) -> object:
    if isinstance(value, datetime):
        return value.astimezone(zone).replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, str):
        text = _FORMULA_AFTER_SEMICOLON.sub("; ", one_line(value))
        return "'" + text if _FORMULA.match(text) or _CONVERTED.match(text) else text
    return value

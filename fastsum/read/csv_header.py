"""Finding the table in delimited text: its separator, its header and its columns.

The sniffers of the standard library and of DuckDB go by regularity alone, which title rows and free text defeat.
Here the right separator is the one that leaves times in a column.
"""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from fastsum.errors import InputError
from fastsum.read import names
from fastsum.read.columns import NEEDS_HYDRATING, is_long_id
from fastsum.read.limits import MAX_COLUMNS, SAMPLE_ROWS
from fastsum.read.sample import NotPostsError, Sample, mostly
from fastsum.read.time_column import is_date, is_time

_SEPARATORS = ",\t;|^~\x1f\x01"
_TOP_ROWS = 50  # within which the header is


@dataclass(frozen=True)
class Table:
    separator: str
    backslash: bool  # escapes quotes, as Spark and MySQL write
    padded: bool  # a space follows each separator
    ragged: bool  # rows leave out their last cells when these are empty
    has_header: bool
    sample: Sample  # every column, in order
    start: int  # bytes before the first row of data
    rows_before: int


def find_table(head: bytes) -> Table:
    text = head.decode(errors="surrogateescape")
    separators = [separator for separator in _SEPARATORS if separator in text]
    backslash = len(re.findall(r'[^\\]\\"[^",;\t|\r\n]', text)) > len(re.findall(r'\w""|""\w', text))
    parses = {separator: _parse(text, separator, backslash) for separator in separators or ","}
    separator = max(parses, key=lambda separator: _fitness([row for row, _ in parses[separator][:_TOP_ROWS]]))
    rows = [row for row, _ in parses[separator]]
    header = _header_row(rows[:_TOP_ROWS])
    first = header + 1 if header is not None else next((i for i, row in enumerate(rows) if _is_dated(row)), 0)
    titles = rows[header] if header is not None else []
    width = _width(titles, rows[first:])
    if width < 2 or (header is None and not any(map(_is_dated, rows[:_TOP_ROWS]))):
        if mostly([row[0] for row in rows if row], is_long_id):
            raise InputError(NEEDS_HYDRATING)
        raise NotPostsError("found no table with a time and a text column, and no JSON. Is it a file of posts?")
    if width > MAX_COLUMNS:
        raise InputError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Keep only those of the posts.")
    body = [row for row in rows[first:] if any(row)]
    ragged = sum(len(row) < width for row in body) > max(2, len(body) // 4)
    body = [_filled_out(row, width) for row in [row for row in body if ragged or len(row) == width] or body]
    sample = {name: [row[i] for row in body] for i, name in enumerate(_column_names(_filled_out(titles, width)))}
    ends = [0, *(end for _, end in parses[separator])]
    top_row = text[ends[max(first - 1, 0)] : ends[max(first, 1)]]
    padded = 0 < top_row.count(separator) == top_row.count(separator + " ")
    start = len(text[: ends[first]].encode(errors="surrogateescape"))
    return Table(separator, backslash, padded, ragged, header is not None, sample, start, first)


def _parse(text: str, separator: str, backslash: bool) -> list[tuple[list[str], int]]:
    """The first rows, each with the position of its end. A line with broken quotes is just split."""
    source = io.StringIO(text, newline="")
    escape = "\\" if backslash else None
    reader = csv.reader(source, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True)
    rows: list[tuple[list[str], int]] = []
    while len(rows) < SAMPLE_ROWS + _TOP_ROWS and (start := source.tell()) < len(text):
        row = None
        with suppress(csv.Error):
            row = next(reader)
        if row is None:
            source.seek(start)
            row = [cell.strip('"')[:1000] for cell in source.readline().rstrip("\r\n").split(separator, MAX_COLUMNS)]
        rows.append((row, source.tell()))
    return rows


def _is_dated(row: list[str]) -> bool:
    return len(row) > 1 and any(is_time(cell) or is_date(cell) for cell in row[:MAX_COLUMNS] if len(cell) > 5)


def _fitness(rows: list[list[str]]) -> tuple[int, int, int]:
    width, count = max(Counter(map(len, filter(_is_dated, rows))).items(), key=lambda item: item[1], default=(0, 0))
    known = max((_known_names(row) for row in rows if len(row) > 1), default=0)
    return known if known > 1 else 0, count, width or len(rows[0] if rows else ())


def _known_names(row: list[str]) -> int:
    return sum(map(names.is_known, set(row[:MAX_COLUMNS])))


def _header_row(rows: list[list[str]]) -> int | None:
    """The fullest row above the data; a title has fewer cells."""
    dated = [i for i, row in enumerate(rows) if _is_dated(row)]
    named = [i for i, row in enumerate(rows) if _known_names(row) > 1 and i not in dated]
    width = Counter(len(rows[i]) for i in dated).most_common(1)[0][0] if dated else 0
    top = next((i for i in dated if len(rows[i]) == width), len(rows) if named else 1)
    cells = {i: sum(bool(cell.strip()) for cell in rows[i]) for i in named or range(min(top, len(rows)))}
    candidates = [i for i, count in cells.items() if count > 1 and i not in dated and not mostly(rows[i], is_long_id)]
    return max(candidates, key=lambda i: (_known_names(rows[i]), len(rows[i]) == width, cells[i]), default=None)


def _width(titles: list[str], body: list[list[str]]) -> int:
    """The rows outvote the header where they end in a separator, or start with a row name as R writes."""
    widths = Counter(len(row) for row in body if any(row))
    width = max(widths, key=lambda width: (widths[width], width == len(titles)), default=len(titles))
    if titles and (widths[width] < 2 or (width < len(titles) and len(widths) > 1)):
        return len(titles)
    if titles and width == len(titles) + 1 and any(row[-1] for row in body if len(row) == width):
        if widths[len(titles)] or not all(row[0].isdigit() for row in body if len(row) == width):
            return len(titles)
        titles.insert(0, "")
    return len(titles) if widths[len(titles)] > 1 else width


def _filled_out(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def _column_names(titles: list[str]) -> list[str]:
    """Columns without a name of their own go by their number."""
    found: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = title.encode(errors="replace").decode().strip().strip('"') or str(number)
        found[f"{name} ({number})" if name in found else name] = None
    return list(found)

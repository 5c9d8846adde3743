"""Finding the table in delimited text: its dialect, its header and a sample of its columns.

The sniffers of the standard library and of DuckDB go by regularity alone, which title rows and free text defeat.
Here the right separator is the one that leaves times in a column.
"""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fastsum.errors import InputError
from fastsum.read.limits import MAX_CELL_BYTES, MAX_COLUMNS, SAMPLE_ROWS
from fastsum.read.problems import NoPostsError
from fastsum.read.schema import names
from fastsum.read.schema.columns import NEEDS_HYDRATING, is_long_id
from fastsum.read.schema.sample import Sample, mostly, spread
from fastsum.read.schema.time_column import is_date, is_time

SEPARATORS = ",\t;|^~\x1f\x01"
_TOP_ROWS = 50  # within which the header is
csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))  # the module has no limit for one reader alone

Dialect = dict[str, Any]  # options of csv.reader


@dataclass(frozen=True)
class DelimitedTable:
    dialect: Dialect
    ragged: bool  # rows leave out their last cells when these are empty
    has_header: bool
    sample: Sample  # every column, in order
    start: int  # bytes before the first row of data
    lines_before: int


def find_table(head: bytes) -> DelimitedTable:
    lines = io.StringIO(head.decode(errors="surrogateescape"), newline="").readlines()
    dialects: list[Dialect] = [{"delimiter": separator} for separator in SEPARATORS if ord(separator) in head] or [
        {"delimiter": ","}
    ]
    dialect = max(dialects, key=lambda dialect: _fitness(_parse(lines, dialect, _TOP_ROWS)[0]))
    top = [row for row in _parse(lines, dialect, _TOP_ROWS)[0] if row[1:]]
    dialect["skipinitialspace"] = bool(top) and all(row[1].startswith(" ") for row in top[:5])
    rows, ends, faults = _parse(lines, dialect)
    if faults:
        rows, ends, _ = _parse(lines, dialect := _best_quoting(lines, dialect))
    header = _header_row(rows[:_TOP_ROWS])
    first = header + 1 if header is not None else next((i for i, row in enumerate(rows) if _is_dated(row)), 0)
    titles = rows[header] if header is not None else []
    width = _width(titles, rows[first:])
    if width < 2 or (header is None and not any(map(_is_dated, rows[:_TOP_ROWS]))):
        if mostly([row[0] for row in rows if row], is_long_id):
            raise NoPostsError(NEEDS_HYDRATING)
        raise NoPostsError("found no table with a time and a text column, no JSON and no chat. Is it a file of posts?")
    if width > MAX_COLUMNS:
        raise InputError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Keep only those of the posts.")
    body = [row for row in rows[first:] if any(row)]
    ragged = sum(len(row) < width for row in body) > max(2, len(body) // 4)
    body = [row for row in body if ragged or len(row) == width] or body
    columns = zip(*(filled_out(body[i], width) for i in spread(len(body))), strict=True) if body else [()] * width
    sample = dict(zip(_column_names(filled_out(titles, width)), map(list, columns), strict=True))
    start = len("".join(lines[: ends[first]]).encode(errors="surrogateescape"))
    return DelimitedTable(dialect, ragged, header is not None, sample, start, ends[first])


def filled_out(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def _parse(lines: list[str], dialect: Dialect, most: int = 10 * SAMPLE_ROWS) -> tuple[list[list[str]], list[int], int]:
    """The first rows, the lines before each, and how many were malformed. Those are just split."""
    rows, ends, faults = list[list[str]](), [0], 0
    while len(rows) < most and (start := ends[-1]) < len(lines) and faults < SAMPLE_ROWS:
        reader = csv.reader((lines[i] for i in range(start, len(lines))), strict=True, **dialect)
        try:
            for row in islice(reader, most - len(rows)):
                rows.append(row)
                ends.append(start + reader.line_num)
            break
        except csv.Error as error:
            faults += "end of data" not in str(error)  # the head may end within a quoted cell
        rows.append([cell.strip('"') for cell in lines[ends[-1]].rstrip("\r\n").split(dialect["delimiter"])])
        ends.append(ends[-1] + 1)
    return rows, ends, faults


def _best_quoting(lines: list[str], dialect: Dialect) -> Dialect:
    """For text that breaks the standard."""

    def misfits(dialect: Dialect) -> int:
        rows, _, faults = _parse(lines, dialect)
        widths = Counter(len(row) for row in rows if row)
        unquoted = sum('""' in cell for row in rows for cell in row) if "quoting" in dialect else 0
        return faults + unquoted + widths.total() - max(widths.values(), default=0)

    others = [dialect | {"escapechar": "\\"}] * any('\\"' in line for line in lines)  # as Spark and MySQL write
    others += [dialect | {"quoting": csv.QUOTE_NONE}] * ('"' not in lines[0])
    return min([dialect, *others], key=misfits)


def _is_dated(row: list[str]) -> bool:
    return len(row) > 1 and any(is_time(cell) or is_date(cell) for cell in row[:MAX_COLUMNS] if len(cell) > 5)


def _fitness(rows: list[list[str]]) -> tuple[int, int, int]:
    width, count = max(Counter(map(len, filter(_is_dated, rows))).items(), key=lambda item: item[1], default=(0, 0))
    known = max((known_names(row) for row in rows[:20] if len(row) > 1), default=0)
    return known if known > 1 else 0, count, width or len(rows[0] if rows else ())


def known_names(row: list[str]) -> int:
    return sum(map(names.is_known, set(row[:MAX_COLUMNS])))


def _header_row(rows: list[list[str]]) -> int | None:
    """The fullest row above the data; a title has fewer cells."""
    dated = [i for i, row in enumerate(rows) if _is_dated(row)]
    named = [i for i, row in enumerate(rows) if i not in dated and known_names(row) > 1]
    width = Counter(len(rows[i]) for i in dated).most_common(1)[0][0] if dated else 0
    top = next((i for i in dated if len(rows[i]) == width), len(rows) if named else 1)
    cells = {i: sum(bool(cell.strip()) for cell in rows[i]) for i in named or range(min(top, len(rows)))}
    candidates = [i for i, count in cells.items() if count > 1 and i not in dated and not mostly(rows[i], is_long_id)]
    return max(candidates, key=lambda i: (known_names(rows[i]), len(rows[i]) == width, cells[i]), default=None)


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


def _column_names(titles: list[str]) -> list[str]:
    """Columns without a name of their own go by their number."""
    found: dict[str, None] = {}
    for number, title in enumerate(titles, 1):
        name = title.encode(errors="replace").decode().strip().strip('"') or str(number)
        found[f"{name} ({number})" if name in found else name] = None
    return list(found)

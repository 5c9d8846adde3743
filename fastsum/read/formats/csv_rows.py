"""Reading delimited text. The result is always that of `csv.reader`, and Arrow gets it faster where it can.

Arrow is lenient: after a stray quote it takes the following rows as part of that cell. So a block goes to
`csv.reader` if Arrow cannot parse it, or if it finds a cell that may hold rows and `csv.reader` disagrees.
"""

import csv
import io
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from fastsum.errors import InputError
from fastsum.kernels.arrays import Bools, Int64s
from fastsum.read import strings
from fastsum.read.batch import ReadOptions
from fastsum.read.formats.csv_dialect import DelimitedTable, filled_out
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.columns import find_shape
from fastsum.read.schema.sample import filled
from fastsum.read.sources.blocks import Blocks, after_last, check_record_count, line_end_of

_SLOW_BYTES = 1 << 16  # `csv.reader` is slow, so a larger block is first narrowed down to its bad parts
_PARTS = 16
_LIVE_LINES = 50  # after which a live source's open quote is taken for a stray one


class CsvReader:
    def __init__(self, table: DelimitedTable, options: ReadOptions, blocks: Blocks) -> None:
        self._table, self._dialect, self._blocks = table, table.dialect, blocks
        self._shape = shape = find_shape(table.sample, options)
        self._names = list(table.sample)
        self._parsed = {*shape.fields(), self._names[-1]}  # by Arrow: these, and any found to hold line breaks
        self._line_end = line_end_of(head := bytes(blocks.pending[: table.start + 4096]))
        self._ends_twice = b"\r\r\n" in head  # as Python's csv module ends a row on Windows, unless told not to
        self._time_index = self._names.index(time := shape.time_field)
        last = max(self._time_index, self._names.index(shape.text_field))
        self._fewest_cells = last + 1 if table.ragged else len(self._names)
        # A cell that has swallowed rows holds a time, or else the opening quote of a row whose time comes later.
        patterns = dict(map(_pattern_of, filled(table.sample[time])[:20])) or {r"\d": 1}
        self._time_pattern, self._time_digits = "|".join(patterns), min(patterns.values())
        self._open = b""  # the start of a row that the last block did not finish
        self._retry_at = 0  # the size at which it is worth parsing again

    def chunks(self) -> Iterator[Chunk]:
        blocks = self._blocks
        blocks.drop(self._table.start)
        if self._ends_twice and blocks.pending[:2] == b"\r\n":  # the rest of the header's end
            blocks.drop(2)
        yield Chunk(self._table.lines_before)
        for block, chunk in blocks.parse_all(lambda block: (block, self._by_arrow(block)), blocks.cut(self._row_end)):
            yield chunk if chunk is not None and not self._open else self._joined(list(self._in_parts(block)))
        if self._open:
            yield self._by_python(memoryview(b""), final=True)

    def _row_end(self, data: memoryview) -> int:
        """A line end that likely ends a row. If it does not, the parsers find that out, and only time is lost."""
        last = end = after_last(self._line_end, data)
        for _ in range(0 if self._blocks.live else 20):
            start = after_last(self._line_end, data[: max(0, end - 1)])
            if (row := self._alone(str(data[start:end], "latin-1"))) and re.match(
                self._time_pattern, row[self._time_index]
            ):
                return end
            end = start
        return last

    def _in_parts(self, block: memoryview) -> Iterator[Chunk]:
        steps = range(1, _PARTS if len(block) > _SLOW_BYTES else 0)
        ends = sorted({0, len(block), *(self._row_end(block[: len(block) * step // _PARTS]) for step in steps)})
        if len(ends) <= 2:
            yield self._by_python(block)
            return
        for start, end in pairwise(ends):
            chunk = None if self._open else self._by_arrow(block[start:end])
            yield from self._in_parts(block[start:end]) if chunk is None else [chunk]

    def _joined(self, chunks: list[Chunk]) -> Chunk:
        starts = np.cumsum([0, *(chunk.records for chunk in chunks)])
        check_record_count(starts[-1])
        placed = list(zip(chunks, starts, strict=False))
        columns = {name: pa.concat_arrays([chunk.columns[name] for chunk in chunks]) for name in self._shape.fields()}
        numbers = np.concatenate([chunk.record_numbers() + start for chunk, start in placed])
        bad = np.concatenate([chunk.skipped.get("unreadable", starts[:0]) + start for chunk, start in placed])
        return Chunk(int(starts[-1]), self._shape, columns, numbers, {"unreadable": bad})

    def _by_arrow(self, block: memoryview) -> Chunk | None:
        if self._dialect.get("skipinitialspace"):  # which Arrow cannot do
            return None
        lines = strings.count(block, self._line_end) + (block[-1] != ord(self._line_end))
        check_record_count(lines)
        for names in (self._parsed, set(self._names)):
            if (columns := self._arrow_columns(block, names)) is None or not len(columns[self._names[-1]]):
                return None
            last_cell = columns[self._names[-1]][-1].as_py()
            if block[-1] != ord(self._line_end) or last_cell.endswith(self._line_end.encode()):  # it may be unclosed
                return None
            chunk = Chunk(lines, self._shape, {name: columns[name] for name in self._shape.fields()})
            if len(chunk) == lines:
                return chunk
            breaks, heights = self._breaks(columns, lines)
            self._parsed = self._parsed | breaks.keys()
            if heights.sum() == lines:
                chunk.numbers = np.cumsum(heights) - heights
                doubtful = np.any([self._may_hold_rows(name, columns, breaks[name] > 0) for name in breaks], 0)
                return chunk if self._are_rows(block, chunk.numbers[doubtful], heights[doubtful]) else None
        return None

    def _breaks(self, columns: dict[str, pa.Array], lines: int) -> tuple[dict[str, Int64s], Int64s]:
        """The line breaks in each cell of the columns that have any, and the lines that each row takes."""
        from fastsum.kernels.searching import counts_of

        breaks, heights = {}, np.ones(len(columns[self._names[-1]]), np.int64)
        for name in sorted(columns, key=lambda name: -columns[name].nbytes):  # the text usually has them all
            if heights.sum() < lines and (counts := counts_of(columns[name], self._line_end)).any():
                breaks[name], heights = counts, heights + counts
        return breaks, heights

    def _arrow_columns(self, block: memoryview, names: set[str]) -> dict[str, pa.Array] | None:
        with suppress(pa.ArrowInvalid):
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(block)),
                pyarrow.csv.ReadOptions(column_names=self._names, use_threads=False, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=self._dialect["delimiter"],
                    quote_char="quoting" not in self._dialect and '"',
                    escape_char=self._dialect.get("escapechar", False),
                    newlines_in_values=True,
                    ignore_empty_lines=self._ends_twice,
                ),
                pyarrow.csv.ConvertOptions(include_columns=list(names), column_types=dict.fromkeys(names, pa.binary())),
            )
            return {name: strings.in_one_piece(table[name]) for name in names}
        return None

    def _may_hold_rows(self, name: str, columns: dict[str, pa.Array], has_breaks: Bools) -> Bools:
        from fastsum.kernels.searching import counts_of

        if self._names.index(name) > self._time_index:
            has_digits = counts_of(columns[name], string.digits, has_breaks) >= self._time_digits
            return strings.matches(columns[name], self._time_pattern, among=has_breaks & has_digits)
        is_dated = strings.matches(columns[self._names[self._time_index]], self._time_pattern, among=has_breaks)
        return strings.matches(columns[name], f'{self._time_pattern}|"', among=has_breaks) | (has_breaks & ~is_dated)

    def _are_rows(self, block: memoryview, first_lines: Int64s, heights: Int64s) -> bool:
        """Whether `csv.reader` too finds one row in each of these runs of lines."""
        from fastsum.kernels.searching import positions

        if not len(heights):
            return True
        starts = np.append(0, positions(block, self._line_end) + 1)
        edges = zip(starts[first_lines].tolist(), starts[first_lines + heights].tolist(), strict=True)
        text = b"".join([block[start:end] for start, end in edges]).decode("latin-1")
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(text, newline=""), strict=True, **self._dialect)
            return sum(map(bool, rows)) == len(heights)
        return False

    def _by_python(self, block: memoryview, *, final: bool = False) -> Chunk:
        """A row that `csv.reader` refuses costs its first line, and reading goes on at the second."""
        data, self._open = self._open + block, b""
        if len(data) < self._retry_at and not final:
            data, self._open = b"", data
        lines = io.StringIO(data.decode("latin-1"), newline="").readlines()  # Latin-1 keeps every byte as it is
        rows, numbers, bad = [], [], []
        at, effort = 0, 50 * len(lines) + 100_000
        while at < len(lines):
            start = at
            reader = csv.reader((lines[i] for i in range(start, len(lines))), strict=True, **self._dialect)
            try:
                for cells in reader:
                    if (row := self._fitted(cells)) is None:
                        break
                    rows.append(row)
                    numbers.append(at)
                    at = start + reader.line_num
                else:
                    break
            except csv.Error as error:
                is_waiting = not final and not (self._blocks.live and len(lines) - at > _LIVE_LINES)
                if is_waiting and "end of data" in str(error):
                    self._open = "".join(lines[at:]).encode("latin-1")
                    break
            if (effort := effort - reader.line_num) < 0:
                raise InputError("too many of its quotes are never closed. Save it again with a CSV writer.")
            rows.append((row := self._alone(lines[at])) or [""] * len(self._names))
            numbers.append(at)
            bad += [] if row else [at]
            at += 1
        if lines:
            self._retry_at = 2 * len(self._open) if len(self._open) > _SLOW_BYTES else 0
        columns = {
            name: strings.from_bytes([row[index].encode("latin-1") for row in rows])
            for name, index in ((name, self._names.index(name)) for name in self._shape.fields())
        }
        return Chunk(at, self._shape, columns, np.array(numbers, np.int64), {"unreadable": np.array(bad, np.int64)})

    def _alone(self, line: str) -> list[str] | None:
        """The line as a whole row, read as leniently as Arrow does."""
        reader = csv.reader([line, ""], **self._dialect)
        with suppress(csv.Error):
            cells = next(reader)
            return self._fitted(cells) if reader.line_num == 1 else None
        return None

    def _fitted(self, cells: list[str]) -> list[str] | None:
        if len(cells) == (width := len(self._names)):
            return cells
        if not "".join(cells).strip(" \t\x1a\0"):
            return [""] * width
        return filled_out(cells, width) if len(cells) >= self._fewest_cells and not any(cells[width:]) else None


def _pattern_of(time: str) -> tuple[str, int]:
    """Matches the start of other times that are spelled in the same way; and the fewest digits in a match."""
    pattern, digits = "", 0
    for part in re.findall(r"[0-9]+|[^0-9]+", time)[:7]:
        if part[0] not in string.digits:
            pattern += "[-/.:]" if part in "-/.:" else rf"\D{{1,{3 * len(part)}}}"
        else:
            fewest = min(len(part), 9) if len(part) > 3 else 1
            pattern, digits = pattern + (rf"\d{{{fewest}}}" if fewest > 1 else r"\d+"), digits + fewest
    return pattern, digits

"""Where the rows of delimited text begin and end, for cutting it into blocks and for mending a damaged block."""

import re

from fastsum.read.blocks import check_record_count
from fastsum.read.csv_header import Table
from fastsum.read.limits import BLOCK_BYTES

_END = rb"(?:\r\n?|\n)"
_LINE = re.compile(rb"([^\r\n]*+)(?:%b|\Z)" % _END)


class Grammar:
    def __init__(self, table: Table, time_index: int, text_index: int) -> None:
        self._table, self._separator, self._width = table, table.separator.encode(), len(table.sample)
        self._fewest_cells = max(time_index, text_index) + 1 if table.ragged else self._width
        between = re.escape(self._separator)
        quoted = rb'"(?:[^"\\]++|""|\\(?s:.))*+"' if table.backslash else rb'"[^"]*+(?:""[^"]*+)*+"'
        # Arrow takes a backslash as an escape outside quotes too.
        letter = rb"(?:[^%b\r\n\\]|\\(?s:.))" % between if table.backslash else rb"[^%b\r\n]" % between
        cell = rb'(?:%b|(?!")%b*+)' % (quoted, letter)
        self._cell = re.compile(rb"(%b)(?:%b|\Z)" % (cell, between))
        self._row = re.compile(rb"(?:%b(?:%b%b){%d})?(?:%b|\Z)" % (cell, between, cell, self._width - 1, _END))
        self._any_row = re.compile(rb"(%b(?:%b%b)*+)(?:%b|\Z)" % (cell, between, cell, _END))
        self._padding = re.compile(rb"(?<![^%b\r\n]) *+(%b)" % (between, cell))
        plain = rb'(?: *%b|[^"%b\r\n]*+)' % (quoted, between)
        before = rb"(?:%b%b){%d}" % (plain, between, time_index)
        after = rb"(?:%b%b){%d,}" % (between, plain, self._fewest_cells - time_index - 1)
        self._sure_row = re.compile(rb"%b(?=[^\d\r\n]{0,25}\d)%b%b%b" % (before, plain, after, _END))

    def whole_rows(self, data: memoryview) -> int:
        """The end of the last row that is surely one, and not a line within a quoted text."""
        for window in (1 << 11, 1 << 14, 1 << 18):
            offset = max(0, len(data) - window)
            starts = [offset + match.end() for match in re.finditer(_END, data[offset:])]
            for start in reversed(starts if offset else [0, *starts]):
                if row := self._sure_row.match(data, start):
                    return row.end()
            if not offset:
                break
        return starts[-1] if starts and len(data) >= BLOCK_BYTES else 0

    def without_padding(self, data: memoryview) -> memoryview:
        return memoryview(self._padding.sub(rb"\1", bytes(data))) if self._table.padded else data

    def mend(self, data: memoryview) -> tuple[bytes, list[int]]:
        """Text that parses, and the numbers of the bad rows. They are left blank, so the others keep their numbers."""
        pieces: list[bytes | memoryview] = []
        bad_rows = []
        copied = position = number = 0
        while position < len(data):
            if row := self._row.match(data, position):
                position = row.end()
            else:
                end, repaired = self._repair(data, position)
                pieces += [data[copied:position], repaired or b"", b"\r\n"]
                bad_rows += [number] if repaired is None else []
                copied = position = end
            number += 1
            check_record_count(number)
        return b"".join([*pieces, data[copied:]]), bad_rows

    def _repair(self, data: memoryview, start: int) -> tuple[int, bytes | None]:
        """The end of a row that breaks the grammar, and the row as it was meant, if that is clear."""
        line = _LINE.match(data, start)
        assert line
        if not line[1].strip(self._separator + b" \t\x1a\0"):
            return line.end(), b""
        if row := self._any_row.match(data, start):
            cells = self._cell.findall(row[1] + self._separator)[:-1]
            if len(cells) >= self._fewest_cells and not any(cells[self._width :]):
                return row.end(), self._separator.join((cells + [b""] * self._width)[: self._width])
            return (row.end() if len(cells) < self._width else line.end()), None
        cells = line[1].split(self._separator)
        # A writer that quotes nothing, and a post that starts with a quotation.
        if len(cells) == self._width and (self._separator == b"\t" or line[1].count(b'"') % 2 == 0):
            return line.end(), self._separator.join(map(self._quoted, cells))
        return line.end(), None

    def _quoted(self, cell: bytes) -> bytes:
        if self._cell.fullmatch(cell):
            return cell
        return b'"%b"' % (cell.replace(b"\\", b"\\\\") if self._table.backslash else cell).replace(b'"', b'""')

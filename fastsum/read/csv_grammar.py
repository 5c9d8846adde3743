"""Where the rows of delimited text begin and end, for cutting it into blocks and for mending a damaged block.

Arrow's parser is lenient: after a quote that is never closed, it takes the following rows as part of that text.
"""

import re
from dataclasses import dataclass

from fastsum.read.limits import BLOCK_BYTES

_LINE = re.compile(rb"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_END = rb"(?:\r\n?|\n)"


@dataclass(frozen=True)
class Mended:
    data: bytes  # a bad row has become a blank one, so the others keep their numbers
    bad_rows: list[int]


class Grammar:
    def __init__(self, separator: str, backslash: bool, width: int, time_index: int) -> None:
        self._separator, self._width = separator.encode(), width
        self._backslash = backslash
        between = re.escape(self._separator)
        quoted = rb'"(?:[^"\\]++|""|\\(?s:.))*+"' if backslash else rb'"[^"]*+(?:""[^"]*+)*+"'
        cell = rb'(?:%b|(?!")[^%b\r\n]*+)' % (quoted, between)
        plain = rb'(?:%b|[^"%b\r\n]*+)' % (quoted, between)
        self._row = re.compile(rb"(?:%b(?:%b%b){%d})?(?:%b|\Z)" % (cell, between, cell, width - 1, _END))
        self._any_row = re.compile(rb"%b(?:%b%b)*+(?:%b|\Z)" % (cell, between, cell, _END))
        self._cell = re.compile(rb"(%b)(?:%b|%b|\Z)" % (cell, between, _END))
        before, after = (
            rb"(?:%b%b){%d}" % (plain, between, time_index),
            rb"(?:%b%b){%d}" % (between, plain, width - time_index - 1),
        )
        self._sure_row = re.compile(rb"%b(?=[^\d\r\n]{0,25}\d)%b%b%b" % (before, plain, after, _END))

    def whole_rows(self, data: memoryview) -> int:
        """The end of the last row that is surely one, and not a line within a quoted text."""
        for window in (1 << 12, 1 << 16, 1 << 20):
            offset = max(0, len(data) - window)
            starts = [offset + match.end() for match in re.finditer(_END, data[offset:])]
            for start in reversed(starts if offset else [0, *starts]):
                if row := self._sure_row.match(data, start):
                    return row.end()
            if not offset:
                break
        return starts[-1] if starts and len(data) >= BLOCK_BYTES else 0

    def mend(self, data: memoryview) -> Mended:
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
        return Mended(b"".join([*pieces, data[copied:]]), bad_rows)

    def _repair(self, data: memoryview, start: int) -> tuple[int, bytes | None]:
        """The end of a row that breaks the grammar, and the row as it was meant, if that is clear."""
        line = _LINE.match(data, start)
        assert line
        if not line[1].strip(self._separator + b" \t\x1a\0"):
            return line.end(), b""
        if row := self._any_row.match(data, start):
            cells = self._cell.findall(row[0].rstrip(b"\r\n"))
            if len(cells) > self._width and not any(cells[self._width :]):  # separators at its end
                return row.end(), self._separator.join(cells[: self._width])
            return (row.end() if len(cells) <= self._width else line.end()), None
        cells = line[1].split(self._separator)
        # A writer that quotes nothing, and a post that starts with a quotation.
        if len(cells) == self._width and (self._separator == b"\t" or line[1].count(b'"') % 2 == 0):
            return line.end(), self._separator.join(map(self._quoted, cells))
        return line.end(), None

    def _quoted(self, cell: bytes) -> bytes:
        if self._cell.fullmatch(cell):
            return cell
        return b'"%b"' % (cell.replace(b"\\", b"\\\\") if self._backslash else cell).replace(b'"', b'""')

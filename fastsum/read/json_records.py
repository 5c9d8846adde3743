"""Cutting JSON text into records without parsing it, so that a damaged record costs only itself."""

import re

import numpy as np
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.kernels.arrays import to_arrow
from fastsum.read import arrays
from fastsum.read.arrays import Integers
from fastsum.read.blocks import after_last, check_record_count


class Lines:
    """One record on each line. Blank lines are null."""

    unit = "line"

    def __init__(self, head: bytes) -> None:
        self._line_end = b"\r" if b"\r" in head.rstrip() and b"\n" not in head else b"\n"

    def whole_records(self, data: memoryview) -> int:
        return after_last(self._line_end, data)

    def split(self, block: memoryview) -> pa.Array:
        ends = arrays.positions(np.frombuffer(block, np.uint8), np.equal, ord(self._line_end)) + 1
        check_record_count(len(ends))
        unfinished = [len(block)] if block and block[-1:] != self._line_end else []
        edges = np.concatenate([[0], ends, np.array(unfinished, np.int64)])
        return arrays.cut_up(block, edges, np.diff(edges) > 2)


class Objects:
    """The outermost objects, however they are laid out: in an array, indented, or after a JavaScript assignment."""

    unit = "record"

    def __init__(self, head: bytes) -> None:
        # Where each record starts a line in the same way, that shows where to go on after one that was cut off.
        first = re.match(rb'(?:[^{]*\n)?([ \t]*)\{(\s*")', head)
        is_distinct = first and (first[1] or not first[2].endswith(b'\n"'))
        self._opening = (b"\n" + first[1], b"{" + first[2]) if first and is_distinct else None

    def whole_records(self, data: memoryview) -> int:
        return int(self._bounds(data)[1].max(initial=0))

    def _bounds(self, block: memoryview) -> tuple[Integers, Integers]:
        """The last record has no end if it is unfinished."""
        starts, ends = _outermost(block)
        if self._opening is None:
            return starts, ends
        data = np.frombuffer(block, np.uint8)
        before, after = self._opening
        openings = arrays.positions(data, np.equal, ord("{"))
        for offset, byte in enumerate(before + after, -len(before)):
            openings = openings[data.take(openings + offset, mode="clip") == byte]
        if np.isin(openings, starts).all():
            return starts, ends
        starts = np.union1d(starts[:1], openings)
        closings = np.append(0, arrays.positions(data, np.equal, ord("}")) + 1)
        ends = np.maximum(closings[np.searchsorted(closings, starts[1:], "right") - 1], starts[:-1] + 1)
        return starts, np.append(ends, _outermost(block[starts[-1] :])[1][:1] + starts[-1])

    def split(self, block: memoryview) -> pa.Array:
        starts, ends = self._bounds(block)
        check_record_count(len(starts))
        if len(starts) > len(ends):
            if len(block) - starts[-1] > 20 * (ends - starts[:-1]).max(initial=1 << 12):
                raise InputError(
                    f"its JSON is broken or cut off, with {len(block) - starts[-1]:,} bytes unread. "
                    "Mend it, or save one post on each line."
                )
            ends = np.append(ends, len(block))
        with_gaps = arrays.cut_up(block, np.append(0, np.column_stack([starts, ends])))
        return with_gaps.take(to_arrow(np.arange(1, len(with_gaps), 2)))


def _outermost(block: memoryview) -> tuple[Integers, Integers]:
    data = np.frombuffer(block, np.uint8)
    quotes, backslashes = (arrays.positions(data, np.equal, ord(byte)) for byte in '"\\')
    # In a run of backslashes, the first, third and so on escape the byte after them.
    run_starts = np.maximum.accumulate(np.where(np.diff(backslashes, prepend=-2) > 1, backslashes, 0))
    escaped = np.zeros(len(data) + 1, np.bool_)
    escaped[backslashes[(backslashes - run_starts) % 2 == 0] + 1] = True
    quotes = quotes[~escaped[quotes]]
    braces = np.flatnonzero((data == ord("{")) | (data == ord("}")))
    check_record_count(len(braces) // 8)
    braces = braces[np.searchsorted(quotes, braces) % 2 == 0]
    opens = data[braces] == ord("{")
    depth = np.cumsum(np.where(opens, np.int32(1), np.int32(-1)), dtype=np.int32)
    floor = np.minimum.accumulate(np.minimum(depth, 0))  # a stray closing brace must not hide what follows
    closes = ~opens & (depth == floor) & (np.diff(floor, prepend=0) == 0)
    return braces[opens & (depth == floor + 1)], braces[closes] + 1


_PREAMBLE = rb"\s*+(?:(?:```|//|#)[^\n]*+\s*+)*+"
_ARRAY = rb"(?:(?:var |const )?[\w.]+ *= *)?\[\s*[{\]]"
_INDENTED = rb'\{[ \t]*[\r\n]\s*"'


def find_records(head: bytes) -> Lines | Objects | None:
    """How the records of this text are laid out, or None if it is not JSON."""
    if re.match(_PREAMBLE + rb"(?:%b|%b)" % (_ARRAY, _INDENTED), head):
        return Objects(head)
    if head.lstrip().startswith(b"{") and head.count(b'}{"') > head.count(b"\n"):
        return Objects(head)
    if re.match(rb"""\s*\{\s*["'}]""", head) or _mostly_objects(head):
        return Lines(head)
    return None


def _mostly_objects(head: bytes) -> bool:
    """A stream may open with a collector's messages; a table may hold a post that quotes some JSON."""
    lines = [line.strip() for line in head.splitlines()[:200] if line.strip()]
    objects = [line.startswith((b'{"', b'{ "')) for line in lines]
    return True in objects and 2 * sum(objects) > len(objects) - objects.index(True)

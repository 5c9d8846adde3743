"""Cutting JSON text into records, so that a damaged record costs only itself and memory stays bounded."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import numpy as np
import pyarrow as pa

from fastsum.errors import InputError
from fastsum.read import strings
from fastsum.read.limits import MAX_RECORD_BYTES, MIB
from fastsum.read.sources.blocks import Blocks, after_last, check_record_count, line_end_of

_PREAMBLE = rb"\s*+(?:(?:```|//|#)[^\n]*+\s*+)*+"
_ARRAY = rb"(?:(?:var |const )?[\w.]+ *= *)?(?:\[\s*)+[{\]]"
_INDENTED = rb'\{[ \t]*[\r\n]\s*"'
_SERVER_EVENTS = rb'(?:(?:event|id|retry|):[^\n]*+\s*+)*+data: ?\{"'  # as curl prints Mastodon's stream
# Of an object that is not a field of another.
_ANY_OPENING = re.compile(r'(?:(?<=[\[,}\n])|\d" ?:|\ndata:)[ \t\r]*(?=\{\s*")')
_LIST_OF_OBJECTS = re.compile(r'\[\s*\{\s*"')
# As pandas writes a table unless asked for records. No post can be read before the last column.
_BY_COLUMN = re.compile(r'\{\s*(?:"[^"]*": ?\{\s*"\d+": ?[^\s{]|"columns": ?\[[^{\]]*\],\s*"(?:index|data)": ?\[)')


def is_json(head: bytes) -> bool:
    if re.match(_PREAMBLE + rb"""(?:%b|%b|\{\s*["'}])""" % (_ARRAY, _SERVER_EVENTS), head):
        return True
    # A stream may open with a collector's messages; a table may hold a post that quotes some JSON.
    objects = [line.lstrip().startswith((b'{"', b'{ "')) for line in head[: 1 << 16].splitlines()[:200] if line.strip()]
    return True in objects and 2 * sum(objects) > len(objects) - objects.index(True)


def is_json_lines(blocks: Blocks, head: bytes) -> bool:
    """As against one long line, or objects that are laid out in any other way."""
    other_layouts = _PREAMBLE + rb"(?:%b|%b|%b)" % (_ARRAY, _INDENTED, _SERVER_EVENTS)
    if re.match(other_layouts, head) or head.count(b'}{"') > head.count(b"\n") + 1:
        return False
    end = line_end_of(head)
    while not (blocks.live or blocks.ended or after_last(end, blocks.pending)):
        if len(blocks.pending) > MAX_RECORD_BYTES:
            return False
        blocks.fill()
    return blocks.live or not blocks.ended or bool(after_last(end, blocks.pending[:-3]))


def lines_of(block: memoryview, line_end: str = "\n") -> pa.Array:
    """A record for each line, and null for a blank one."""
    from fastsum.kernels.searching import positions

    ends = positions(block, line_end) + 1
    check_record_count(len(ends))
    unfinished = [len(block)] if block and block[-1] != ord(line_end) else []
    edges = np.concatenate([[0], ends, np.array(unfinished, np.int64)])
    return strings.cut_up(block, edges, np.diff(edges) > 2)


class Objects:
    """The outermost objects, however they are laid out: in an array, indented, or after a JavaScript assignment.

    Of an object that is cut off or too large to be one record, it gives the items of the lists within.
    """

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._between = ""  # the text from the end of one record into the next, once two have been seen
        self._next = _ANY_OPENING

    def __iter__(self) -> Iterator[pa.Array]:
        blocks = self._blocks
        while True:
            text = str(blocks.pending, "latin-1")  # which keeps the position of every byte
            records = list(self._records(text))
            check_record_count(len(records))
            if records:
                yield strings.from_bytes(records)
            if blocks.ended:
                return
            blocks.fill()

    def _records(self, text: str) -> Iterator[bytes | memoryview | msgspec.Raw]:
        data, decoder = self._blocks.pending, json.JSONDecoder()
        at, last_end, faults = 0, None, 0
        singles, next_try, is_stale = 0, 0.0, False
        while opening := self._next.search(text, at) if at else re.search(r"(?=\{)", text):
            start, self._next = opening.end(), _ANY_OPENING
            # All records up to the last are split in one call. A try costs a pass over the text, so they grow rarer.
            if self._between and (singles := singles + 1) > next_try:
                cut, next_try = text.rfind(self._between, start) + 1, 4 * singles
                is_stale = not cut  # it lay between a document's opening parts, and not between its posts
                with suppress(msgspec.DecodeError, RecursionError):  # then the cut was not between two records
                    if cut:
                        yield from msgspec.json.decode(b"".join((b"[", data[start:cut], b"]")), type=list[msgspec.Raw])
                        at, last_end, next_try = cut, None, math.inf
                        continue
            try:
                at = decoder.raw_decode(text, start)[1]
            except (ValueError, RecursionError) as error:
                place = getattr(error, "pos", start)
                is_unfinished = place > len(text) - 10 or "Unterminated" in str(error)
                is_huge = len(text) - start > MAX_RECORD_BYTES
                if is_unfinished and not (self._blocks.ended or is_huge):
                    self._blocks.drop(start)
                    return
                if is_huge and _BY_COLUMN.match(text, start) and not _LIST_OF_OBJECTS.search(text, start):
                    raise InputError(
                        f"it is a table of over {MAX_RECORD_BYTES // MIB} MiB in one JSON object, which is the limit. "
                        'From pandas, save it with to_json(orient="records", lines=True).'
                    ) from None
                if (faults := faults + 1) > 1000:  # each costs a pass over the text
                    raise InputError("its JSON is broken in too many places. Save one post on each line.") from None
                yield from [] if is_huge else [b"unreadable"]
                at, last_end = start + 1, None
                if (like_others := self._between[self._between.find("}") + 1 :].lstrip(",")) and not is_huge:
                    # Going on at the next record passes over the parts of this one, such as a post that it quotes.
                    before, brace, after = like_others.partition("{")
                    self._next = re.compile(rf"(?<!:){re.escape(before)}(?={re.escape(brace + after)})")
                    self._next = self._next if self._next.search(text, at) or at > len(text) - 20_000 else _ANY_OPENING
                continue
            if last_end and (is_stale or not self._between):
                self._between = text[last_end - 1 : text.find(":", start, at) + 1]
            last_end = at
            yield data[start:at]
        self._blocks.drop(max(at, len(text) - len("\ndata: {")))

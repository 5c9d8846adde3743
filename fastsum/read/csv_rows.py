"""Reading delimited text with Arrow's parser."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.csv

from fastsum.read import arrays
from fastsum.read.batch import ReadOptions
from fastsum.read.blocks import Blocks, parse_all
from fastsum.read.columns import find_table_shape
from fastsum.read.csv_grammar import Grammar
from fastsum.read.csv_header import Table
from fastsum.read.rows import Rows
from fastsum.read.shape import fields_of


class CsvReader:
    def __init__(self, table: Table, options: ReadOptions) -> None:
        self._table = table
        self._shape = find_table_shape(table.sample, options)
        self._names = list(table.sample)
        self._text = next(fields_of(self._shape.text[-1]))
        time_index = self._names.index(next(fields_of(self._shape.time[0])))
        self._grammar = Grammar(table.separator, table.backslash, len(self._names), time_index)
        # What is left in a text that has swallowed rows: a cell with a time in it, or the next text's closing quote.
        between = re.escape(table.separator) if table.separator.isprintable() else rf"\x{ord(table.separator):02x}"
        self._swallowed = rf"[\r\n](?s:.*{between})?[^{between}]{{0,25}}(\d\d?:\d\d|\d{{9}}|\d[-/.]\d+[-/.]\d)"
        self._swallowed += rf"[^{between}]{{0,25}}({between}|[\r\n])"
        if time_index > self._names.index(self._text):
            self._swallowed += '|"$'

    def read(self, blocks: Blocks) -> Iterator[Rows]:
        blocks.drop(self._table.start)
        yield Rows("row", self._table.rows_before)
        yield from parse_all(self._rows, blocks.cut(self._grammar.whole_rows), not (blocks.live or blocks.ended))

    def _rows(self, block: memoryview) -> Rows:
        if not block:
            return Rows("row", 0)
        with suppress(pa.ArrowInvalid):
            rows = self._parse(block)
            if self._grammar.whole_rows(block) == len(block) and not self._may_have_swallowed(rows.columns[self._text]):
                return rows
        mended = self._grammar.mend(block)
        rows = self._parse(mended.data)
        rows.unreadable = np.array(mended.bad_rows, np.int64)
        return rows

    def _parse(self, data: bytes | memoryview) -> Rows:
        fields = self._shape.fields()
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            pyarrow.csv.ReadOptions(column_names=self._names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=self._table.separator,
                escape_char=self._table.backslash and "\\",
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(include_columns=fields, column_types=dict.fromkeys(fields, pa.binary())),
        )
        return Rows("row", len(table), self._shape, {name: arrays.in_one_piece(table[name]) for name in fields})

    def _may_have_swallowed(self, text: pa.Array) -> bool:
        data, edges = arrays.string_bytes(text)
        broken = np.unique(np.searchsorted(edges, arrays.positions(data, np.less_equal, ord("\r")), "right") - 1)
        return bool(arrays.matches(text.take(arrays.to_arrow(broken)), self._swallowed).any())

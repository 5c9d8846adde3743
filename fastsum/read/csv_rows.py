"""Reading delimited text with Arrow's parser."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from fastsum.read import arrays
from fastsum.read.batch import ReadOptions
from fastsum.read.blocks import Blocks, check_record_count, parse_all
from fastsum.read.columns import find_table_shape
from fastsum.read.csv_grammar import Grammar
from fastsum.read.csv_header import Table
from fastsum.read.csv_quotes import quotes_are_sound, quotes_nothing
from fastsum.read.rows import Rows
from fastsum.read.shape import fields_of

_MENDED_AT_ONCE = 1 << 16  # bytes; mending is slow, so a larger block is first narrowed down to its bad parts
_PARTS = 16

Piece = tuple[pa.Table, list[int]]  # rows, and which of them stand for unreadable ones


class CsvReader:
    def __init__(self, table: Table, options: ReadOptions) -> None:
        self._table = table
        self._shape = find_table_shape(table.sample, options)
        self._names = list(table.sample)
        time, text = (self._names.index(next(fields_of(role[-1]))) for role in (self._shape.time, self._shape.text))
        self._grammar = Grammar(table, time, text)

    def read(self, blocks: Blocks) -> Iterator[Rows]:
        blocks.drop(self._table.start)
        yield Rows("row", self._table.rows_before)
        yield from parse_all(self._rows, blocks.cut(self._grammar.whole_rows), not (blocks.live or blocks.ended))

    def _rows(self, block: memoryview) -> Rows:
        if not block:
            return Rows("row", 0)
        tables, unreadable, count = [], [], 0
        for table, bad_rows in self._pieces(self._grammar.without_padding(block)):
            tables.append(table)
            unreadable += [count + row for row in bad_rows]
            count += len(table)
            check_record_count(count)
        whole = pa.concat_tables(tables)
        columns = {name: arrays.in_one_piece(whole[name]) for name in whole.column_names}
        return Rows("row", count, self._shape, columns, unreadable=np.array(unreadable, np.int64))

    def _pieces(self, block: memoryview) -> Iterator[Piece]:
        if (table := self._parse_if_sound(block)) is not None:
            yield table, []
        elif len(block) > _MENDED_AT_ONCE and len(parts := self._divided(block)) > 1:
            for part in parts:
                yield from self._pieces(part)
        else:
            mended, bad_rows = self._grammar.mend(block)
            yield self._parse(mended), bad_rows

    def _divided(self, block: memoryview) -> list[memoryview]:
        ends = {self._grammar.whole_rows(block[: len(block) * part // _PARTS]) for part in range(1, _PARTS)}
        return [block[start:end] for start, end in pairwise(sorted({0, *ends, len(block)}))]

    def _parse_if_sound(self, block: memoryview) -> pa.Table | None:
        separator = self._table.separator
        if separator not in ",;" and quotes_nothing(block, separator):
            with suppress(pa.ArrowInvalid):
                return self._parse(block, quoted=False)
        with suppress(pa.ArrowInvalid):
            if quotes_are_sound(block, separator, self._table.backslash):
                return self._parse(block)
        return None

    def _parse(self, data: bytes | memoryview, *, quoted: bool = True) -> pa.Table:
        fields = self._shape.fields()
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            pyarrow.csv.ReadOptions(column_names=self._names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=self._table.separator,
                quote_char=quoted and '"',
                escape_char=self._table.backslash and "\\",
                newlines_in_values=True,
                ignore_empty_lines=False,  # so that rows keep the numbers that a spreadsheet shows
            ),
            pyarrow.csv.ConvertOptions(include_columns=fields, column_types=dict.fromkeys(fields, pa.binary())),
        )

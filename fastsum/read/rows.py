"""What each format's parser gives: columns as stored, and how to get a post's parts from them."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsum.kernels.arrays import is_true, is_valid
from fastsum.read import arrays
from fastsum.read.arrays import Integers, Mask, as_string, byte_lengths, only_where
from fastsum.read.batch import Batch
from fastsum.read.shape import Equals, Flag, Shape, Value

_UNSET = ("", "false", "f", "no", "n", "0", "0.0", "-1", "[]", "{}", "none", "null", "nan", "na", "n/a", "<na>", "-")
_UNSET_IN_SPREADSHEETS = ("falso", "faux", "falsch", "onwaar")


@dataclass
class Rows:
    """A stretch of an input. Its records are numbered from zero; one record can hold many rows, or none."""

    unit: str  # what the user would call a record: "line", "row" or "record"
    records: int
    shape: Shape | None = None
    columns: dict[str, pa.Array] = field(default_factory=dict)
    numbers: Integers | None = None  # the record of each row, unless they correspond one to one
    unreadable: Integers = field(default_factory=lambda: np.zeros(0, np.int64))  # records
    damage: str | None = None  # why nothing after this could be unpacked
    ready: Batch | None = None  # a program's own batch, which needs no work

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def value(self, source: Value) -> pa.Array:
        if isinstance(source, str):
            return self.columns[source]
        fixed = arrays.strings(["", *(before for before, _ in source.parts)])
        columns = [as_string(self.columns[name]) for _, name in source.parts]
        if source.without:
            columns[0] = pc.replace_substring_regex(columns[0], pattern=source.without, replacement="")
        pieces = (piece for pair in zip(fixed[1:], columns, strict=True) for piece in pair)
        return pc.binary_join_element_wise(*pieces, fixed[0])

    def first(self, sources: tuple[Value, ...]) -> pa.Array | None:
        """In each row, the first of these values that is not empty."""
        columns = [self.value(source) for source in sources]
        columns = [column for column in columns if column.null_count < len(column)] or columns[:1]
        return first_filled(columns) if columns else None

    def any_set(self, flags: tuple[Flag, ...]) -> Mask:
        found = np.zeros(len(self), np.bool_)
        for flag in flags:
            if isinstance(flag, Equals):
                found |= arrays.is_one_of(self.columns[flag.field], [flag.value])
            elif (column := self.columns[flag]).null_count < len(column):
                found |= _is_set(column)
        return found


def first_filled(columns: list[pa.Array]) -> pa.Array:
    return columns[0] if len(columns) == 1 else pc.coalesce(*map(without_empty, columns))


def without_empty(column: pa.Array) -> pa.Array:
    column = as_string(column)
    return only_where(column, byte_lengths(column) > 0)


def _is_set(column: pa.Array) -> Mask:
    if pa.types.is_boolean(column.type):
        return is_true(column)
    column = pc.ascii_lower(pc.ascii_trim_whitespace(as_string(column)))
    # A Reddit comment whose parent is the thread itself answers nobody.
    unset = arrays.is_one_of(column, _UNSET + _UNSET_IN_SPREADSHEETS) | arrays.starts_with(arrays.heads(column), "t3_")
    return is_valid(column) & ~unset

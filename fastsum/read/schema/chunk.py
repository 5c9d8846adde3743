"""What each format's parser gives: a part of an input, as columns, and the rules of a shape applied to them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsum.kernels.arrays import Bools, Int64s, is_true, is_valid, to_numpy
from fastsum.read import strings
from fastsum.read.schema.shape import Rule, Rules, Shape
from fastsum.read.strings import matches, without_empty

# A flag is set by a yes, or by what can be a reference to another post. No list could hold every way of saying no.
_YES = "true|t|yes|y|x|on|ja|wahr|waar|oui|vrai|s[iíì]|sim|verdadero|verdadeiro|vero|tak|prawda|да|истина|是|はい"
_REFERENCE = r"[^-#]*[a-z].*[1-9].*|[^-#]*[1-9].*|@\w.*|\[\s*['{\"].*|[a-z]+://.*|[\w.-]{20,}"
_SET = rf"({_YES}|retweet|repost|rt|reply|protected|private)\.?|{_REFERENCE}"
_NO_REFERENCE = r"^(t3_|Err:)"  # a Reddit comment whose parent is the thread answers nobody; LibreOffice's errors


@dataclass
class Chunk:
    """Its records are numbered from zero. One record can hold many rows, or none, and one row can take many lines."""

    records: int
    shape: Shape | None = None
    columns: dict[str, pa.Array] = field(default_factory=dict)
    numbers: Int64s | None = None  # the record of each row, unless they correspond one to one
    skipped: dict[str, Int64s] = field(default_factory=dict)  # records that gave no row, by reason
    unit: str = "line"  # what the user would call a record
    withheld: tuple[tuple[int, int], ...] = ()  # as in a batch, where the file has them ready

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def record_numbers(self) -> Int64s:
        return np.arange(len(self)) if self.numbers is None else self.numbers

    def select(self, keep: Bools) -> "Chunk":
        if keep.all():
            return self
        columns = {name: strings.select(column, keep) for name, column in self.columns.items()}
        return replace(self, columns=columns, numbers=self.record_numbers()[keep])

    def value(self, rule: Rule) -> pa.Array:
        if not rule.operator:
            return self.columns[rule.fields[0]]
        if rule.operator != "join":
            return strings.only_where(strings.as_string(self.columns[rule.fields[0]]), self._is_set(rule))
        nothing, *fixed = strings.from_texts(["", *rule.operand.split("{}")])
        parts = [without_empty(self.columns[name]) for name in rule.fields]
        return pc.binary_join_element_wise(*(p for pair in zip(fixed, parts) for p in pair), fixed[-1], nothing)  # noqa: B905

    def first(self, rules: Rules) -> pa.Array | None:
        """In each row, the first of these values that is not empty."""
        columns = [self.value(rule) for rule in rules]
        columns = [column for column in columns if column.null_count < len(column)] or columns[:1]
        return pc.coalesce(*map(without_empty, columns)) if columns[1:] else next(iter(columns), None)

    def any_set(self, flags: Rules) -> Bools:
        found = np.zeros(len(self), np.bool_)
        for flag in flags:
            found |= self._is_set(flag)
        return found

    def _is_set(self, flag: Rule) -> Bools:
        column = self.columns[flag.fields[0]]
        if flag.operator == "!=":
            return is_true(pc.not_equal(*(without_empty(self.columns[name]) for name in flag.fields)))
        if column.null_count == len(column) and not flag.operator:
            return np.zeros(len(column), np.bool_)
        if pa.types.is_boolean(column.type) and not flag.operator:
            return is_true(column)
        coded = without_empty(column).dictionary_encode("encode")  # flags have few distinct values
        pattern = rf"(?is)^\s*(?:{flag.operand if flag.operator else _SET})\s*$"
        found = matches(coded.dictionary, pattern)
        if flag.operator == "!~":
            found = is_valid(coded.dictionary) & ~found
        elif not flag.operator:
            found &= ~matches(coded.dictionary, _NO_REFERENCE)
        elif matches(strings.from_texts([""]), pattern)[0]:
            found |= ~is_valid(coded.dictionary)
        return found[to_numpy(coded.indices, np.int32)]

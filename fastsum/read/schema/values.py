"""Each part of a post, from the columns that its shape names. A value's meaning never depends on other rows."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsum.clock import HOUR
from fastsum.kernels.arrays import Bools, Int64s, is_valid, to_numpy
from fastsum.read import strings
from fastsum.read.schema import markup
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.sample import PLACEHOLDERS
from fastsum.read.schema.shape import Rules, Shape
from fastsum.read.strings import as_string, matches, only_where, without_empty
from fastsum.read.times.reader import NO_TIME, TimeReader, read_offsets, tweet_id_times

_YEAR = 365 * 24 * HOUR
MIDNIGHT = r"[ T]0?0:00(:00)?[.0]*Z?$"
_ROUNDED = r"""^[\s'="]*(\d([.,]\d+)?[eE]\+?\d+|\d{16,}[.,]0+)[\s'"]*$"""
_WRAPPED_ID = (
    r"""^(?:[\s'="]*|x|id:|tag:.*:)(\d+)(?:\.0)?[\s'"]*$|^https?://[\w.]*(?:twitter|x)\.com/.*/status\w*/(\d+).*$"""
)
_NAME_IN_OBJECT = re.compile(r"""['"](?:screen_?name|user_?name|handle|acct)['"]: ?['"]([^'"]+)""", re.IGNORECASE)


def times_of(chunk: Chunk, shape: Shape, reader: TimeReader) -> Int64s:
    def first(rules: Rules, times: Int64s) -> Int64s:
        for rule in rules:
            if not times.any():
                times = reader.read(_without_midnight(chunk, rule.fields).value(rule))
            elif (missing := times == NO_TIME).any():
                times = times.copy()
                times[missing] = reader.read(_without_midnight(chunk.select(missing), rule.fields).value(rule))
        return times

    none = np.zeros(len(chunk), np.int64)
    ids = chunk.first(shape.tweet_id_time)
    times = first(shape.time, none if ids is None else tweet_id_times(exact_ids(ids)))
    if shape.server_time:
        server = first(shape.server_time, none)
        is_wrong = (times > server) | (times < server - _YEAR)
        times = np.where(is_wrong & (server != NO_TIME), server, times)
    return times


def _without_midnight(chunk: Chunk, fields: tuple[str, ...]) -> Chunk:
    """A date that is to be joined to a time of day may have been through a date-and-time type."""
    if len(fields) == 1:
        return chunk
    dates = pc.replace_substring_regex(as_string(chunk.columns[fields[0]]), pattern=MIDNIGHT, replacement="")
    return Chunk(0, columns=chunk.columns | {fields[0]: dates})


def offsets_of(chunk: Chunk, shape: Shape) -> Int64s:
    name = shape.offset[0].fields[0]
    return read_offsets(chunk.columns[name], 1 if name.lower().endswith(("ms", "msec")) else 1000)


def texts_of(chunk: Chunk, shape: Shape, repost: Bools) -> tuple[pa.Array, Bools]:
    """Also marks the texts that are not valid UTF-8."""
    warnings = {rule.fields[0] for rule in shape.text + shape.original if rule.operator == "join"}
    cleaned = {name: _without_placeholders(chunk.columns[name]) for name in warnings}
    chunk = replace(chunk, columns=chunk.columns | cleaned)
    stored = chunk.first(shape.text)
    assert stored is not None
    text = stored if stored.type in strings.TEXT_TYPES else as_string(stored)
    garbled = is_valid(stored) & ~is_valid(text)
    if repost.any() and (original := chunk.first(shape.original)) is not None:
        text = pc.coalesce(only_where(without_empty(original), repost), as_string(text))
    return getattr(markup, shape.markup)(text) if shape.markup else text, garbled


def is_deleted(text: pa.Array, lengths: Int64s) -> Bools:
    return matches(text, r"^\[(deleted|removed)\]$", among=lengths == len("[deleted]"))


def authors_of(chunk: Chunk, shape: Shape) -> pa.Array | None:
    columns = (chunk.value(rule) for rule in shape.author)
    found = None
    for column in (column for column in columns if column.null_count < len(column)):
        if pa.types.is_floating(column.type):
            column = exact_ids(column)
        column = _without_placeholders(column)
        heads = strings.heads(column)
        column = only_where(column, ~matches(column, _ROUNDED, among=np.isin(heads >> 8 & 0xFF, list(b".,Ee"))))
        # A script that saves a table leaves the author's whole profile in one cell.
        column = strings.rewrite(column, strings.starts_with(heads, "{"), _name_in_object)
        found = without_empty(column) if found is None else pc.coalesce(found, without_empty(column))
        if not found.null_count:
            break
    return found


def _name_in_object(written: str) -> str:
    return match[1] if (match := _NAME_IN_OBJECT.search(written)) else ""


def languages_of(chunk: Chunk, shape: Shape) -> pa.Array | None:
    return None if (column := chunk.first(shape.language)) is None else _without_placeholders(column)


def _without_placeholders(column: pa.Array) -> pa.Array:
    column = as_string(column)
    return only_where(column, ~strings.is_one_of(pc.ascii_lower(pc.ascii_trim_whitespace(column)), PLACEHOLDERS))


def exact_ids(ids: pa.Array) -> pa.Array:
    """Without quotes and prefixes, and null where an id has been through a float and lost digits."""
    if pa.types.is_floating(ids.type):
        ids = ids.cast(pa.float64())
        return only_where(ids, abs(to_numpy(ids, np.float64)) < 2**53).cast(pa.int64(), safe=False)
    if pa.types.is_signed_integer(ids.type):
        return ids.cast(pa.int64())
    data = strings.bytes_of(ids)[0] if ids.type in (pa.binary(), pa.string()) else None
    if data is not None and len(data) and ord("0") <= data.min() <= data.max() <= ord("9"):
        return without_empty(ids.view(pa.string()))
    ids = _without_placeholders(ids)
    if not matches(ids, r"""^([\s'="]|\d+[.,\s]|\d[eE]|x\d+$|id:|tag:|https?://[\w.]*(twitter|x)\.com/)""").any():
        return ids
    return pc.replace_substring_regex(
        only_where(ids, ~matches(ids, _ROUNDED)), pattern=_WRAPPED_ID, replacement=r"\1\2"
    )

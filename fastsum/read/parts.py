"""Each part of a post, from the columns that its shape names."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsum.kernels.arrays import is_valid, to_numpy
from fastsum.read import arrays
from fastsum.read.arrays import Integers, Mask, as_string, matches, only_where
from fastsum.read.limits import SAMPLE_ROWS
from fastsum.read.rows import Rows, first_filled, without_empty
from fastsum.read.shape import Shape
from fastsum.read.times import NO_TIME, Clock, tweet_id_times

_DELETED = ("[deleted]", "[removed]")


def times_of(rows: Rows, shape: Shape, clock: Clock) -> Integers:
    times = None
    for source in shape.time:
        column = rows.value(source)
        found = clock.read(tweet_id_times(column) if shape.time_from_id else column)
        times = found if times is None else np.where(times == NO_TIME, found, times)
        if times.all():
            break
    assert times is not None
    return times


def texts_of(rows: Rows, shape: Shape, repost: Mask) -> tuple[pa.Array, Mask]:
    """Also marks the texts that are not valid UTF-8."""
    stored = rows.first(shape.text)
    assert stored is not None
    text = stored if stored.type in arrays.TEXT_TYPES else as_string(stored)
    garbled = is_valid(stored) & ~is_valid(text)
    if repost.any() and (original := rows.first(shape.original)) is not None:
        text = first_filled([only_where(as_string(original), repost), text])
    for pattern, replacement in shape.rewrites:
        text = pc.replace_substring_regex(as_string(text), pattern=pattern, replacement=replacement)
    return text, garbled


def is_deleted(text: pa.Array, lengths: Integers) -> Mask:
    deleted = lengths == len(_DELETED[0])
    if deleted.any():
        deleted[deleted.copy()] = arrays.is_one_of(arrays.select(text, deleted), _DELETED)
    return deleted


def authors_of(rows: Rows, shape: Shape) -> pa.Array | None:
    if (column := rows.first(shape.author)) is None:
        return None
    column = without_empty(column)
    return only_where(column, ~is_deleted(column, arrays.byte_lengths(column)))


def ids_of(rows: Rows, shape: Shape) -> pa.Array | None:
    """Null where an id has been through a float and lost digits."""
    if (ids := rows.first(shape.id)) is None:
        return None
    if pa.types.is_floating(ids.type):
        ids = ids.cast(pa.float64())
        return only_where(ids, abs(to_numpy(ids, np.float64)) < 2**53).cast(pa.int64(), safe=False)
    if pa.types.is_signed_integer(ids.type):
        return ids.cast(pa.int64())
    ids = without_empty(ids)
    if shape.id_prefix:
        ids = pc.replace_substring_regex(ids, pattern=shape.id_prefix, replacement="")
    has_punctuation = arrays.string_bytes(ids)[0].min(initial=255) < ord("0")
    if has_punctuation and matches(ids, r"""^([\s'="]|\d+[.,\s]|\d[eE]\+)""").any():
        ids = only_where(ids, ~matches(ids, r"^\s*(\d([.,]\d+)?[eE]\+?\d+|\d{16,}[.,]0+)\s*$"))
        ids = pc.replace_substring_regex(ids, pattern=r"""^[\s'="]*(\d+)(?:\.0)?[\s"]*$""", replacement=r"\1")
    return ids


def identify_posts(ids: pa.Array, text: pa.Array) -> bool:
    """False for a column that numbers groups of posts, or that a spreadsheet has cut to fifteen digits."""
    written = as_string(ids[:SAMPLE_ROWS]).to_pylist()
    pairs = {(id_, post) for id_, post in zip(written, text[:SAMPLE_ROWS].to_pylist(), strict=True) if id_}
    distinct = {id_ for id_, _ in pairs}
    rounded = len(distinct) > 1 and all(len(id_) > 17 and id_.endswith("000") for id_ in distinct)
    return not rounded and 2 * len(distinct) >= len(pairs)

"""Kernels over the numbers of a selection's rows: sampling, counting, and putting in order."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.store.census import Census
from fastsum.store.flags import FLAG_VALUES
from fastsum.store.runs import Numbers, Selection

SAMPLE_BITS = 16
TIME, FINGERPRINT, FLAGS, AUTHOR = range(4)


@kernel
def _sample(
    numbers: Numbers, rows: Int64s, first: int, crowds: Int64s, max_rate: int, skipped: int, kept: Int64s
) -> int:
    count = 0
    for row in rows:
        wanted = numbers.flags[unsigned(row)] & skipped == 0
        if len(crowds):
            crowd = crowds[unsigned(numbers.time[unsigned(row)] // MINUTE - first)]
            wanted &= (numbers.fingerprint[unsigned(row)] & (1 << SAMPLE_BITS) - 1) * crowd < max_rate << SAMPLE_BITS
        kept[unsigned(count)] = row
        count += wanted
    return count


def sample(selection: Selection, crowds: Census, max_rate: int, skipped: int) -> Selection:
    """Of a minute with more than `max_rate` posts, about that many, chosen by a hash of their text.

    Posts with a flag in `skipped` are left out.
    """
    first, last = (selection.numbers.time.item(selection.rows[end]) // MINUTE for end in (0, -1))
    sizes, kept = crowds.dense(first, last + 1), np.empty_like(selection.rows)
    crowded = sizes.max() > max_rate
    count = _sample(selection.numbers, selection.rows, first, sizes if crowded else sizes[:0], max_rate, skipped, kept)
    selection = selection._replace(rows=kept[:count])
    return selection.unmapped() if crowded else selection


@kernel
def _count(
    numbers: Numbers, rows: Int64s, edges: Int64s, between: Int64s, start: int, end: int, by_flags: Int64s
) -> None:
    place = 0
    for row in rows:
        time = numbers.time[unsigned(row)]
        while time >= edges[unsigned(place + 1)]:
            place += 1
        while time < edges[unsigned(place)]:
            place -= 1
        between[unsigned(place)] += 1
        by_flags[numbers.flags[unsigned(row)]] += (start <= time) & (time < end)


def count_posts(
    selections: Iterable[Selection], spans: Sequence[tuple[int, int]], start: int, end: int
) -> tuple[list[int], Int64s]:
    """The posts in each span of time; and from `start` to `end`, those with each value of their flags."""
    times = [[math.ceil(time) for time in span] for span in spans]  # a user's detector may give fractions
    edges = np.array(sorted({-(2**62), 2**62}.union(*times)), np.int64)
    between, by_flags = np.zeros(len(edges), np.int64), np.zeros(FLAG_VALUES, np.int64)
    for selection in selections:
        _count(selection.numbers, selection.rows, edges, between[1:], start, end, by_flags)
    before = dict(zip(edges.tolist(), between.cumsum().tolist(), strict=True))
    return [before[last] - before[first] for first, last in times], by_flags


@kernel
def _collect(numbers: Numbers, rows: Int64s, columns: Int64s, done: int) -> None:
    for place, row in enumerate(rows):
        at, to = unsigned(row), unsigned(done + place)
        columns[TIME, to], columns[FINGERPRINT, to] = numbers.time[at], numbers.fingerprint[at]
        columns[FLAGS, to] = numbers.flags[at]


@kernel
def _sort_keys(columns: Int64s, keys: Int64s) -> None:
    """The time, then as many of the top bits of a hash of the rest as there is room for."""
    earliest, latest = 2**62, 0
    for time in columns[TIME]:
        earliest, latest = min(earliest, time), max(latest, time)
    spare = 62
    while latest > earliest and latest - earliest >> 62 - spare:
        spare -= 1
    for post in range(len(keys)):
        rest = columns[FINGERPRINT, post] + columns[AUTHOR, post] + (columns[FLAGS, post] << 57)
        keys[post] = columns[TIME, post] - earliest << spare | rest >> 63 - spare & (1 << spare) - 1


def in_content_order(selections: Sequence[Selection], authors: Int64s) -> tuple[Int64s, Int64s]:
    """The order of the selections' rows by their content alone, and in that order their TIME, FINGERPRINT and so on."""
    columns, keys, done = np.empty((AUTHOR + 1, len(authors)), np.int64), np.empty_like(authors), 0
    columns[AUTHOR] = authors
    for selection in selections:
        _collect(selection.numbers, selection.rows, columns, done)
        done += len(selection.rows)
    _sort_keys(columns, keys)
    order = keys.argsort()
    return order, columns.take(order, axis=1, mode="clip")

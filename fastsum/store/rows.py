"""Kernels over the numbers of a selection's rows: counting, and putting in order."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.store.flags import FLAG_VALUES
from fastsum.store.runs import Numbers, Selection

TIME, FINGERPRINT, FLAGS, AUTHOR = range(4)
PLACEHOLDER_SHARE, PLACEHOLDER_MINUTES = 0.25, 10  # a name that opens more of the minutes than both is nobody's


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
    ordered = columns.take(order, axis=1, mode="clip")
    ties = np.flatnonzero(np.diff(keys.take(order)) == 0)
    if (ordered[:, ties] != ordered[:, ties + 1]).any():  # months of time leave few bits for the hash
        order = np.lexsort((*columns, keys))
        ordered = columns[:, order]
    _forget_placeholder(ordered[TIME], ordered[AUTHOR])
    return order, ordered


def _forget_placeholder(time: Int64s, authors: Int64s) -> None:
    """A name on a large share of the posts, minute after minute, stands for "unknown". A bot's flood is shorter."""
    if not authors.any():
        return
    names, minutes = np.unique(authors[np.append(0, 1 + np.flatnonzero(np.diff(time // MINUTE)))], return_counts=True)
    for name in names[minutes > max(PLACEHOLDER_SHARE * minutes.sum(), PLACEHOLDER_MINUTES)]:
        authors[authors == name] = 0


def page_of(selections: Sequence[Selection], offset: int, limit: int) -> tuple[list[Selection], Int64s]:
    """Some of their posts in order of time: shorter selections, and places in the rows of those, joined."""
    times = [some.times() for some in selections]
    ordered = np.concatenate([np.empty(0, np.int64), *times])
    ordered.sort(kind="stable")  # which is quick for times that are nearly in order
    if not len(page := ordered[offset : offset + limit]):
        return [], page
    near = [
        some._replace(rows=rows)
        for some, time in zip(selections, times, strict=True)
        if len(rows := some.rows[(page[0] <= time) & (time <= page[-1])])
    ]
    order, _ = in_content_order(near, np.zeros(sum(len(some.rows) for some in near), np.int64))
    return near, order[offset - ordered.searchsorted(page[0]) :][:limit]

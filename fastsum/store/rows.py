"""Kernels over the numbers of a piece's rows: sampling, counting, and putting in order."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Ints
from fastsum.kernels.jit import kernel, unsigned
from fastsum.store.census import Census
from fastsum.store.runs import FLAG_VALUES, Numbers, Piece

SAMPLE_BITS = 16
TIME, FINGERPRINT, FLAGS, AUTHOR = range(4)


@kernel
def _sample(numbers: Numbers, rows: Ints, first: int, crowds: Ints, max_rate: int, unloaded: int, kept: Ints) -> int:
    count = 0
    for row in rows:
        wanted = numbers.flags[unsigned(row)] & unloaded == 0
        if len(crowds):
            crowd = crowds[unsigned(numbers.time[unsigned(row)] // MINUTE - first)]
            wanted &= (numbers.fingerprint[unsigned(row)] & (1 << SAMPLE_BITS) - 1) * crowd < max_rate << SAMPLE_BITS
        kept[unsigned(count)] = row
        count += wanted
    return count


def sample(piece: Piece, crowds: Census, max_rate: int, unloaded: int) -> Piece:
    """Of a minute with more than `max_rate` posts, about that many, chosen by a hash of their text.

    Posts with a flag in `unloaded` are left out.
    """
    first, last = (piece.numbers.time.item(piece.rows[end]) // MINUTE for end in (0, -1))
    sizes, kept = crowds.dense(first, last + 1), np.empty_like(piece.rows)
    crowded = sizes.max() > max_rate
    count = _sample(piece.numbers, piece.rows, first, sizes if crowded else sizes[:0], max_rate, unloaded, kept)
    piece = piece._replace(rows=kept[:count])
    return piece.unmapped() if crowded else piece


class Held(NamedTuple):
    """Counts of posts, whether they are loaded or not."""

    before: dict[int, int]  # for each of some times, the posts that are earlier
    by_flags: Ints  # within some span, the posts with each value of their flags


@kernel
def _count(numbers: Numbers, rows: Ints, edges: Ints, between: Ints, start: int, end: int, by_flags: Ints) -> None:
    place = 0
    for row in rows:
        time = numbers.time[unsigned(row)]
        while time >= edges[unsigned(place + 1)]:
            place += 1
        while time < edges[unsigned(place)]:
            place -= 1
        between[unsigned(place)] += 1
        by_flags[numbers.flags[unsigned(row)]] += (start <= time) & (time < end)


def count_held(pieces: Iterable[Piece], times: Iterable[int], start: int, end: int) -> Held:
    ascending = sorted(set(times))
    edges = np.array([-(2**62), *map(math.ceil, ascending), 2**62], np.int64)  # a user's detector may give fractions
    between, by_flags = np.zeros(len(edges) - 1, np.int64), np.zeros(FLAG_VALUES, np.int64)
    for piece in pieces:
        _count(piece.numbers, piece.rows, edges, between, start, end, by_flags)
    return Held(dict(zip(ascending, between[:-1].cumsum().tolist(), strict=True)), by_flags)


@kernel
def _collect(numbers: Numbers, rows: Ints, columns: Ints, done: int) -> None:
    for place, row in enumerate(rows):
        at, to = unsigned(row), unsigned(done + place)
        columns[TIME, to], columns[FINGERPRINT, to] = numbers.time[at], numbers.fingerprint[at]
        columns[FLAGS, to] = numbers.flags[at]


@kernel
def _sort_keys(columns: Ints, keys: Ints) -> None:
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


def in_content_order(pieces: Sequence[Piece], authors: Ints) -> tuple[Ints, Ints]:
    """The order of the pieces' rows by their content alone, and in that order their TIME, FINGERPRINT and so on."""
    columns, keys, done = np.empty((AUTHOR + 1, len(authors)), np.int64), np.empty_like(authors), 0
    columns[AUTHOR] = authors
    for piece in pieces:
        _collect(piece.numbers, piece.rows, columns, done)
        done += len(piece.rows)
    _sort_keys(columns, keys)
    order = keys.argsort()
    return order, columns.take(order, axis=1, mode="clip")

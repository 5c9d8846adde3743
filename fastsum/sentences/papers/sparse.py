"""Posts as sparse rows of word counts, and k-means over them."""

import math
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.text.tokenizer.tokens import Tokens

EUCLIDEAN, COSINE, MANHATTAN = range(3)
DISTANCES = {"euclidean": EUCLIDEAN, "cosine": COSINE, "manhattan": MANHATTAN}
MOST_ROUNDS = 30


class SparseRows(NamedTuple):
    """Row r has `values` at `columns` from starts[r] to starts[r + 1], and lies at `time[r]` on one more axis."""

    starts: Int64s
    columns: Int32s
    values: Float64s
    time: Float64s

    def owners(self) -> Int64s:
        """The row of each value."""
        return np.repeat(np.arange(len(self.time)), np.diff(self.starts))

    def lengths(self) -> Float64s:
        return np.sqrt(np.bincount(self.owners(), self.values**2, len(self.time)))

    def weighted(self, weights: Float64s) -> "SparseRows":
        return self._replace(values=self.values * weights[self.columns])

    def at_unit_length(self) -> "SparseRows":
        return self._replace(values=self.values / np.maximum(self.lengths(), 1e-12)[self.owners()])


class Centres(NamedTuple):
    words: Float64s  # a row for each word, a column for each centre
    time: Float64s


@kernel
def _gather(tokens: Tokens, spans: Int64s, skip: int, features: Int32s, rows: SparseRows) -> None:
    written = 0
    for span in range(len(spans)):
        first = written
        for token in range(spans[span, 1], spans[span, 2]):
            feature = features[unsigned(tokens.ids[unsigned(token)])]
            if feature < 0 or tokens.marks[unsigned(token)] & skip:
                continue
            place = first
            while place < written and rows.columns[place] != feature:
                place += 1
            if place == written:
                rows.columns[place], rows.values[place] = feature, 0
                written += 1
            rows.values[place] += 1
        rows.starts[span + 1] = written


def rows_of(tokens: Tokens, spans: Int64s, skip: int, features: Int32s, time: Float64s | None = None) -> SparseRows:
    """Counts of `features[word]`, which is negative for a word to leave out."""
    room = int((spans[:, 2] - spans[:, 1]).sum())
    rows = SparseRows(
        np.zeros(len(spans) + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room),
        np.zeros(len(spans)) if time is None else time,
    )
    _gather(tokens, spans, skip, features, rows)
    return rows._replace(columns=rows.columns[: rows.starts[-1]], values=rows.values[: rows.starts[-1]])


@kernel
def assign(rows: SparseRows, centres: Centres, sizes: Float64s, kind: int, nearest: Int64s, distances: Float64s) -> int:
    """Give each row to its nearest centre, and return how many moved. `sizes` are the centres' norms, in words.

    The time axis adds its own term, which alone rules out most centres without a look at the words.
    """
    moved = 0
    count = len(centres.time)
    for row in range(len(nearest)):
        best, least = nearest[row], np.inf
        for turn in range(-1, count):
            centre = nearest[row] if turn < 0 else turn
            apart = abs(rows.time[row] - centres.time[centre])
            distance = apart * apart if kind == EUCLIDEAN else apart
            if distance >= least or turn == nearest[row]:
                continue
            product = own = 0.0
            for place in range(rows.starts[row], rows.starts[row + 1]):
                value, middle = (
                    rows.values[unsigned(place)],
                    centres.words[unsigned(rows.columns[unsigned(place)]), centre],
                )
                own += abs(value - middle) - middle if kind == MANHATTAN else value * value
                product += value * middle
            if kind == EUCLIDEAN:
                distance += own - 2 * product + sizes[centre] ** 2
            elif kind == COSINE:
                distance += 1 - (product / (math.sqrt(own) * sizes[centre]) if product > 0 else 0)
            else:
                distance += own + sizes[centre]
            if distance < least:
                best, least = centre, distance
        moved += best != nearest[row]
        nearest[row], distances[row] = best, least
    return moved


@kernel
def _add_up(rows: SparseRows, nearest: Int64s, presence: bool, totals: Float64s) -> None:
    for row in range(len(nearest)):
        for place in range(rows.starts[row], rows.starts[row + 1]):
            totals[unsigned(rows.columns[place]), unsigned(nearest[row])] += 1 if presence else rows.values[place]


def _move(rows: SparseRows, nearest: Int64s, centres: Centres, kind: int) -> None:
    """Each centre goes to the mean of its rows or, for Manhattan distance, their median. An empty one stays."""
    members = np.bincount(nearest, minlength=len(centres.time))
    held = members > 0
    totals = np.zeros_like(centres.words)
    _add_up(rows, nearest, kind == MANHATTAN, totals)
    if kind != MANHATTAN:
        centres.words[:, held] = totals[:, held] / members[held]
        centres.time[held] = np.bincount(nearest, rows.time, len(members))[held] / members[held]
        return
    middles = np.cumsum(members) - members + (members - 1) // 2
    centres.time[held] = rows.time[np.lexsort((rows.time, nearest))[middles[held]]]
    centres.words[:, held] = 0  # the median of any word that no more than half of the rows have
    owners = np.repeat(nearest, np.diff(rows.starts))
    common = np.flatnonzero((2 * totals > members)[rows.columns, owners])
    columns, owners, values = rows.columns[common], owners[common], rows.values[common]
    for word, centre in np.argwhere(2 * totals > members):
        present = np.sort(values[(columns == word) & (owners == centre)])
        centres.words[word, centre] = present[(members[centre] - 1) // 2 - (members[centre] - len(present))]


def k_means(rows: SparseRows, centres: Centres, kind: int) -> tuple[Int64s, Float64s]:
    """Each row's cluster and its distance from the centre. Moves `centres`."""
    nearest, distances = np.zeros(len(rows.time), np.int64), np.empty(len(rows.time))
    for turn in range(MOST_ROUNDS):
        sizes = np.linalg.norm(centres.words, 1 if kind == MANHATTAN else 2, axis=0)
        if not assign(rows, centres, sizes, kind, nearest, distances) and turn:
            break
        _move(rows, nearest, centres, kind)
    return nearest, distances

"""Tells a stream in which something happens from posts in random order, where chance makes weak runs too.

In a real stream, people use a word soon after others have, all the time. Where they do not, only a run that is
too strong for chance can be a moment.
"""

import math

import numpy as np

from fastsum.kernels.arrays import Float64s, Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.moments.rates import PAST
from fastsum.moments.stream import EVERY_POST, Index, Stream

SOON = 12  # places
MOST_SOON = 4  # uses that are counted there; a word with more than one expected is left out
RARE = 0.3  # uses, added to those expected so that one chance repeat of a rare word counts for little
WIDE, NEAR = (-2000, 1000), ((-400, 0), (0, 100))  # places around a run: for the test, and for the model to weigh
# Real posts in random order stay below these: a number of standard errors, and a run's score.
LEAST_CLUSTERING, SURE_SCORE = 4.6, 18


@kernel
def _add_surplus(index: Index, surplus: Float64s) -> None:
    """For each post: how much more its words were used just before it than in its past. Chance gives a mean of 0."""
    places, before = index.places, index.before
    for use in range(index.starts[EVERY_POST + 1], len(before)):
        place, earlier, soon = places[unsigned(use)], before[unsigned(use)], 0
        for back in range(1, MOST_SOON + 1):
            soon += (back <= earlier) & (places[unsigned(max(use - back, 0))] >= place - SOON)
        expected = np.float32(earlier * SOON) / np.float32(min(max(place, SOON), PAST))
        surplus[unsigned(place)] += (expected < 1) * (soon - expected) / math.sqrt(expected + np.float32(RARE))


def clustering(stream: Stream, places: Int32s, horizons: Int64s) -> Float64s:
    """How clustered words are around each place, in standard errors: a row for WIDE, and one for each of NEAR.

    Only the posts before a place's horizon count.
    """
    surplus = np.zeros(len(stream) + 1)
    _add_surplus(stream.index, surplus[1:])
    total, squares = np.cumsum(surplus), np.cumsum(surplus**2)
    first, end = np.clip(np.transpose([WIDE, *NEAR])[..., None] + places, 0, horizons)
    return (total[end] - total[first]) / np.sqrt(squares[end] - squares[first] + 1)

"""What a text is worth to a moment: the sum over its distinct words, of which few are worth anything."""

from typing import NamedTuple

from fastsum.kernels.arrays import Floats, Ints
from fastsum.kernels.jit import step, unsigned
from fastsum.text.content import TAGGED, WAY, WAY_BITS, Content

MOST_WORDS = 63  # so that a set of them is one integer


class Worth(NamedTuple):
    words: Ints
    values: Floats  # MOST_WORDS + 1 of them: a zero, and then the words'
    places: Ints  # of each word of the vocabulary in `values`: all zeros, but between `enter` and `leave`


@step
def enter(worth: Worth) -> None:
    for place, word in enumerate(worth.words):
        worth.places[word] = place + 1


@step
def leave(worth: Worth) -> None:
    for word in worth.words:
        worth.places[word] = 0


@step
def worth_of_post(worth: Worth, content: Content, post: int) -> float:
    total = 0.0
    for place in range(content.firsts[unsigned(post)], content.firsts[unsigned(post + 1)]):
        entry = content.entries[unsigned(place)]
        total += worth.values[unsigned(worth.places[unsigned(entry >> WAY_BITS)] * (entry & WAY <= TAGGED))]
    return total


@step
def worth_of_tokens(worth: Worth, ids: Ints, first: int, end: int) -> float:
    total, seen = 0.0, 0
    for token in range(first, end):
        place = worth.places[unsigned(ids[unsigned(token)])]
        total += worth.values[unsigned(place * (~seen >> place & 1))]
        seen |= 1 << place
    return total

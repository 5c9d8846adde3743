"""How often words occur among some spans. Work and memory follow the spans, not the vocabulary."""

from typing import NamedTuple

import numpy as np

from fastsum.arrays import Ints
from fastsum.jit import kernel, unsigned
from fastsum.text.marks import CAPITAL, HASHTAG, OPENS, SHOUTED
from fastsum.text.tokens import Tokens

# A word's tally has, for each way of writing it, the uses and the last token; then its spans, and the last of them.
PLAIN, NAMED, SHOUT, TAGGED, OPENING = range(5)
WAYS = 5
SPANS, LAST_SPAN = 2 * WAYS, 2 * WAYS + 1
_WRITING = OPENS | HASHTAG | CAPITAL | SHOUTED
_WAY_OF = np.array(
    [
        TAGGED if mark & HASHTAG else SHOUT if mark & SHOUTED else OPENING if mark & OPENS else bool(mark & CAPITAL)
        for mark in range(_WRITING + 1)
    ],
    np.uint8,
)


class WordCounts(NamedTuple):
    """One entry for each distinct word, in order of first use."""

    words: Ints
    uses: Ints
    posts: Ints
    plain: Ints  # uses within a sentence, in lower case
    named: Ints  # and with a capital
    tagged: Ints  # uses as a hashtag
    example: Ints  # a token with its most ordinary spelling


@kernel
def _count(tokens: Tokens, spans: Ints, skip: int, tallies: Ints, found: Ints) -> int:
    distinct = 0
    for span in range(len(spans)):
        for token in range(spans[span, 1], spans[span, 2]):
            mark = tokens.marks[unsigned(token)]
            # Skipped tokens are tallied under word 0, since a branch here cannot be predicted.
            word = unsigned(tokens.ids[unsigned(token)] * (mark & skip == 0))
            way, last = _WAY_OF[mark & _WRITING], tallies[word, LAST_SPAN]
            found[0, unsigned(distinct)] = word
            distinct += (last == 0) & (word != 0)
            tallies[word, way] += 1
            tallies[word, unsigned(WAYS + way)] = token
            tallies[word, SPANS] += last != span + 1
            tallies[word, LAST_SPAN] = span + 1
    for entry in range(distinct):
        tally = tallies[found[0, entry]]
        usual, uses = PLAIN, 0
        for way in range(WAYS):
            uses += tally[way]
            if tally[way] > tally[usual] and (way <= SHOUT or tally[usual] == 0):
                usual = way
        found[1, entry], found[2, entry], found[3, entry] = uses, tally[SPANS], tally[PLAIN]
        found[4, entry], found[5, entry], found[6, entry] = tally[NAMED], tally[TAGGED], tally[WAYS + usual]
        for place in range(LAST_SPAN + 1):
            tally[place] = 0
    return distinct


class WordCounter:
    def __init__(self, tokens: Tokens, words: int) -> None:
        self._tokens = tokens
        self._tallies = np.zeros((words, LAST_SPAN + 1), np.int32)
        self._found = np.empty((len(WordCounts._fields), words + 1), np.int64)

    def count(self, spans: Ints, skip: int) -> WordCounts:
        """Count the tokens that have none of the marks in `skip`, and never links."""
        distinct = _count(self._tokens, spans, skip, self._tallies, self._found)
        return WordCounts(*self._found[:, :distinct].copy())

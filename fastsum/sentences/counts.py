"""How often words occur among some spans. Work and memory follow the spans, not the vocabulary."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.text.tokenizer.tokens import Tokens

USES, SPANS, LAST_SPAN = range(3)
STRIDE = 4  # places in `tallies` for each word: the three above, rounded up to a power of two


class WordCounts(NamedTuple):
    """One entry for each distinct word, in order of first use."""

    words: Int64s
    uses: Int64s
    posts: Int64s


@kernel
def _count(tokens: Tokens, spans: Int64s, skip: int, tallies: Int32s, found: Int64s) -> int:
    words, distinct = found[0], 0
    for span in range(len(spans)):
        for token in range(spans[span, 1], spans[span, 2]):
            # A skipped token adds nothing, since a branch here cannot be predicted.
            word, counts = tokens.ids[unsigned(token)], tokens.marks[unsigned(token)] & skip == 0
            uses, spans_with, last = word * STRIDE + USES, word * STRIDE + SPANS, word * STRIDE + LAST_SPAN
            words[unsigned(distinct)] = word
            distinct += counts & (tallies[unsigned(uses)] == 0)
            tallies[unsigned(uses)] += counts
            tallies[unsigned(spans_with)] += counts & (tallies[unsigned(last)] != span + 1)
            tallies[unsigned(last)] = max(tallies[unsigned(last)], (span + 1) * counts)
    for entry in range(distinct):
        tally = tallies[unsigned(words[entry] * STRIDE) :]
        found[1, entry], found[2, entry] = tally[USES], tally[SPANS]
        tally[USES] = tally[SPANS] = tally[LAST_SPAN] = 0
    return distinct


class WordCounter:
    def __init__(self, tokens: Tokens, words: int) -> None:
        self._tokens = tokens
        self._tallies = np.zeros(words * STRIDE, np.int32)
        self._found = np.empty((len(WordCounts._fields), words + 1), np.int64)

    def count(self, spans: Int64s, skip: int) -> WordCounts:
        """Count the tokens that have none of the marks in `skip`."""
        distinct = _count(self._tokens, spans, skip, self._tallies, self._found)
        return WordCounts(*self._found[:, :distinct].copy())

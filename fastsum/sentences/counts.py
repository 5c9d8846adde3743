"""How often words occur among some spans. Work and memory follow the spans, not the vocabulary."""

from typing import NamedTuple

import numpy as np

from fastsum.arrays import Ints
from fastsum.jit import kernel, unsigned
from fastsum.text.marks import CAPITAL, HASHTAG, OPENS, SHOUTED
from fastsum.text.tokens import Tokens

USES, POSTS, INNER, NAMED, TAGGED, EXAMPLE, _LAST_SPAN, _SHOUTS = range(8)


class WordCounts(NamedTuple):
    """One entry for each distinct word, in order of first use."""

    words: Ints
    uses: Ints
    posts: Ints
    inner: Ints  # uses that are no hashtag, no shout and do not open a sentence
    named: Ints  # those of them with a capital
    tagged: Ints  # uses as a hashtag
    example: Ints  # a token with its most ordinary spelling


@kernel
def _count(tokens: Tokens, spans: Ints, skip: int, places: Ints, words: Ints, counts: Ints) -> int:
    distinct = 0
    for span in range(len(spans)):
        for token in range(spans[span, 1], spans[span, 2]):
            mark = tokens.marks[unsigned(token)]
            if mark & skip:
                continue
            word = unsigned(tokens.ids[unsigned(token)])
            if places[word] == 0:
                words[distinct] = word
                counts[distinct] = 0
                counts[distinct, EXAMPLE], counts[distinct, _LAST_SPAN] = token, -1
                distinct += 1
                places[word] = distinct
            entry = unsigned(places[word] - 1)
            inner = mark & (OPENS | SHOUTED | HASHTAG) == 0
            counts[entry, USES] += 1
            counts[entry, POSTS] += counts[entry, _LAST_SPAN] != span
            counts[entry, _LAST_SPAN] = span
            counts[entry, INNER] += inner
            counts[entry, NAMED] += inner & (mark & CAPITAL != 0)
            counts[entry, TAGGED] += mark & HASHTAG != 0
            counts[entry, _SHOUTS] += mark & SHOUTED != 0
            acronym = 2 * counts[entry, _SHOUTS] > counts[entry, USES]
            usual_case = (mark & CAPITAL != 0) == (2 * counts[entry, NAMED] >= counts[entry, INNER])
            if (acronym & (mark & SHOUTED != 0)) | (inner & usual_case & (not acronym)):
                counts[entry, EXAMPLE] = token
    for entry in range(distinct):
        places[words[entry]] = 0
    return distinct


class WordCounter:
    def __init__(self, tokens: Tokens, words: int) -> None:
        self._tokens = tokens
        self._places, self._words = np.zeros(words, np.int32), np.empty(words, np.int64)
        self._counts = np.empty((words, 8), np.int32)

    def count(self, spans: Ints, skip: int) -> WordCounts:
        """Count the tokens that have none of the marks in `skip`."""
        distinct = _count(self._tokens, spans, skip, self._places, self._words, self._counts)
        return WordCounts(self._words[:distinct].copy(), *self._counts[:distinct, :_LAST_SPAN].T.copy())

"""Runs of tokens within a post: sentences, mostly."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Int64s, ranges
from fastsum.kernels.jit import kernel, unsigned
from fastsum.text.tokenizer.marks import DANGLING, HASHTAG, LINK, MENTION, OPENS
from fastsum.text.tokenizer.tokens import Tokens

MOST_TOKENS = 60  # a longer run is a paragraph without full stops


class Span(NamedTuple):
    post: int
    first: int  # token
    end: int


@kernel
def _longest(tokens: Tokens, rows: Int64s, spans: Int64s) -> int:
    count = 0
    for post in rows:
        best_first = best_end = 0
        first = end = previous = 0  # the sentence so far, which is empty while they are equal
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            empty = (mark & OPENS != 0) | (first == end)
            needed = (mark & HASHTAG != 0) & (previous & DANGLING != 0) & (not empty)  # "a goal for #USA"
            shown = needed | (mark & (HASHTAG | LINK | MENTION * empty) == 0)
            first = token if empty else first
            end = token + 1 if shown else first if empty else end
            longer = (best_end - best_first < end - first) & (end - first <= MOST_TOKENS)
            best_first, best_end, previous = first if longer else best_first, end if longer else best_end, mark
        if best_end:
            spans[count, 0], spans[count, 1], spans[count, 2] = post, best_first, best_end
            count += 1
    return count


def longest_sentences(tokens: Tokens, rows: Int64s) -> Int64s:
    """A row (post, first, end) for each post's longest sentence, without the hashtags and links at its ends."""
    spans = np.empty((len(rows), 3), np.int64)
    return spans[: _longest(tokens, rows, spans)]


def whole_posts(tokens: Tokens, rows: Int64s) -> Int64s:
    spans = np.empty((len(rows), 3), np.int64)
    spans[:, 0], spans[:, 1], spans[:, 2] = rows, tokens.firsts[rows], tokens.firsts[1:][rows]
    return spans


def quotable_posts(tokens: Tokens, rows: Int64s) -> Int64s:
    """Whole posts, but for essays."""
    return whole_posts(tokens, rows[tokens.firsts[1:][rows] - tokens.firsts[rows] <= 2 * MOST_TOKENS])


def tokens_of(spans: Int64s) -> tuple[Int64s, Int64s]:
    """For each token in the spans, the number of its span and its own."""
    return np.repeat(np.arange(len(spans)), spans[:, 2] - spans[:, 1]), ranges(spans[:, 1], spans[:, 2])

"""Each post's distinct content words: no stop words, links, mentions or emoji. That is about half of its tokens."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.text.tokenizer.marks import CAPITAL, HASHTAG, NO_CONTENT, OPENS, SHOUTED
from fastsum.text.tokenizer.tokens import Tokens

# The way a word is written at its first use in a post. A post may have it once as a hashtag and once not, and the
# later of the two is AGAIN.
PLAIN, NAMED, SHOUT, OPENING, TAGGED, TAGGED_AGAIN, AGAIN = range(7)
WAY_BITS = 3
WAY = (1 << WAY_BITS) - 1
_WRITING = OPENS | HASHTAG | CAPITAL | SHOUTED
_WAY_OF = np.array(
    [
        TAGGED if mark & HASHTAG else SHOUT if mark & SHOUTED else OPENING if mark & OPENS else bool(mark & CAPITAL)
        for mark in range(_WRITING + 1)
    ],
    np.uint8,
)


class Content(NamedTuple):
    entries: Int32s  # a word's id, shifted left by WAY_BITS, and its way
    firsts: Int64s  # post p has the entries from firsts[p] to firsts[p + 1]


@step
def way_of(mark: int) -> int:
    return wide(_WAY_OF[mark & _WRITING])


@step
def is_tag(entry: int) -> bool:
    return entry & WAY & ~1 == TAGGED


@kernel
def _reduce(tokens: Tokens, last_uses: Int32s, content: Content) -> None:
    entries, written = content.entries, wide(0)
    for post in range(len(tokens.post_marks)):
        content.firsts[post] = first = written
        # Every token is written, and the next overwrites an unwanted one: a branch here could not be predicted.
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            entries[unsigned(written)] = tokens.ids[unsigned(token)] << WAY_BITS | way_of(mark)
            written += mark & NO_CONTENT == 0
        repeats = False
        for place in range(first, written):
            word = unsigned(entries[unsigned(place)] >> WAY_BITS)
            repeats |= last_uses[word] == post
            last_uses[word] = post
        if repeats:
            written = _without_repeats(entries, first, written, last_uses)
    content.firsts[-1] = written


@step
def _without_repeats(entries: Int32s, first: int, end: int, uses: Int32s) -> int:
    """Leaves in `uses` a negative number for each word: minus one for prose, minus two for a hashtag, or both."""
    written = first
    for place in range(first, end):
        entry = entries[unsigned(place)]
        word, tag = unsigned(entry >> WAY_BITS), is_tag(entry)
        forms = -min(uses[word], 0)
        entries[unsigned(written)] = entry & ~WAY | AGAIN - tag if forms else entry
        written += forms & 1 + tag == 0
        uses[word] = -(forms | 1 + tag)
    return written


def content_of(tokens: Tokens, words: int) -> Content:
    content = Content(np.empty(len(tokens.ids) + 1, np.int32), np.empty_like(tokens.firsts))
    _reduce(tokens, np.full(words, -1, np.int32), content)
    return content

"""A moment's title: the few words in a row, from one of its best posts, that hold most of what it is about."""

import math

import numpy as np

from fastsum.kernels.arrays import Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel
from fastsum.models.word_weights import REPORT
from fastsum.moments.reports.profiles import Profiles, rank_words
from fastsum.sentences.naming.pairs import UNNAMEABLE, Pairs, joined
from fastsum.text.excerpts import excerpt
from fastsum.text.posts import Posts
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

MOST_WORDS = 6
# What is left of a title's score for each word in it, and again for one that is no keyword or is shouted.
PER_WORD, PER_OTHER, PER_SHOUT = 0.93, 0.88, 0.9
USED_POWER = 0.2  # of how often its rarest pair of words was used
LEAD_CREDIT = 1.5  # for agreeing with the first sentence
LONE_WORD = 0.2  # a single word is a title only if there is no other


@kernel
def _find_title(
    tokens: Tokens, rows: Int64s, pairs: Pairs, words: Int32s, worth: Float32s, weights: Float32s, ranks: Bytes
) -> tuple[int, int, int]:
    """As (post, first token, end). The first of the rows leads the moment."""
    rank_words(ranks, words, True)
    best, highest = (0, 0, 0), 0.0
    for number, row in enumerate(rows):
        for first in range(tokens.firsts[row], tokens.firsts[row + 1]):
            if tokens.marks[first] & (m.STOP | UNNAMEABLE):
                continue
            seen, total, factor, used = 1, 0.0, 1.0 if number else LEAD_CREDIT, 1 << 30
            for token in range(first, min(first + MOST_WORDS, tokens.firsts[row + 1])):
                word, mark = tokens.ids[token], tokens.marks[token]
                used = min(used, joined(tokens, pairs, token)) if token > first else used
                if not used or mark & (m.ASKS | m.TRAILS):
                    break
                new = not seen >> ranks[word] & 1
                seen, total = seen | 1 << ranks[word], total + (worth[ranks[word] - 1] if new else 0)
                factor *= PER_WORD * (1 if new else PER_OTHER) * (PER_SHOUT if mark & (m.SHOUTED | m.HASHTAG) else 1)
                factor *= math.exp(min(weights[word, REPORT], 0) / 4)
                score = total * factor * (used**USED_POWER if token > first else LONE_WORD)
                if score > highest and not mark & m.STOP:
                    best, highest = (row, first, token + 1), score
    rank_words(ranks, words, False)
    return best


def title_of(profiles: Profiles, number: int, rows: list[int], pairs: Pairs) -> str | None:
    """From these posts, of which the first leads the moment."""
    posts, keywords = profiles.stream.posts, profiles.keywords
    own = keywords.words[number], keywords.worth[number], profiles.stream.weights
    post, first, end = _find_title(posts.tokens, np.array(rows), pairs, *own, np.zeros(len(posts.vocabulary), np.uint8))
    if first == end:
        return None
    if (posts.tokens.marks[first:end] & m.FRAGMENT).any():
        return _whole_words(posts, post, first, end)
    words = excerpt(posts, post, first, end).replace("#", "").split()
    return " ".join(words[:MOST_WORDS]).strip("\"“”'‘’()*").rstrip(".!,…:;")


def _whole_words(posts: Posts, post: int, first: int, end: int) -> str:
    """For tokens that are pairs of characters: from the start of the first one's word to the end of the last one's."""
    encoded = posts.texts.encoded(post)
    text, opening, closing = encoded.decode(), posts.word(post, first), posts.word(post, end - 1)
    start, last = (len(encoded[: posts.tokens.positions[token]].decode()) for token in (first, end - 1))
    begins, ends = text.rfind(opening, 0, start + len(opening)), text.rfind(closing, 0, last + len(closing))
    return (
        " ".join(text[start if begins < 0 else begins : last if ends < start - len(closing) else ends].split())
        + closing
    )

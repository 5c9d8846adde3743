"""Tells floods from people's own posts. Distances are counted in posts, so the pace of a stream does not matter.

The first few repeats of a wording still count: that many people pass on one headline is a sign of news.
"""

import numpy as np

from fastsum.kernels.arrays import Bools, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import either
from fastsum.text.tokenizer.marks import HASHTAG, NOT_PROSE, NUMBER, SCORE, STOP
from fastsum.text.tokenizer.tokens import Tokens

FREE_REPEATS = 5  # of a wording, before further ones are copies
TRIPLE_MEMORY = 3000  # posts after which three words in a row are new again
TEMPLATE_MEMORY = 50  # the same for two words at one place in posts of one length
AUTHOR_MEMORY, AUTHOR_REPEATS = 12, 2  # one account that keeps posting within so many posts is no crowd
SHOUT_WORDS = 4  # many people write the same few words on their own
COPIED_SHARE = 0.7  # of a copy's words lie in worn triples
CATCHPHRASE_SHARE = 0.75  # of the time: a crowd that repeats itself for so much of it just talks that way

# A slot holds a key's tag, its repeats so far, and the last post that had it.
SLOT_BITS, SHORT_SLOT_BITS = 16, 12
POST_BITS, REPEAT_BITS = 32, 3


@step
def _repeats(slots: Int64s, key: int, post: int, memory: int, bits: int) -> int:
    """How often a key came before, each time within `memory` of the last. The newest key takes a slot."""
    slot, tag = unsigned(key & (1 << bits) - 1), key >> POST_BITS + REPEAT_BITS
    held = slots[slot]
    again = (held >> POST_BITS + REPEAT_BITS == tag) & (post - (held & (1 << POST_BITS) - 1) <= memory)
    repeats = either(again, min((held >> POST_BITS & (1 << REPEAT_BITS) - 1) + 1, (1 << REPEAT_BITS) - 1), 0)
    slots[slot] = (tag << REPEAT_BITS | repeats) << POST_BITS | post
    return repeats


@kernel
def _judge(
    tokens: Tokens, hashes: Int64s, author: Int64s, triples: Int64s, others: Int64s, prose: Int32s, copies: Bools
) -> None:
    templates, authors = others[0], others[1]
    for post in range(len(copies)):
        words = 0
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            prose[unsigned(words)] = tokens.ids[unsigned(token)] << 1 | (mark & STOP == 0)
            words += (mark & (NOT_PROSE | HASHTAG) == 0) & (mark & (NUMBER | SCORE) != NUMBER)  # templates vary those
        previous = before = wide(0)
        history = covered = templated = 0  # `history` has a bit for each of the last three triples that was worn
        for place in range(words):
            entry = prose[unsigned(place)]
            word = hashes[unsigned(entry >> 1)]
            pair = word + previous * 3
            worn = (_repeats(triples, pair + before * 7, post, TRIPLE_MEMORY, SLOT_BITS) > FREE_REPEATS) & (place > 1)
            covered += either(worn, 3 - (history & 3 != 0) - (history & 1), 0)
            history = history << 1 | worn
            # Whatever fills a template's blanks, its own words keep their neighbours and their places.
            placed = pair + (place << 8 | words) * 0x2545F4914F6CDD1D
            repeats = _repeats(templates, placed, post, TEMPLATE_MEMORY, SHORT_SLOT_BITS)
            templated |= (repeats > FREE_REPEATS) & entry & (place > 0)
            previous, before = word, previous
        copies[post] = templated or covered > max(SHOUT_WORDS, COPIED_SHARE * words)
        if author[post]:
            copies[post] |= _repeats(authors, author[post], post, AUTHOR_MEMORY, SHORT_SLOT_BITS) > AUTHOR_REPEATS


def find_copies(tokens: Tokens, hashes: Int64s, time: Int64s, author: Int64s) -> Bools:
    """Of posts in order of time, those that are part of a flood. `hashes` are the words'."""
    triples, others = np.zeros(1 << SLOT_BITS, np.int64), np.zeros((2, 1 << SHORT_SLOT_BITS), np.int64)
    prose, copies = np.empty(np.diff(tokens.firsts).max(initial=0), np.int32), np.empty(len(time), bool)
    _judge(tokens, hashes, author, triples, others, prose, copies)
    if len(time) and np.diff(time)[copies[1:]].sum() > CATCHPHRASE_SHARE * (time[-1] - time[0]):
        copies[:] = False
    return copies

"""Tells people's own posts from copies, templates and floods. Each verdict looks back MEMORY at most."""

import numpy as np

from fastsum.arrays import Bools, Ints
from fastsum.clock import MINUTE, SECOND
from fastsum.jit import kernel, step, unsigned, wide
from fastsum.text.marks import HASHTAG, NOT_PROSE, NUMBER, SCORE
from fastsum.text.tokens import Tokens
from fastsum.text.vector import scramble

OWN, COPY, TEMPLATE = range(3)
MEMORY = 10 * MINUTE
AUTHOR_PAUSE = 10 * SECOND  # a person does not write faster
SHOUT_WORDS = 4  # many people write the same few words on their own
SEEN_SHARE = 0.7  # of a post's words, lying in triples that were seen before
SLOT_BITS = 17
TIME_BITS = 42


@step
def _seen(recent: Ints, key: int, time: int, memory: int) -> bool:
    """Whether this key came within `memory`. A slot holds a tag and a time, and the newest key takes it."""
    slot = unsigned(key & (len(recent) - 1))
    entry = key >> TIME_BITS << TIME_BITS | time >> 2
    age = entry - recent[slot]
    recent[slot] = entry
    return unsigned(age) <= unsigned(memory >> 2)


@kernel
def _judge(
    tokens: Tokens, hashes: Ints, time: Ints, author: Ints, reposts: Bools, recent: Ints, verdicts: Ints
) -> None:
    triples, wholes = recent[0], recent[1]
    for post in range(len(time)):
        if reposts[post]:
            verdicts[post] = COPY
            continue
        now = time[post]
        whole = previous = before = wide(0)
        words = covered = covered_to = 0
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            if mark & (NOT_PROSE | HASHTAG) or mark & (NUMBER | SCORE) == NUMBER:  # what templates vary
                continue
            word = hashes[unsigned(tokens.ids[unsigned(token)])]
            words += 1
            if words >= 3:
                seen = _seen(triples, word + previous * 3 + before * 7, now, MEMORY)
                covered += min(3, words - covered_to) if seen else 0
                covered_to = words if seen else covered_to
            whole, previous, before = whole * 31 + word, word, previous
        verdict = OWN
        if words > SHOUT_WORDS:
            if _seen(wholes, whole, now, MEMORY):
                verdict = COPY
            elif covered > SHOUT_WORDS and covered >= SEEN_SHARE * words:
                verdict = TEMPLATE
        if author[post] and _seen(wholes, scramble(author[post], 0), now, AUTHOR_PAUSE):
            verdict = TEMPLATE
        verdicts[post] = verdict


def judge_copies(tokens: Tokens, hashes: Ints, time: Ints, author: Ints, reposts: Bools) -> Ints:
    """OWN, COPY or TEMPLATE for each post, given in order of time. `hashes` are the words'."""
    verdicts = np.empty(len(time), np.uint8)
    _judge(tokens, hashes, time, author, reposts, np.zeros((2, 1 << SLOT_BITS), np.int64), verdicts)
    return verdicts

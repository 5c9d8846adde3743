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
OUTLINE_MEMORY, OUTLINE_WORDS = 5 * SECOND, 2 * MINUTE  # but not one after another without a pause
SEEN_SHARE = 0.7  # of a post's words, lying in triples that were seen before
COPIES_PER_TEMPLATE = 16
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
    tokens: Tokens,
    hashes: Ints,
    time: Ints,
    author: Ints,
    reposts: Bools,
    recent: Ints,
    last_used: Ints,
    verdicts: Ints,
) -> None:
    triples, wholes = recent[0], recent[1]
    for post in range(len(time)):
        if reposts[post]:
            verdicts[post] = COPY
            continue
        now = time[post]
        whole = outline = previous = before = wide(0)
        words = covered = covered_to = 0
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            if mark & (NOT_PROSE | HASHTAG) or mark & (NUMBER | SCORE) == NUMBER:  # what templates vary
                continue
            id = unsigned(tokens.ids[unsigned(token)])
            word = hashes[id]
            words += 1
            seen = _seen(triples, word + previous * 3 + before * 7, now, MEMORY) & (words >= 3)
            covered += min(3, words - covered_to) * seen
            covered_to += (words - covered_to) * seen
            # The outline has a blank for each word that nobody has used lately, as random filler never is.
            outline = outline * 31 + word * (now - last_used[id] <= OUTLINE_WORDS)
            whole, previous, before, last_used[id] = whole * 31 + word, word, previous, now
        verdict = OWN
        if words > SHOUT_WORDS and _seen(wholes, whole, now, MEMORY):
            # A few copies mean nothing, but thousands mark their words as a flood's.
            verdict = COPY if scramble(whole, now) % COPIES_PER_TEMPLATE else TEMPLATE
        elif covered > SHOUT_WORDS and covered >= SEEN_SHARE * words:
            verdict = TEMPLATE
        elif outline and _seen(wholes, scramble(outline, words), now, OUTLINE_MEMORY):
            verdict = COPY
        if author[post] and _seen(wholes, scramble(author[post], 0), now, AUTHOR_PAUSE):
            verdict = TEMPLATE
        verdicts[post] = verdict


def judge_copies(tokens: Tokens, hashes: Ints, time: Ints, author: Ints, reposts: Bools) -> Ints:
    """OWN, COPY or TEMPLATE for each post, given in order of time. `hashes` are the words'."""
    verdicts = np.empty(len(time), np.uint8)
    _judge(
        tokens, hashes, time, author, reposts, np.zeros((2, 1 << SLOT_BITS), np.int64), np.zeros_like(hashes), verdicts
    )
    return verdicts

"""Tells people's own posts from copies, templates and floods. Each verdict looks back MEMORY at most."""

import numpy as np

from fastsum.clock import MINUTE, SECOND
from fastsum.kernels.arrays import Bools, Ints
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import scramble
from fastsum.text.tokenizer.marks import HASHTAG, NOT_PROSE, NUMBER, SCORE, STOP
from fastsum.text.tokenizer.tokens import Tokens

OWN, COPY, TEMPLATE, HASTY = range(4)
MEMORY = 10 * MINUTE
AUTHOR_PAUSE = 10 * SECOND  # a person does not write faster
SHOUT_WORDS = 4  # many people write the same few words on their own
MOULD_MEMORY = 5 * SECOND  # but not one after another, with the same words in the same places
SEEN_SHARE = 0.7  # of a post's words, lying in triples that were seen before
COPIES_PER_TEMPLATE = 16
FORMULAIC_SHARE, FORMULAIC_POSTS = 0.25, 100  # own posts in a typical minute, below both of which the tests say nothing
SLOT_BITS, MOULD_BITS = 17, 14
TAG_BITS, SECOND_BITS = 15, 16  # of a slot; the seconds outlast a slice


@step
def _seen(recent: Ints, key: int, second: int, memory: int, bits: int = SLOT_BITS) -> bool:
    """Whether this key came within `memory`. A slot holds a tag and a time, and the newest key takes it."""
    slot = unsigned(key & (1 << bits) - 1)
    entry = (key >> SLOT_BITS & (1 << TAG_BITS) - 1) << SECOND_BITS | second
    age = entry - recent[slot]
    recent[slot] = entry
    return unsigned(age) <= unsigned(memory // SECOND)


@kernel
def _judge(
    tokens: Tokens, hashes: Ints, time: Ints, author: Ints, reposts: Bools, recent: Ints, prose: Ints, verdicts: Ints
) -> None:
    triples, wholes, moulds = recent[0], recent[1], recent[2]
    for post in range(len(time)):
        if reposts[post]:
            verdicts[post] = COPY
            continue
        now = time[post] // SECOND - (time[0] - 2 * MEMORY) // SECOND
        words = 0
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            prose[unsigned(words)] = tokens.ids[unsigned(token)] << 1 | (mark & STOP == 0)
            words += (mark & (NOT_PROSE | HASHTAG) == 0) & (mark & (NUMBER | SCORE) != NUMBER)  # templates vary those
        whole = previous = before = wide(0)
        history = covered = moulded = 0  # `history` has a bit for each of the last three triples that was seen
        for place in range(words):
            entry = prose[unsigned(place)]
            word = hashes[unsigned(entry >> 1)]
            seen = _seen(triples, word + previous * 3 + before * 7, now, MEMORY) & (place >= 2)
            covered += seen * (3 - (history & 3 != 0) - (history & 1))
            history = history << 1 | seen
            # Whatever fills a template's blanks, its own words keep their neighbours and their places.
            mould = word + previous * 3 + (place << 8 | words) * 0x9E3779B1
            moulded |= _seen(moulds, mould, now, MOULD_MEMORY, MOULD_BITS) & entry & ((place > 0) | (words <= 2))
            whole, previous, before = whole * 31 + word, word, previous
        verdict = OWN
        repeated = words > SHOUT_WORDS and _seen(wholes, whole, now, MEMORY)
        if not repeated and covered > SHOUT_WORDS and covered >= SEEN_SHARE * words:
            verdict = TEMPLATE
        elif repeated or moulded:  # a few copies mean nothing, but thousands mark their words as a flood's
            verdict = COPY if scramble(whole, time[post]) % COPIES_PER_TEMPLATE else TEMPLATE
        if author[post] and _seen(wholes, scramble(author[post], 0), now, AUTHOR_PAUSE):
            verdict = HASTY
        verdicts[post] = verdict


@kernel
def _acquit_formulaic(time: Ints, reposts: Bools, verdicts: Ints) -> None:
    """Take back the verdicts if repeating each other is just how this crowd talks, as in a chat of catchphrases."""
    balance = posts = own = 0  # repetitive minutes less the others
    for post in range(len(time)):
        posts += not reposts[post]
        own += verdicts[post] == OWN
        if posts and (post + 1 == len(time) or time[post + 1] // MINUTE != time[post] // MINUTE):
            balance += 1 if own < min(FORMULAIC_SHARE * posts, FORMULAIC_POSTS) else -1
            posts = own = 0
    for post in range(len(time) if balance > 0 else 0):
        if not reposts[post] and verdicts[post] != HASTY:
            verdicts[post] = OWN


def judge_copies(tokens: Tokens, hashes: Ints, time: Ints, author: Ints, reposts: Bools) -> Ints:
    """A verdict on each post, given in order of time. `hashes` are the words'."""
    recent, prose = np.zeros((3, 1 << SLOT_BITS), np.int32), np.empty(np.diff(tokens.firsts).max(initial=0), np.int32)
    verdicts = np.empty(len(time), np.uint8)
    _judge(tokens, hashes, time, author, reposts, recent, prose, verdicts)
    _acquit_formulaic(time, reposts, verdicts)
    return verdicts

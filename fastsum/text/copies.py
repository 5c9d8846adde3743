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
TAG_BITS, SECOND_BITS = 15, 16  # of a slot; the seconds outlast a slice
HASH, LAST_USED = range(2)


@step
def _seen(recent: Ints, key: int, second: int, memory: int) -> bool:
    """Whether this key came within `memory`. A slot holds a tag and a time, and the newest key takes it."""
    slot = unsigned(key & (1 << SLOT_BITS) - 1)
    entry = (key >> SLOT_BITS & (1 << TAG_BITS) - 1) << SECOND_BITS | second
    age = entry - recent[slot]
    recent[slot] = entry
    return unsigned(age) <= unsigned(memory // SECOND)


@kernel
def _judge(
    tokens: Tokens, known: Ints, time: Ints, author: Ints, reposts: Bools, recent: Ints, prose: Ints, verdicts: Ints
) -> None:
    triples, wholes = recent[0], recent[1]
    for post in range(len(time)):
        if reposts[post]:
            verdicts[post] = COPY
            continue
        now = time[post] // SECOND - (time[0] - 2 * MEMORY) // SECOND
        words = 0
        for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
            mark = tokens.marks[unsigned(token)]
            prose[unsigned(words)] = tokens.ids[unsigned(token)]
            words += (mark & (NOT_PROSE | HASHTAG) == 0) & (mark & (NUMBER | SCORE) != NUMBER)  # templates vary those
        whole = outline = previous = before = wide(0)
        history = covered = 0  # a bit for each of the last three triples that was seen
        for place in range(words):
            id = unsigned(prose[unsigned(place)])
            word = known[id, HASH]
            seen = _seen(triples, word + previous * 3 + before * 7, now, MEMORY) & (place >= 2)
            covered += seen * (3 - (history & 3 != 0) - (history & 1))
            history = history << 1 | seen
            # The outline has a blank for each word that nobody has used lately, as random filler never is.
            outline = outline * 31 + word * (now - known[id, LAST_USED] <= OUTLINE_WORDS // SECOND)
            whole, previous, before, known[id, LAST_USED] = whole * 31 + word, word, previous, now
        verdict = OWN
        if words > SHOUT_WORDS and _seen(wholes, whole, now, MEMORY):
            # A few copies mean nothing, but thousands mark their words as a flood's.
            verdict = COPY if scramble(whole, time[post]) % COPIES_PER_TEMPLATE else TEMPLATE
        elif covered > SHOUT_WORDS and covered >= SEEN_SHARE * words:
            verdict = TEMPLATE
        elif outline and _seen(wholes, scramble(outline, words), now, OUTLINE_MEMORY):
            verdict = COPY
        if author[post] and _seen(wholes, scramble(author[post], 0), now, AUTHOR_PAUSE):
            verdict = TEMPLATE
        verdicts[post] = verdict


def judge_copies(tokens: Tokens, hashes: Ints, time: Ints, author: Ints, reposts: Bools) -> Ints:
    """OWN, COPY or TEMPLATE for each post, given in order of time. `hashes` are the words'."""
    known = np.stack([hashes, np.zeros_like(hashes)], axis=1)
    recent, prose = np.zeros((2, 1 << SLOT_BITS), np.int32), np.empty(np.diff(tokens.firsts).max(initial=0), np.int32)
    verdicts = np.empty(len(time), np.uint8)
    _judge(tokens, known, time, author, reposts, recent, prose, verdicts)
    return verdicts

"""A test on token marks alone that keeps plainly foreign posts out of the weights."""

import numpy as np

from fastsum.kernels.arrays import Bools
from fastsum.kernels.jit import kernel, unsigned
from fastsum.text.noise.copies import SHOUT_WORDS
from fastsum.text.tokenizer.marks import FOREIGN, HASHTAG, NATIVE, NOT_PROSE, NUMBER
from fastsum.text.tokenizer.tokens import Tokens


@kernel
def _vote(tokens: Tokens, labelled: Bools, foreign: Bools) -> None:
    for post in range(len(foreign)):
        votes = words = 0
        if tokens.post_marks[post] & FOREIGN or labelled[post]:
            for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
                mark = tokens.marks[unsigned(token)]
                if not mark & (HASHTAG | NOT_PROSE | NUMBER):
                    votes += (mark & FOREIGN != 0) - (mark & NATIVE != 0)
                    words += 1
        foreign[post] = votes + (labelled[post] and words >= SHOUT_WORDS) > 0


def find_foreign(tokens: Tokens, labelled: Bools) -> Bools:
    """Posts with more foreign stop words than native ones. A platform's label is one more, except on a shout."""
    foreign = np.empty(len(labelled), bool)
    _vote(tokens, labelled, foreign)
    return foreign

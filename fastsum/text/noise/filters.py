"""The kinds of post that a method leaves out before it ranks sentences."""

from collections.abc import Callable

import numpy as np

from fastsum.kernels.arrays import Bools, Int64s
from fastsum.text.posts import Posts
from fastsum.text.tokenizer.marks import LINK, MENTION


def _repeated(posts: Posts, kept: Bools) -> Bools:
    """All but the last of the posts with one text."""
    backwards = np.flatnonzero(kept)[::-1]
    repeated = np.ones(len(posts), bool)
    repeated[backwards[np.unique(posts.fingerprint[backwards], return_index=True)[1]]] = False
    return repeated


# Each test is given the posts, and which of them are still kept. Kinds that a flag shows need none.
TESTS: dict[str, Callable[[Posts, Bools], Bools]] = {
    "link": lambda posts, _: posts.tokens.post_marks & LINK != 0,
    "mention": lambda posts, _: posts.tokens.post_marks & MENTION != 0,
    "spam": lambda posts, _: posts.spam,
    "copy": lambda posts, _: posts.copies,
    "repeated": _repeated,
    "language": lambda posts, _: posts.foreign,
}


def sift(posts: Posts, among: Bools, drops: tuple[str, ...]) -> tuple[Int64s, dict[str, Bools]]:
    """The posts `among` these that are of none of the kinds to drop, and those that each kind took."""
    kept, dropped = among.copy(), {}
    for kind in filter(TESTS.__contains__, drops):
        dropped[kind] = TESTS[kind](posts, kept) & kept
        kept ^= dropped[kind]
    return np.flatnonzero(kept), dropped

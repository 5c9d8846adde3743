"""The kinds of post that a method leaves out before it ranks sentences."""

from collections.abc import Callable

import numpy as np

from fastsum.arrays import Bools, Ints
from fastsum.jit import kernel, unsigned
from fastsum.store.posts import Posts
from fastsum.store.runs import OTHER_LANGUAGE, REPLY
from fastsum.text.copies import OWN, SHOUT_WORDS
from fastsum.text.marks import FOREIGN, HASHTAG, LINK, MENTION, NATIVE, NOT_PROSE, NUMBER
from fastsum.text.tokens import Tokens


@kernel
def find_foreign(tokens: Tokens, labelled: Bools, foreign: Bools) -> None:
    """Posts with more foreign stop words than native ones. A platform's label is one more, except on a shout."""
    for post in range(len(foreign)):
        votes = words = 0
        if tokens.post_marks[post] & FOREIGN or labelled[post]:
            for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
                mark = tokens.marks[unsigned(token)]
                if not mark & (HASHTAG | NOT_PROSE | NUMBER):
                    votes += (mark & FOREIGN != 0) - (mark & NATIVE != 0)
                    words += 1
        foreign[post] = votes + (labelled[post] and words >= SHOUT_WORDS) > 0


def _foreign(posts: Posts, _: Bools) -> Bools:
    foreign = np.empty(len(posts), bool)
    find_foreign(posts.tokens, posts.flags & OTHER_LANGUAGE != 0, foreign)
    return foreign


def _repeated(posts: Posts, kept: Bools) -> Bools:
    """All but the last of the posts with one text."""
    backwards = np.flatnonzero(kept)[::-1]
    repeated = np.ones(len(posts), bool)
    repeated[backwards[np.unique(posts.fingerprint[backwards], return_index=True)[1]]] = False
    return repeated


# Each test is given the posts, and which of them are still kept.
TESTS: dict[str, Callable[[Posts, Bools], Bools]] = {
    "repost": lambda posts, _: posts.reposts,
    "reply": lambda posts, _: posts.flags & REPLY != 0,
    "link": lambda posts, _: posts.tokens.post_marks & LINK != 0,
    "mention": lambda posts, _: posts.tokens.post_marks & MENTION != 0,
    "spam": lambda posts, _: posts.spam,
    "copy": lambda posts, _: posts.copies != OWN,
    "repeated": _repeated,
    "language": _foreign,
}


def sift(posts: Posts, among: Bools, drops: tuple[str, ...]) -> tuple[Ints, dict[str, Ints]]:
    """The posts `among` these that are of none of the kinds to drop, and the times of those that each kind took."""
    kept, times = among.copy(), {}
    for kind in drops:
        dropped = TESTS[kind](posts, kept) & kept
        times[kind] = posts.time[dropped]
        kept ^= dropped
    return np.flatnonzero(kept), times

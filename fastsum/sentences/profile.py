"""The words that set a moment apart: its keywords, and what the default ranker tries to cover."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsum.arrays import Floats, Ints
from fastsum.moments.evidence import UNSEEN
from fastsum.sentences.counts import WordCounts
from fastsum.sentences.spans import whole_posts
from fastsum.sentences.windows import Scene
from fastsum.text.marks import ABUSE, FOREIGN, NO_CONTENT

SKIPPED = NO_CONTENT | FOREIGN | ABUSE
MOST_WORDS = 32
NAME_CREDIT, NAME_POSTS = 0.5, 10  # a name may be what happened to someone without being news itself
RECURRING_CREDIT, RECURRING_CAP, RECURRING_MOMENTS = 4.0, 4.0, 3


class Profile(NamedTuple):
    """A moment's most telling words, the most first."""

    words: Ints
    posts: Ints
    expected: Floats  # posts, from its use outside the moment
    salience: Floats
    name: Floats  # the share of its uses within a sentence that have a capital
    example: Ints  # a token


def surprise(count: Floats | Ints, expected: Floats) -> Floats:
    """The Poisson log-likelihood ratio of a count above what was expected."""
    return np.where(count > expected, count * np.log(np.maximum(count, 1) / expected) - count + expected, 0)


def background(scene: Scene) -> WordCounts:
    return scene.counter.count(whole_posts(scene.posts.tokens, scene.kept), SKIPPED)


def profiles(scene: Scene) -> list[Profile]:
    """Worked out for all the moments at once, on flat arrays with an entry for each word of each moment."""
    everywhere = scene.shared(background)
    places = np.empty(len(scene.posts.vocabulary), np.int64)
    places[everywhere.words] = np.arange(len(everywhere.words))
    counted = [scene.counter.count(whole_posts(scene.posts.tokens, rows), SKIPPED) for rows in scene.rows]
    words, posts, example = (
        np.concatenate([getattr(c, name) for c in counted]) for name in ("words", "posts", "example")
    )
    moment = np.repeat(np.arange(len(counted)), [len(c.words) for c in counted])
    size = np.array([len(rows) for rows in scene.rows])[moment]
    place = places[words]

    expected = (everywhere.posts[place] - posts + UNSEEN) * size / np.maximum(len(scene.kept) - size, size)
    rise = surprise(posts, expected)
    shared = rise * (posts >= np.minimum(2, size))
    name = (everywhere.named / (everywhere.inner + 1))[place]
    # A common noun that rises in several moments names a kind of event, such as "goal" or "wicket".
    capped = np.minimum(shared, RECURRING_CAP)
    recurring = np.minimum((np.bincount(place, capped)[place] - capped) / (RECURRING_CAP * RECURRING_MOMENTS), 1)
    salience = shared + NAME_CREDIT * np.minimum(posts, NAME_POSTS) * name
    salience += RECURRING_CREDIT * recurring * (1 - name) * (rise > 0)

    worthy = np.flatnonzero(salience > 1e-9)
    order = worthy[np.lexsort((-salience[worthy], moment[worthy]))]
    edges = np.searchsorted(moment[order], np.arange(len(counted) + 1)).tolist()
    tops = (order[first : min(end, first + MOST_WORDS)] for first, end in pairwise(edges))
    return [Profile(words[top], posts[top], expected[top], salience[top], name[top], example[top]) for top in tops]

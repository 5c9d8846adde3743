"""Names in the crowd's own words: a moment's title and keywords, and a stretch's heading."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools
from fastsum.models.word_weights import REPORT
from fastsum.moments.keywords import BEFORE, POSTS
from fastsum.moments.rates import PAST, UNSEEN
from fastsum.sentences.naming.pairs import UNNAMEABLE, count_pairs, phrases_of
from fastsum.sentences.naming.titles import title_of
from fastsum.sentences.naming.variants import distinct
from fastsum.sentences.profiles import profiles
from fastsum.sentences.spans import Span
from fastsum.sentences.windows import Scene, Window
from fastsum.summary import Burst
from fastsum.text.posts import Posts
from fastsum.text.suspects import describes_looks, may_describe_suspect
from fastsum.text.tokenizer import marks

KEYWORDS, CONSIDERED = 6, 8
LEAST_WORTH = 0.15  # of the best keyword's
LEAST_LIFT = 1.5  # times the posts expected, which the words that a collection was gathered by never reach
LEAST_REPORT = -0.5  # the weight below which a word only exclaims
TITLE_POSTS = 4


class Names(NamedTuple):
    title: str | None
    bursts: tuple[Burst, ...]  # its keywords
    typical: list[int]  # its best posts, but for any that describes a suspect


class _Ranked(NamedTuple):
    columns: list[list[int]]  # of each moment's keywords that may be shown, the best first
    expected: list[list[float]]
    doubtful: Bools  # for each post, whether it may describe a suspect


def _ranked(scene: Scene) -> _Ranked:
    stream, focus, keywords, _ = scene.shared(profiles)
    table, traits = keywords.counts.table, scene.posts.vocabulary.table.traits[keywords.words]
    size, past = (focus.end - focus.first)[:, None], np.minimum(focus.first, PAST)[:, None]
    expected = (table[..., BEFORE] + UNSEEN) * size / np.maximum(past, size)
    starts = scene.posts.vocabulary.table.starts
    one_byte = starts[keywords.words + 1] - starts[keywords.words] < 2
    worth = keywords.worth * ((table[..., POSTS] >= LEAST_LIFT * expected) & (traits & UNNAMEABLE == 0) & ~one_byte)
    worth *= stream.weights[keywords.words, REPORT] > LEAST_REPORT
    wanted = np.minimum((worth > LEAST_WORTH * worth.max(1, keepdims=True)).sum(1), CONSIDERED).tolist()
    order = np.argsort(-worth, axis=1, kind="stable").tolist()
    return _Ranked(
        [columns[:count] for columns, count in zip(order, wanted, strict=True)],
        expected.round(1).tolist(),
        may_describe_suspect(scene.posts.tokens.post_marks),
    )


def _whole(posts: Posts, post: int) -> Span:
    return Span(post, posts.tokens.firsts.item(post), posts.tokens.firsts.item(post + 1))


def names_of(window: Window, shown: list[Span]) -> Names:
    scene, number, posts = window.scene, window.number, window.scene.posts
    profile, ranked = scene.shared(profiles), scene.shared(_ranked)
    rows, keywords, columns = profile.rows(number), profile.keywords, ranked.columns[number]
    doubtful = rows[ranked.doubtful[rows]].tolist()
    barred = {
        span.post for span in (*shown, *(_whole(posts, post) for post in doubtful)) if window.describes_suspect(span)
    }
    typical = [post for post in profile.posts.best[number].tolist() if post >= 0 and post not in barred]
    if barred:
        traits, spelled = (
            posts.vocabulary.table.traits[keywords.words[number]],
            posts.vocabulary.spell(keywords.words[number]),
        )
        columns = [one for one in columns if not traits[one] & marks.ORIGIN and not describes_looks(spelled[one])]

    uses = keywords.counts.table[number, columns, POSTS]
    pairs = count_pairs(posts, rows)
    phrases = phrases_of(posts, rows, pairs, keywords.words[number, columns], uses)
    bursts = tuple(
        Burst(phrases[place], int(uses[place]), ranked.expected[number][columns[place]])
        for place in distinct(phrases)[:KEYWORDS]
    )
    sources = [
        span for span in (*shown, *(_whole(posts, post) for post in typical[:TITLE_POSTS])) if span.post not in barred
    ]
    return Names(title_of(profile, number, sources, pairs, phrases) if sources else None, bursts, typical)

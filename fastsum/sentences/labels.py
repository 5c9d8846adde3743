"""A moment's kind of event, among the user's terms: only one that the crowd reports, not one that it calls for."""

import numpy as np

from fastsum.kernels.arrays import Int64s, ranges
from fastsum.models.network import Features, as_rows, predict
from fastsum.moments.rates import PAST, UNSEEN
from fastsum.moments.reports.form import describe_form, grade
from fastsum.moments.reports.profiles import BEST_POSTS
from fastsum.sentences.profiles import profiles
from fastsum.sentences.spans import whole_posts
from fastsum.sentences.windows import Scene

FEWEST_POSTS = 2
LEAST_SHARE = 0.2  # of the rise in all the terms together
LEAST_CHANCE = 0.55
FORM_FEATURES = ("grade", "lowest report weight", "questions", "names", "scores", "tokens")


def describe_labels(scene: Scene) -> tuple[Int64s, Int64s, Features]:
    """Each moment and kind of event that some of its posts name, with features that hold nothing of the kind itself."""
    stream, focus, _, shortlists = scene.shared(profiles)
    posts, moments, size = stream.posts, len(focus.first), focus.end - focus.first
    kinds, count = posts.kinds[stream.rows], len(posts.lexicon.kinds)

    def uses(firsts: Int64s, ends: Int64s) -> Int64s:
        """For each moment and kind."""
        cells = np.repeat(np.arange(moments), ends - firsts) * (count + 1) + kinds[ranges(firsts, ends)] + 1
        return np.bincount(cells, minlength=moments * (count + 1)).reshape(moments, -1)[:, 1:]

    now, past = uses(focus.first, focus.end), np.minimum(focus.first, PAST)
    usual = (uses(focus.first - past, focus.first) + UNSEEN) / (past + size)[:, None]
    surplus = np.maximum(now - usual * size[:, None], 0)
    moment, kind = np.nonzero((now >= FEWEST_POSTS) & (surplus > LEAST_SHARE * surplus.sum(1, keepdims=True)))
    named = np.where(shortlists.best >= 0, posts.kinds[shortlists.best], -1)[moment] == kind[:, None]

    places, pair = ranges(focus.first[moment], focus.end[moment]), np.repeat(np.arange(len(moment)), size[moment])
    naming = kinds[places] == kind[pair]
    form = describe_form(posts.tokens, whole_posts(posts.tokens, stream.rows[places[naming]]), stream.weights)
    form["grade"], now, own = grade(stream, form), now[moment, kind], surplus[moment, kind]
    features: Features = {
        "posts": np.log(now),
        "share": np.log(now / size[moment]),
        "lift": np.log(now / size[moment] / usual[moment, kind]),
        "usual share": np.log(usual[moment, kind]),
        "share of the surplus": own / surplus.sum(1)[moment],
        "strength": np.log([event.strength for event in scene.events])[moment],
        "best posts": named @ (1 / np.arange(2, BEST_POSTS + 2)),
        **{name: np.bincount(pair[naming], form[name], len(moment)) / now for name in FORM_FEATURES},
    }
    return moment, kind, features


def labels(scene: Scene) -> dict[int, str]:
    """By the moments' numbers."""
    if not (kinds := scene.posts.lexicon.kinds):
        return {}
    moment, kind, features = describe_labels(scene)
    chance = predict(scene.shared(profiles).stream.model.networks["label"], as_rows(features))
    # A moment's likeliest kind is written last.
    return {moment.item(one): kinds[kind[one]] for one in chance.argsort(kind="stable") if chance[one] > LEAST_CHANCE}

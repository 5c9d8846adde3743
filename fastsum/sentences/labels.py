"""A moment's kind of event, among the user's terms: only one that the crowd reports, not one that it calls for."""

import numpy as np

from fastsum.kernels.arrays import Float32s, Int64s, ranges
from fastsum.models.network import Features, as_rows, predict
from fastsum.moments.rates import PAST, UNSEEN
from fastsum.moments.reports.form import describe_form, grade
from fastsum.moments.reports.profiles import BEST_POSTS
from fastsum.sentences.profiles import profiles
from fastsum.sentences.spans import Span, whole_posts
from fastsum.sentences.windows import Scene, Window
from fastsum.text.tokenizer.marks import NEGATION

FEWEST_POSTS = 2
LEAST_SHARE = 0.2  # of the rise in all the terms together
LEAST_GRADE = 0.28  # of the posts that name it, whatever else the model sees: calls and questions get less
# A kind that has not risen so much against the posts just before gives way to one that has, as a penalty to its goal.
FRESH_LIFT = 1.5
# The chance that a label needs: if the first sentence names it, if a later one does, and if none does.
LEADING_CHANCE, NAMED_CHANCE, UNNAMED_CHANCE = 0.35, 0.7, 0.9
OBJECTORS = 0.12  # against the posts that name a kind, those that name a narrower one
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
    recent = np.minimum(focus.first, size)
    lately = (uses(focus.first - recent, focus.first) + UNSEEN) / (recent + 1)[:, None]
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
        "recent lift": np.log(now / size[moment] / lately[moment, kind]).clip(max=2) - np.log(FRESH_LIFT),
        "usual share": np.log(usual[moment, kind]),
        "share of the surplus": own / surplus.sum(1)[moment],
        "strength": np.log([event.strength for event in scene.events])[moment],
        "best posts": named @ (1 / np.arange(2, BEST_POSTS + 2)),
        **{name: np.bincount(pair[naming], form[name], len(moment)) / now for name in FORM_FEATURES},
    }
    return moment, kind, features


def _chances(scene: Scene) -> Float32s:
    """For each moment and kind: the chance that it happened, and whether it has only now come up."""
    moment, kind, features = describe_labels(scene)
    chance = predict(scene.shared(profiles).stream.model.networks["label"], as_rows(features))
    table = np.zeros((2, len(scene.events), len(scene.posts.lexicon.kinds)), np.float32)
    table[:, moment, kind] = chance * (features["grade"] > LEAST_GRADE), features["recent lift"] > 0
    return table


def label_of(window: Window, spans: list[Span]) -> str | None:
    posts, kinds = window.scene.posts, window.scene.posts.lexicon.kinds
    if not kinds:
        return None
    chances, is_fresh = window.scene.shared(_chances)[:, window.number]
    named, least = posts.kinds[[span.post for span in spans]], np.full(len(kinds) + 1, UNNAMED_CHANCE)
    is_denial = (posts.tokens.marks[spans[0].first : spans[0].end] & NEGATION).any()
    least[named], least[named[0]] = NAMED_CHANCE, UNNAMED_CHANCE if is_denial else LEADING_CHANCE
    if not (margins := chances / least[:-1]).max() > 1:
        return None
    label = kinds[np.where(margins > 1, margins / margins.max() + is_fresh, 0).argmax()]
    # Some of the crowd may know better, as when they have a "disallowed goal" where most have a "goal".
    narrower = [kind for kind, name in enumerate(kinds) if label != name and label in name.split()]
    uses = np.bincount(posts.kinds[window.scene.rows[window.number]] + 1, minlength=len(kinds) + 1)[1:]
    return next((kinds[kind] for kind in narrower if uses[kind] > OBJECTORS * uses[kinds.index(label)]), label)

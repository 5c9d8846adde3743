"""What a moment has beside its sentences: keywords, a label, and a few more of its posts."""

import numpy as np

from fastsum.arrays import Floats, Ints
from fastsum.jit import kernel
from fastsum.moments.evidence import UNSEEN
from fastsum.sentences.profile import background, profiles, surprise
from fastsum.sentences.spans import covered
from fastsum.sentences.windows import Scene, Window
from fastsum.summary import Burst, Sentence
from fastsum.text import marks
from fastsum.text.cleaning import readable
from fastsum.text.tokens import Tokens

KEYWORDS = 6
TOPIC_WORDS = 8
MORE_POSTS = 4
MORE_TOKENS = (6, 60)
LABEL_SURPRISE = 3.0
UNFIT = marks.ABUSE | marks.LINK | marks.FOREIGN


def spelling(scene: Scene, word: int, token: int) -> str:
    """The word as it was written at this token, unless it was stretched there."""
    posts = scene.posts
    plain = posts.vocabulary[word]
    post = posts.tokens.firsts.searchsorted(token, "right") - 1
    start = posts.tokens.positions.item(token)
    written = posts.encoded(post)[start : start + 4 * len(plain)].decode(errors="ignore")[: len(plain)]
    return written if written.casefold() == plain.casefold() else plain


def bursts_of(window: Window) -> tuple[Burst, ...]:
    scene = window.scene
    profile = scene.shared(profiles)[window.number]
    traits = scene.posts.vocabulary.table.traits[profile.words]
    dull = (traits & marks.OPINION != 0) | (traits & (marks.NUMBER | marks.SCORE) == marks.NUMBER)
    telling = (profile.posts > profile.expected) & (profile.posts >= min(2, len(window.rows))) & ~dull
    columns = (
        values[telling][:KEYWORDS].tolist()
        for values in (profile.words, profile.example, profile.posts, profile.expected)
    )
    return tuple(
        Burst(spelling(scene, word, token), posts, round(expected, 1))
        for word, token, posts, expected in zip(*columns, strict=True)
    )


def topic_of(scene: Scene) -> dict[str, int]:
    """The most used hashtags and names, with their uses."""
    counts = scene.shared(background)
    topic = {}
    for sign, uses in ("#", counts.tagged), ("", counts.named * (counts.named > counts.plain)):
        repeated = np.flatnonzero(uses > 1)
        for entry in repeated[np.argsort(-uses[repeated], kind="stable")[:TOPIC_WORDS]].tolist():
            topic[sign + spelling(scene, counts.words.item(entry), counts.example.item(entry))] = uses.item(entry)
    return topic


def _kind_totals(scene: Scene) -> Ints:
    return np.bincount(scene.posts.kinds[scene.kept] + 1, minlength=len(scene.posts.lexicon.kinds) + 1)[1:]


def label_of(window: Window) -> str | None:
    """The user's kind of event whose words rose most."""
    scene = window.scene
    kinds, rows = scene.posts.lexicon.kinds, scene.rows[window.number]
    if not kinds:
        return None
    here = np.bincount(scene.posts.kinds[rows] + 1, minlength=len(kinds) + 1)[1:]
    elsewhere = scene.shared(_kind_totals) - here
    rise = surprise(here, (elsewhere + UNSEEN) * len(rows) / max(len(scene.kept) - len(rows), len(rows)))
    return kinds[rise.argmax()] if rise.max() >= LABEL_SURPRISE else None


@kernel
def _typicality(tokens: Tokens, rows: Ints, weights: Floats, scores: Floats) -> None:
    """Weight over the root of the length, or 0 for a post that is not fit to show."""
    for row in range(len(rows)):
        first, end = tokens.firsts[rows[row]], tokens.firsts[rows[row] + 1]
        fit = MORE_TOKENS[0] <= end - first <= MORE_TOKENS[1] and not tokens.post_marks[rows[row]] & UNFIT
        total = covered(tokens.ids, first, end, weights) if fit else 0.0
        scores[row] = total / np.sqrt(end - first + 1)


def more_posts(window: Window, shown: list[int]) -> tuple[Sentence, ...]:
    scene, posts = window.scene, window.scene.posts
    profile = scene.shared(profiles)[window.number]
    scores = np.empty(len(window.rows))
    scene.weights[profile.words] = np.sqrt(profile.salience)
    _typicality(posts.tokens, window.rows, scene.weights, scores)
    scene.weights[profile.words] = 0
    for post in shown:
        scores[posts.fingerprint[window.rows] == posts.fingerprint.item(post)] = 0
    found: dict[str, int] = {}
    while len(found) < MORE_POSTS and scores.item(best := scores.argmax()) > 0:
        post = window.rows.item(best)
        found.setdefault(readable(posts.encoded(post).decode(), posts.reposts.item(post)), post)
        scores[scores == scores.item(best)] = 0  # and with it, its copies
    return tuple(posts.quote(post, text) for text, post in sorted(found.items(), key=lambda item: item[1]))

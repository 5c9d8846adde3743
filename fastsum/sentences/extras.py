"""What a moment has beside its sentences: keywords, a label, and a few more of its posts."""

import numpy as np

from fastsum.arrays import Floats, Ints
from fastsum.jit import kernel
from fastsum.moments.evidence import UNSEEN
from fastsum.sentences.profile import background, profiles, surprise
from fastsum.sentences.spans import covered, weight_bound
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


def spellings(scene: Scene, words: Ints, tokens: Ints) -> list[str]:
    """The words as they were written at these tokens, unless they were stretched there."""
    posts, found = scene.posts, []
    owners, starts = posts.tokens.firsts.searchsorted(tokens, "right") - 1, posts.tokens.positions[tokens]
    for plain, post, start in zip(posts.vocabulary.spell(words), owners.tolist(), starts.tolist(), strict=True):
        written = posts.texts.encoded(post)[start : start + 4 * len(plain)].decode(errors="ignore")[: len(plain)]
        found.append(written if written.casefold() == plain.casefold() else plain)
    return found


def bursts_of(window: Window) -> tuple[Burst, ...]:
    scene = window.scene
    profile = scene.shared(profiles)[window.number]
    best = profile.keyword.nonzero()[0][:KEYWORDS]
    written = spellings(scene, profile.words[best], profile.example[best])
    return tuple(map(Burst, written, profile.posts[best].tolist(), profile.expected[best].round(1).tolist()))


def topic_of(scene: Scene) -> dict[str, int]:
    """The most used hashtags and names, with their uses."""
    counts = scene.shared(background)
    topic: dict[str, int] = {}
    for sign, uses in ("#", counts.tagged), ("", counts.named * (counts.named > counts.plain)):
        repeated = np.flatnonzero(uses > 1)
        top = repeated[np.argsort(-uses[repeated], kind="stable")[:TOPIC_WORDS]]
        written = spellings(scene, counts.words[top], counts.example[top])
        topic |= {sign + word: count for word, count in zip(written, uses[top].tolist(), strict=True)}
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
def _most_typical(tokens: Tokens, rows: Ints, weights: Floats, best: Ints, scores: Floats) -> None:
    """Fill in the posts with most weight for the root of their length. One that ties is taken for a copy."""
    for post in rows:
        first, end = tokens.firsts[post], tokens.firsts[post + 1]
        if not MORE_TOKENS[0] <= end - first <= MORE_TOKENS[1] or tokens.post_marks[post] & UNFIT:
            continue
        scale = np.sqrt(end - first + 1)
        if weight_bound(tokens.ids, first, end, weights) <= scores[-1] * scale:
            continue
        score = covered(tokens.ids, first, end, weights) / scale
        for rank in range(len(best)):
            if score == scores[rank]:
                break
            if score > scores[rank]:
                score, scores[rank], post, best[rank] = scores[rank], score, best[rank], post


def more_posts(window: Window, shown: list[int]) -> tuple[Sentence, ...]:
    scene, posts = window.scene, window.scene.posts
    profile = scene.shared(profiles)[window.number]
    best = np.full(MORE_POSTS + len(shown), -1)
    scene.weights[profile.words] = profile.worth
    _most_typical(posts.tokens, window.rows, scene.weights, best, np.zeros(len(best)))
    scene.weights[profile.words] = 0
    repeats = set(map(posts.fingerprint.item, shown))
    others = [post for post in best.tolist() if post >= 0 and posts.fingerprint.item(post) not in repeats]
    return tuple(
        posts.quote(post, readable(posts.texts.encoded(post).decode(), posts.reposts.item(post)))
        for post in sorted(others[:MORE_POSTS])
    )

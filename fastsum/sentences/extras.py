"""What a moment has beside its sentences: a label, and a few more of its posts."""

import numpy as np

from fastsum.kernels.arrays import Floats, Ints
from fastsum.kernels.jit import kernel, unsigned, wide
from fastsum.sentences.profile import expectation, profiles, surprise
from fastsum.sentences.usage import WAYS, background, find_use, spellings, usual_entry
from fastsum.sentences.windows import Scene, Window
from fastsum.sentences.worth import Worth, enter, leave, worth_of_post
from fastsum.text.cleaning import readable
from fastsum.text.content import NAMED, PLAIN, TAGGED, TAGGED_AGAIN, Content
from fastsum.text.tokenizer import marks
from fastsum.text.tokenizer.tokens import Tokens

TOPIC_WORDS = 8
MORE_POSTS = 4
MORE_TOKENS = (6, 60)
LABEL_SURPRISE = 3.0
UNFIT = marks.ABUSE | marks.LINK | marks.FOREIGN


@kernel
def _find_topic(tokens: Tokens, content: Content, kept: Ints, traits: Ints, tally: Ints, top: Ints) -> None:
    """Fill in (posts, word, post, position) for the top hashtags, and then for the top names."""
    for word in range(len(tally) // WAYS):
        ways = tally[unsigned(word * WAYS) :]
        tagged, named = ways[TAGGED] + ways[TAGGED_AGAIN], ways[NAMED] * (ways[NAMED] > ways[PLAIN])
        if tagged <= max(top[0, -1, 0], 1) and named <= max(top[1, -1, 0], 1):
            continue
        for kind, posts in enumerate((tagged, named)):
            best, rival = top[kind], word
            for rank in range(TOPIC_WORDS if posts > max(best[-1, 0], 1) and not traits[word] & marks.ABUSE else 0):
                if posts > best[rank, 0] or rival != word:
                    posts, best[rank, 0], rival, best[rank, 1] = best[rank, 0], posts, best[rank, 1], rival
    for best in top:
        for row in best:
            if row[0]:
                row[2], row[3] = find_use(tokens, content, kept, usual_entry(tally, wide(row[1])))


def topic_of(scene: Scene) -> dict[str, int]:
    """The most used hashtags and names, with their posts."""
    posts, top = scene.posts, np.zeros((2, TOPIC_WORDS, 4), np.int64)
    _find_topic(posts.tokens, posts.content, scene.kept, posts.vocabulary.table.traits, scene.shared(background), top)
    topic: dict[str, int] = {}
    for sign, best in zip(("#", ""), top, strict=True):
        best = best[best[:, 0] > 0]
        written = spellings(scene, best[:, 1], best[:, 2:])
        topic |= {sign + word: count for word, count in zip(written, best[:, 0].tolist(), strict=True)}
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
    expected = [expectation(posts, len(rows), len(scene.kept)) for posts in elsewhere.tolist()]
    rises = list(map(surprise, here.astype(float), expected))
    return kinds[rises.index(max(rises))] if max(rises) >= LABEL_SURPRISE else None


@kernel
def _most_typical(tokens: Tokens, content: Content, rows: Ints, worth: Worth, best: Ints, scores: Floats) -> None:
    """Fill in the posts with most worth for the root of their length. One that ties is taken for a copy."""
    enter(worth)
    for post in rows:
        first, end = tokens.firsts[post], tokens.firsts[post + 1]
        if not MORE_TOKENS[0] <= end - first <= MORE_TOKENS[1] or tokens.post_marks[post] & UNFIT:
            continue
        score = worth_of_post(worth, content, post) / np.sqrt(end - first + 1)
        for rank in range(len(best) if score > scores[-1] else 0):
            if score == scores[rank]:
                break
            if score > scores[rank]:
                score, scores[rank], post, best[rank] = scores[rank], score, best[rank], post
    leave(worth)


def more_posts(window: Window, shown: list[int]) -> list[tuple[int, str]]:
    """Typical ones, each with its text."""
    scene, posts = window.scene, window.scene.posts
    profile = scene.shared(profiles)[window.number]
    best = np.full(MORE_POSTS + len(shown), -1)
    _most_typical(posts.tokens, posts.content, window.rows, profile.first, best, np.zeros(len(best)))
    repeats = set(map(posts.fingerprint.item, shown))
    others = [post for post in best.tolist() if post >= 0 and posts.fingerprint.item(post) not in repeats]
    return [
        (post, readable(posts.texts.encoded(post).decode(), posts.reposts.item(post)))
        for post in sorted(others[:MORE_POSTS])
    ]

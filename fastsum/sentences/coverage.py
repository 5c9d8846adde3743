"""The default ranker: clean sentences that, between them, cover the words that set the moment apart."""

import re
from collections.abc import Iterator

import numpy as np

from fastsum.kernels.arrays import Ints
from fastsum.kernels.jit import kernel, step
from fastsum.sentences.profile import profiles
from fastsum.sentences.spans import Span
from fastsum.sentences.windows import Scene, Window
from fastsum.sentences.worth import Worth, enter, leave, worth_of_post, worth_of_tokens
from fastsum.text.content import Content
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

TOLD_WORTH = 0.08  # of a word that an earlier sentence had
LEAST_SHARE = 0.1  # of the first sentence's score, below which another adds nothing
NEAR_REPEAT = 0.6  # of the content words of the shorter of two sentences
MOST_REJECTS = 30
MOST_SENTENCES = 3
MOST_WORDS = 36
EDGE = m.HASHTAG | m.NOT_PROSE  # not shown at the end of a sentence
# Each branch opens with one of a few signs, which lets the search skip all other characters.
_FLAW = re.compile(r"[\[\]{}<>•|*\ufffd]|RT\b(?<!\w..)|MT @|@(?<=via @)|# |Â|Ã[^a-zA-Z]|â€|…$|\.\.\.$")


@step
def _quality(tokens: Tokens, post: int, first: int, end: int) -> float:
    """From 0 to 1: how well these tokens would read as a line in a report."""
    seen = words = shouted = stops = tags = extras = sentences = verbs = numbers = titled = 0
    for token in range(first, end):
        mark = tokens.marks[token]
        seen |= mark if token > first else mark & ~m.LINE
        words += mark & (m.NOT_PROSE | m.NUMBER | m.HASHTAG) == 0
        shouted += mark & (m.SHOUTED | m.HASHTAG) == m.SHOUTED
        titled += mark & (m.CAPITAL | m.SHOUTED | m.HASHTAG | m.OPENS) == m.CAPITAL
        stops += mark & m.STOP != 0
        tags += mark & m.HASHTAG != 0
        extras += mark & (m.MENTION | m.SYMBOL | m.FOREIGN) != 0
        numbers += mark & (m.NUMBER | m.SCORE) == m.NUMBER
        sentences += mark & m.OPENS != 0 and token > first
        verbs += mark & (m.VERB | m.CAPITAL | m.HASHTAG) == m.VERB
    if seen & (m.LINK | m.LINE) or words == 0:
        return 0.0
    opening, last = tokens.marks[first], tokens.marks[end - 1]
    quality = min(1.0, words / 6) / (1 + 0.04 * max(0, end - first - 12))
    quality *= 0.85**sentences * 0.9**tags * 0.7**extras * 0.92**numbers * (1 - 0.6 * max(0, shouted - 1) / words)
    quality *= 1.0 if stops else 0.6
    quality *= 0.7 ** max(0, titled - max(4, words // 2))  # a list of names, or of trending topics
    quality *= 1.0 if verbs else 0.75
    quality *= 1.0 if opening & (m.CAPITAL | m.NUMBER | m.HASHTAG) else 0.85
    quality *= 1.0 if opening & m.OPENS else 0.9 if opening & m.CAPITAL else 0.6
    quality *= 0.1 if seen & m.ABUSE else 1.0
    quality *= 0.6 if seen & m.ASKS else 1.0
    quality *= 0.7 if seen & m.UNREAL else 1.0
    quality *= 0.75 if seen & m.PERSONAL else 1.0
    quality *= 0.85 if seen & m.OPINION else 1.0
    quality *= 0.85 if seen & m.TRAILS else 1.0
    after = tokens.marks[end] if end < tokens.firsts[post + 1] else m.OPENS
    cut_off = last & m.TRAILS and (after & m.LINK or end == tokens.firsts[post + 1])
    if cut_off or last & m.DANGLING or (last & m.STOP and not after & m.OPENS):
        quality *= 0.1
    elif not after & m.OPENS:  # what was taken off may have been part of it, or a link may have cut it short
        quality *= 0.5 if after & m.LINK or last & m.NUMBER else 0.85
    quality *= 0.8 if tokens.post_marks[post] & m.LINK else 1.0  # headlines and adverts
    return quality


@step
def _is_label(mark: int, following: int) -> bool:
    """Whether a token at the start of a sentence stands before it. In "#USA scores" the hashtag is the subject."""
    return mark & m.NOT_PROSE != 0 or (mark & m.HASHTAG != 0 and following & (m.CAPITAL | EDGE | m.OPENS) != 0)


@kernel
def best_span(tokens: Tokens, content: Content, rows: Ints, spent: Ints, worth: Worth) -> tuple[float, int, int, int]:
    """Of all runs of up to MOST_SENTENCES sentences, that with most worth times quality: (score, row, first, end)."""
    ids, marks = tokens.ids, tokens.marks
    best = (0.0, 0, 0, 0)
    enter(worth)
    for row in range(len(rows)):
        post = rows[row]
        start, stop = tokens.firsts[post], tokens.firsts[post + 1]
        if worth_of_post(worth, content, post) <= best[0] or spent[row]:
            continue
        for opening in range(start, stop):
            if not marks[opening] & m.OPENS:
                continue
            first = opening
            while first < stop - 1 and _is_label(marks[first], marks[first + 1]):
                first += 1
            sentences = 0
            for closing in range(first + 1, min(stop, first + MOST_WORDS) + 1):
                if closing < stop and not marks[closing] & m.OPENS:
                    continue
                end = closing
                while end > first and marks[end - 1] & EDGE:
                    end -= 1
                score = worth_of_tokens(worth, ids, first, end)
                if score > best[0]:
                    score *= _quality(tokens, post, first, end)
                    if score > best[0]:
                        best = (score, row, first, end)
                sentences += 1
                if sentences == MOST_SENTENCES:
                    break
    leave(worth)
    return best


def rank(window: Window) -> Iterator[Span]:
    scene, posts = window.scene, window.scene.posts
    profile, stems = scene.shared(profiles)[window.number], scene.shared(_stems)[window.number]
    worth, spent = profile.first, np.zeros(len(window.rows), np.uint8)
    chosen: list[set[int]] = []
    least = 0.0
    for _ in range(window.wanted + MOST_REJECTS):
        score, row, first, end = best_span(posts.tokens, posts.content, window.rows, spent, worth)
        if score <= least:
            return
        spent[row] = True
        span = Span(window.rows.item(row), first, end)
        said = window.content(span)
        repeats = any(len(said & other) >= NEAR_REPEAT * min(len(said), len(other)) > 1 for other in chosen)
        if repeats or _FLAW.search(window.text(span)) or not window.in_language(span):
            continue
        yield span
        if not chosen:
            worth, least = profile.later._replace(values=profile.later.values.copy()), LEAST_SHARE * score
        chosen.append(said)
        told = {stems[word] for word in said if word in stems}
        for place, stem in enumerate(stems.values(), 1):
            if stem in told:
                worth.values[place] *= TOLD_WORTH


def _stems(scene: Scene) -> list[dict[int, str]]:
    """Of each profile's words, in order."""
    each = [profile.first.words.tolist() for profile in scene.shared(profiles)]
    words = list(set().union(*each))
    stems = dict(zip(words, scene.stems(words), strict=True))
    return [{word: stems[word] for word in some} for some in each]

"""The default ranker: the passage most likely to say what happened, and then those that add to it."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fastsum.moments.reports.passages import (
    ECHOES,
    END,
    FIRST,
    KEYWORDS,
    MOMENT,
    POST,
    WORDING,
    find_passages,
    score_passages,
)
from fastsum.sentences.profiles import profiles
from fastsum.sentences.spans import Span
from fastsum.sentences.support import support_of
from fastsum.sentences.windows import Scene, Window

# An editor's choices, which the labels cannot teach, since they never count a sentence against a moment.
LEAST_SHARE = 0.12  # of the first sentence's score, below which another is not worth its line
UNRELATED_SHARE = 0.25  # the same for one that shares no keyword with the first, and is not by the moment's anchor
LEAST_NEWS = 0.05  # the share of a later sentence's worth that must be untold
NEAR_REPEAT = 0.7  # of the content words of a later sentence, which an earlier one may not have
# A claim that only its author makes gives way to one of the next few passages that enough people made: so many or more,
# and the more the lower its score.
RIVALS, AGREED, LONE_WEIGHT = 8, 3, 3.5
CLAIM_GRADE = 0.5  # below which a passage is a remark, and claims nothing
OLD_LIMIT = range(136, 141)  # characters: Twitter cut a repost there, and some archives lost its ellipsis

# Each branch opens with one of a few signs, which lets the search skip all other characters.
_FLAW = re.compile(
    r"[\[\]{}<>•|\ufffd]|RT\b(?<!\w..)|@(?<=via @)|@\w+:|# |Â|Ã[^a-zA-Z]|â[€–]|…$|\.\.\.$|htt?p?$(?<= htt|http)"
)


class _Choice(NamedTuple):
    """A passage that may be shown."""

    score: float
    span: Span
    keywords: int  # a bit for each that it holds
    wording: int
    echoes: int
    grade: float


def _choices(scene: Scene) -> list[list[_Choice]]:
    """For each moment, the best first."""
    passages = find_passages(scene.shared(profiles))
    scores, choices = score_passages(scene.shared(profiles), passages), [list[_Choice]() for _ in scene.events]
    for score, row, grade in zip(
        scores.tolist(), passages.table.tolist(), passages.features["grade"].tolist(), strict=True
    ):
        if score:
            span = Span(row[POST], row[FIRST], row[END])
            choices[row[MOMENT]].append(_Choice(score, span, row[KEYWORDS], row[WORDING], row[ECHOES], grade))
    return [sorted(own, key=lambda choice: -choice.score) for own in choices]


def rank(window: Window) -> Iterator[Span]:
    scene, number = window.scene, window.number
    choices, (_, focus, keywords, _) = scene.shared(_choices)[number], scene.shared(profiles)

    def is_fit(choice: _Choice) -> bool:
        return not scene.quotes.has(scene.posts, choice.span, choice.wording) and _is_fit(window, choice.span)

    def is_agreed(rival: _Choice) -> bool:
        needed = max(LONE_WEIGHT * best / rival.score, AGREED)
        return rival.echoes >= AGREED and support_of(window, rival.span) >= needed and is_fit(rival)

    order = iter(choices)
    if (lead := next(filter(is_fit, order), None)) is None:
        return
    best = lead.score
    if lead.grade > CLAIM_GRADE and support_of(window, lead.span) == 1:
        lead = next(filter(is_agreed, islice(order, RIVALS)), lead)
    scene.quotes.add(scene.posts, lead.span, lead.wording)
    yield lead.span

    words, anchor = keywords.words[number].tolist(), focus.anchor.item(number)
    subject = lead.keywords | sum(1 << column for column, word in enumerate(words) if word == anchor)
    left = [
        one for one in choices if one.score >= (LEAST_SHARE if one.keywords & subject else UNRELATED_SHARE) * lead.score
    ]
    worth = (keywords.worth[number] * (1 + keywords.name[number])).tolist()  # who, above all
    chosen, told, said = lead, 0, [window.content(lead.span)]
    while True:
        left, told = [one for one in left if one.span.post != chosen.span.post], told | chosen.keywords
        for chosen in _by_news(left, worth, told):
            content = window.content(chosen.span)
            if all(len(content & earlier) < NEAR_REPEAT * len(content) for earlier in said) and is_fit(chosen):
                break
            left.remove(chosen)
        else:
            return
        said.append(content)
        scene.quotes.add(scene.posts, chosen.span, chosen.wording)
        yield chosen.span


def _by_news(choices: list[_Choice], worth: list[float], told: int) -> list[_Choice]:
    """Those that add to the keywords that have been told, the best first."""
    news = {}
    for choice in choices:
        if untold := _worth_of(choice.keywords & ~told, worth):
            whole = untold + _worth_of(choice.keywords & told, worth)
            if untold >= LEAST_NEWS * whole:
                news[choice] = choice.score * untold / math.sqrt(whole)
    return sorted(news, key=news.__getitem__, reverse=True)


def _worth_of(keywords: int, worth: list[float]) -> float:
    total = 0.0
    while keywords:
        column = keywords.bit_length() - 1
        total, keywords = total + worth[column], keywords ^ 1 << column
    return total


def _is_fit(window: Window, span: Span) -> bool:
    posts = window.scene.posts
    if posts.reposts.item(span.post) and span.end == posts.tokens.firsts.item(span.post + 1):
        text = posts.texts.encoded(span.post).decode()
        if len(text) in OLD_LIMIT and text[-1].isalnum():
            return False
    return not _FLAW.search(window.text(span)) and window.in_language(span) and not window.describes_suspect(span)

"""The default ranker: the passage most likely to say what happened, and then those that add to it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float32s
from fastsum.moments.reports.passages import ECHOES, MOMENT, POST, WORDING, Passages, find_passages, score_passages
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


class Scored(NamedTuple):
    passages: Passages
    scores: Float32s
    edges: list[int]  # moment m has the passages from edges[m] to edges[m + 1]


def _scored(scene: Scene) -> Scored:
    passages = find_passages(scene.shared(profiles))
    edges = passages.table[:, MOMENT].searchsorted(np.arange(len(scene.events) + 1)).tolist()
    return Scored(passages, score_passages(scene.shared(profiles), passages), edges)


def rank(window: Window) -> Iterator[Span]:
    scene, number = window.scene, window.number
    (passages, scores, edges), (_, focus, keywords, _) = scene.shared(_scored), scene.shared(profiles)
    own = slice(edges[number], edges[number + 1])
    table, holds, scores = passages.table[own], passages.holds[own], scores[own].copy()
    spans, wordings = list(map(Span._make, passages.spans[own].tolist())), table[:, WORDING].tolist()

    def is_fit(one: int) -> bool:
        return not scene.quotes.has(scene.posts, spans[one], wordings[one]) and _is_fit(window, spans[one])

    order = iter(_best_first(scores))
    if (lead := next(filter(is_fit, order), None)) is None:
        return
    if passages.features["grade"][own][lead] > CLAIM_GRADE and support_of(window, spans[lead]) == 1:
        rivals = (one for one in islice(order, RIVALS) if table[one, ECHOES] >= AGREED)
        needed = np.maximum(LONE_WEIGHT * scores[lead] / (scores + 1e-9), AGREED)
        agreed = (one for one in rivals if support_of(window, spans[one]) >= needed[one])
        lead = next(filter(is_fit, agreed), lead)
    scene.quotes.add(scene.posts, spans[lead], wordings[lead])
    yield spans[lead]

    related = holds[:, holds[lead] | (keywords.words[number] == focus.anchor[number])].any(1)
    scores[scores < np.where(related, LEAST_SHARE, UNRELATED_SHARE) * scores[lead]] = 0
    worth = holds * (keywords.worth[number] * (1 + keywords.name[number]))  # who, above all
    whole, chosen, said = worth.sum(1) + 1e-9, lead, [window.content(spans[lead])]
    while True:
        scores[table[:, POST] == spans[chosen].post], worth[:, holds[chosen]] = 0, 0
        untold = worth.sum(1)
        for chosen in _best_first(scores * untold / np.sqrt(whole) * (untold >= LEAST_NEWS * whole)):
            words = window.content(spans[chosen])
            if all(len(words & told) < NEAR_REPEAT * len(words) for told in said) and is_fit(chosen):
                break
            scores[chosen] = 0
        else:
            return
        said.append(words)
        scene.quotes.add(scene.posts, spans[chosen], wordings[chosen])
        yield spans[chosen]


def _best_first(scores: Float32s) -> list[int]:
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()


def _is_fit(window: Window, span: Span) -> bool:
    posts = window.scene.posts
    if posts.reposts.item(span.post) and span.end == posts.tokens.firsts.item(span.post + 1):
        text = posts.texts.encoded(span.post).decode()
        if len(text) in OLD_LIMIT and text[-1].isalnum():
            return False
    return not _FLAW.search(window.text(span)) and window.in_language(span) and not window.describes_suspect(span)

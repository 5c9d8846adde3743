"""The default ranker: the passage most likely to say what happened, and then those that add to it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Float32s
from fastsum.moments.reports.passages import MOMENT, POST, Passages, find_passages, score_passages
from fastsum.sentences.profiles import profiles
from fastsum.sentences.spans import Span
from fastsum.sentences.support import support_of
from fastsum.sentences.windows import Scene, Window

# An editor's choices, which the labels cannot teach, since a joke that names the event scores as well as a report.
LEAST_SHARE = 0.15  # of the first sentence's score, below which another is not worth its line
LEAST_NEWS = 0.05  # the share of a later sentence's worth that must be untold
SAME_EVENT = 0.0  # of the best keyword's worth, which a later sentence must share with the first or the anchor
NEAR_REPEAT = 0.7  # of the content words of a later sentence, which an earlier one may not have
AGREED, RIVALS = 99, 6  # a lone claim gives way to one of the next few passages that so many people made

# Each branch opens with one of a few signs, which lets the search skip all other characters.
_FLAW = re.compile(r"[\[\]{}<>•|\ufffd]|RT\b(?<!\w..)|MT @|@(?<=via @)|# |Â|Ã[^a-zA-Z]|â€|…$|\.\.\.$")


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
    (passages, scores, edges), keywords = scene.shared(_scored), scene.shared(profiles).keywords
    own = slice(edges[number], edges[number + 1])
    spans, scores = list(map(Span._make, passages.spans[own].tolist())), scores[own].copy()
    if (lead := _lead(window, spans, scores)) is None:
        return
    scene.leads.append(scene.posts.fingerprint.item(spans[lead].post))
    yield spans[lead]

    worth = passages.holds[own] * (keywords.worth[number] * (1 + keywords.name[number]))  # who, above all
    subject = passages.holds[own][lead] | (keywords.words[number] == scene.shared(profiles).focus.anchor[number])
    scores[(worth[:, subject].sum(1) < SAME_EVENT * worth[lead].max()) | (scores < LEAST_SHARE * scores[lead])] = 0
    whole, post, chosen, said = worth.sum(1) + 1e-9, passages.table[own, POST], lead, [window.content(spans[lead])]
    while True:
        scores[post == post[chosen]], worth[:, worth[chosen] > 0] = 0, 0
        news = worth.sum(1) / whole
        for chosen in _best_first(scores * np.sqrt(news * worth.sum(1)) * (news >= LEAST_NEWS)):
            words = window.content(spans[chosen])
            if all(len(words & told) < NEAR_REPEAT * len(words) for told in said) and _is_fit(window, spans[chosen]):
                break
            scores[chosen] = 0
        else:
            return
        said.append(words)
        yield spans[chosen]


def _best_first(scores: Float32s) -> list[int]:
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()


def _is_fit(window: Window, span: Span) -> bool:
    return not _FLAW.search(window.text(span)) and window.in_language(span) and not window.describes_suspect(span)


def _lead(window: Window, spans: list[Span], scores: Float32s) -> int | None:
    fingerprint, leads = window.scene.posts.fingerprint, window.scene.leads
    order = (one for one in _best_first(scores) if fingerprint.item(spans[one].post) not in leads)
    best = next((one for one in order if _is_fit(window, spans[one])), None)
    if best is None or support_of(window, spans[best]) > 1:
        return best
    agreed = (one for one in islice(order, RIVALS) if support_of(window, spans[one]) >= AGREED)
    return next((one for one in agreed if _is_fit(window, spans[one])), best)

"""The passages that might tell a moment, and the features by which the model weighs them.

A passage is up to three sentences in a row from one of the moment's best posts.
"""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools, Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned
from fastsum.models.network import Features
from fastsum.models.word_weights import EVENT
from fastsum.moments.keywords import WORDS
from fastsum.moments.stream import EVERY_POST
from fastsum.sentences.form import describe_form, grade
from fastsum.sentences.profiles import Profiles, rank_words
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

MOST_PASSAGES = 30  # of a moment
MOST_SENTENCES, MOST_TOKENS = 3, 40
EDGE = m.HASHTAG | m.NOT_PROSE  # not shown at the end of a passage
MOMENT, POST, FIRST, END, KEYWORDS, OTHER_WORDS = range(6)  # KEYWORDS has a bit for each that the passage holds


class Passages(NamedTuple):
    moment: Int64s  # ascending
    spans: Int64s  # rows of (post, first token, end)
    holds: Bools  # for each of its moment's keywords
    grade: Float32s
    features: Features


@step
def _is_label(mark: int, following: int) -> bool:
    """Whether a token at the start of a sentence stands before it. In "#USA scores" the hashtag is the subject."""
    return mark & m.NOT_PROSE != 0 or (mark & m.HASHTAG != 0 and following & (m.CAPITAL | EDGE | m.OPENS) != 0)


@step
def _is_cut_off(last: int, following: int, ends_repost: bool) -> bool:
    """By a platform's limit on length, or by leaving off its last hashtags and links."""
    if last & m.TRAILS and (following & m.LINK or ends_repost):
        return True
    return last & m.DANGLING != 0 or (last & m.STOP != 0 and not following & m.OPENS)


@kernel
def _find(
    tokens: Tokens,
    reposts: Bools,
    best: Int64s,
    words: Int32s,
    weights: Float32s,
    ranks: Bytes,
    table: Int64s,
    events: Float32s,
) -> int:
    """`events` gets the highest and the sum of each passage's EVENT weights."""
    marks, count = tokens.marks, 0
    for moment in range(len(best)):
        rank_words(ranks, words[moment], True)
        limit = count + MOST_PASSAGES
        for post in best[moment]:
            stop = tokens.firsts[post + 1]  # there are no tokens for the post -1
            for opening in range(tokens.firsts[max(post, 0)], stop):
                if not marks[opening] & m.OPENS:
                    continue
                first = opening
                while first < stop - 1 and _is_label(marks[first], marks[first + 1]):
                    first += 1
                sentences = 0
                for closing in range(first + 1, min(stop, first + MOST_TOKENS) + 1):
                    if closing < stop and not marks[closing] & m.OPENS:
                        continue
                    sentences += 1
                    if sentences > MOST_SENTENCES or count == limit:
                        break
                    end = closing
                    while end > first + 1 and marks[end - 1] & EDGE:
                        if marks[end - 1] & (m.HASHTAG | m.OPENS) == m.HASHTAG and marks[end - 2] & m.STOP:
                            break  # "a crash in #Glasgow"
                        end -= 1
                    seen = held = others = 0
                    events[count, 0] = events[count, 1] = 0
                    for token in range(first, end):
                        word, mark = unsigned(tokens.ids[unsigned(token)]), marks[unsigned(token)]
                        seen |= mark if token > first else mark & ~m.LINE
                        held |= 1 << ranks[word]
                        others += (ranks[word] == 0) & (mark & m.NO_CONTENT == 0)
                        events[count, 0] = max(events[count, 0], weights[word, EVENT])
                        events[count, 1] += weights[word, EVENT]
                    row = table[count]
                    row[MOMENT], row[POST], row[FIRST], row[END] = moment, post, first, end
                    row[KEYWORDS], row[OTHER_WORDS] = held >> 1, others
                    following = marks[end] if end < stop else m.OPENS
                    cut = _is_cut_off(marks[end - 1], following, end == stop and reposts[post])
                    count += held > 1 and not cut and not seen & (m.LINK | m.LINE | m.QUOTED)
        rank_words(ranks, words[moment], False)
    return count


def find_passages(profiles: Profiles) -> Passages:
    stream, focus, keywords = profiles.stream, profiles.focus, profiles.keywords
    posts, room = stream.posts, len(profiles.best) * MOST_PASSAGES + 1
    table, events = np.empty((room, OTHER_WORDS + 1), np.int64), np.empty((room, 2), np.float32)
    ranks = np.zeros(len(posts.vocabulary), np.uint8)
    count = _find(posts.tokens, posts.reposts, profiles.best, keywords.words, stream.weights, ranks, table, events)
    moment, post, first, end, held, others = table[:count].T
    spans, holds = table[:count, POST : END + 1].copy(), held[:, None] >> np.arange(WORDS) & 1 > 0

    form = describe_form(posts.tokens, spans, stream.weights)
    grades, worth, name = grade(stream, form), keywords.worth[moment] * holds, keywords.name[moment]
    ranked, best = np.sort(worth, axis=1), np.sort(keywords.worth, axis=1)[moment, -3:] + 1e-3
    covered = {
        "all keywords": worth.sum(1),
        "best keyword": ranked[:, -1],
        "second keyword": ranked[:, -2],
        "best name": (worth * name).max(1),
        "best other word": (worth * (1 - name)).max(1),
    }
    place = stream.rows.searchsorted(post) - focus.first[moment]
    features: Features = {
        **{part: np.log(value + 0.01) for part, value in covered.items()},
        **{f"{part} against the moment's best": value / best[:, -1] for part, value in covered.items()},
        "against the moment's best three": covered["all keywords"] / best.sum(1),
        "the moment's best": np.log(best[:, -1]),
        "anchor": (holds & np.asarray(keywords.features["anchor"])[moment]).any(1),
        "no anchor": focus.anchor[moment] == EVERY_POST,
        "name": (holds * name).max(1),
        "best event word": events[:count, 0],
        "event words": events[:count, 1],
        "other words": np.log1p(others),
        "place": np.log1p(place),
        "place in the moment": place / (focus.end - focus.first)[moment],
        "share of its post": (end - first) / (posts.tokens.firsts[post + 1] - posts.tokens.firsts[post]),
        "grade": grades,
        "tokens": np.minimum(form["tokens"], 2.5),  # a short sentence may say too little, but length earns nothing more
        **{kind: form[kind] for kind in ("names", "numbers", "scores")},
    }
    return Passages(moment, spans, holds, grades, features)

"""The passages that might tell a moment, and the features by which the model weighs them.

A passage is up to three sentences in a row from one of the moment's best posts.
"""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bools, Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import lowest_bit
from fastsum.models.network import Features, as_rows, predict
from fastsum.models.word_weights import EVENT
from fastsum.moments.keywords import bits_of
from fastsum.moments.reports.form import describe_form, grade
from fastsum.moments.reports.profiles import Profiles, Shortlists, rank_words
from fastsum.moments.stream import EVERY_POST
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

MOST_PASSAGES = 22  # of a moment
MOST_SENTENCES, MOST_TOKENS = 3, 40
EDGE = m.HASHTAG | m.NOT_PROSE  # not shown at the end of a passage
# A passage begins and ends with a sentence that has a keyword of this share of the best one's worth, or an event word.
STRONG_SHARE, PLAIN_EVENT = 0.1, 0.4
HASHTAGS_A_UNIT = 3
FAR_APART = 12  # tokens
# An editor's choices, which the labels cannot teach, since a joke or a ramble that names the event scores as well as a
# report: how much reading well counts beside saying the right things, and what is left for each unit of clutter.
GRADE_POWER, PER_CLUTTER = 0.55, 0.9

# The columns of a passage: its place; its post's among the moment's best; a bit for each keyword that it holds; its
# other words; a bit for each content word, by its hash; the tokens from its best name to its best event word; and the
# posts with its two best keywords.
MOMENT, POST, FIRST, END, POST_RANK, KEYWORDS, OTHER_WORDS, WORDING, APART, ECHOES = range(10)
# What is measured of it: the worth of its keywords, the most that one is written as a name, and its EVENT weights.
COVERED = ("all keywords", "best keyword", "second keyword", "best name", "best other word")
ALL, BEST, SECOND, BEST_NAME, BEST_OTHER, MOST_NAMED, BEST_EVENT, ALL_EVENTS = range(8)


class Passages(NamedTuple):
    table: Int64s  # the columns above, by MOMENT
    clutter: Float32s  # a unit for each further sentence and for every few hashtags, and two for capitals throughout
    features: Features

    @property
    def spans(self) -> Int64s:
        """Rows of (post, first token, end)."""
        return self.table[:, POST : END + 1]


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
    hashes: Int64s,
    reposts: Bools,
    best: Int64s,
    words: Int32s,
    strong: Int64s,
    weights: Float32s,
    ranks: Bytes,
    table: Int64s,
) -> int:
    """`strong` has a bit for each of a moment's main keywords."""
    marks, count = tokens.marks, 0
    for moment in range(len(best)):
        rank_words(ranks, words[moment], True)
        limit = count + MOST_PASSAGES
        for rank in range(best.shape[1]):
            post = best[moment, rank]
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
                    seen = held = others = wording = 0
                    to_the_point = False  # its last sentence
                    for token in range(first, end):
                        word, mark = unsigned(tokens.ids[unsigned(token)]), marks[unsigned(token)]
                        to_the_point &= not mark & m.OPENS
                        to_the_point |= (strong[moment] << 1 >> ranks[word] & 1 > 0) | (
                            weights[word, EVENT] > PLAIN_EVENT
                        )
                        seen |= mark if token > first else mark & ~m.LINE
                        held |= 1 << ranks[word]
                        others += (ranks[word] == 0) & (mark & m.NO_CONTENT == 0)
                        wording |= (mark & m.NO_CONTENT == 0) << (hashes[word] & 63)
                    row = table[count]
                    row[MOMENT], row[POST], row[FIRST], row[END], row[POST_RANK] = moment, post, first, end, rank
                    row[KEYWORDS], row[OTHER_WORDS], row[WORDING] = held >> 1, others, wording
                    following = marks[end] if end < stop else m.OPENS
                    cut = _is_cut_off(marks[end - 1], following, end == stop and reposts[post])
                    count += held > 1 and to_the_point and not cut and not seen & (m.LINK | m.LINE | m.QUOTED)
                    if sentences == 1 and not to_the_point:
                        break
        rank_words(ranks, words[moment], False)
    return count


@step
def _cover(held: int, worth: Float32s, name: Float32s, row: Float32s) -> tuple[int, int]:
    """Fill in what the keywords `held` are worth. Returns the column of the best name, and bits for the best two."""
    best_name = best = second = wide(0)
    while held:
        column, bit, held = lowest_bit(held), held & -held, held & held - 1
        value, named = worth[column], worth[column] * name[column]
        if value >= row[BEST]:
            row[BEST], row[SECOND], best, second = value, row[BEST], bit, best
        elif value >= row[SECOND]:
            row[SECOND], second = value, bit
        if named > row[BEST_NAME]:
            row[BEST_NAME], best_name = named, column
        row[ALL], row[BEST_OTHER] = row[ALL] + value, max(row[BEST_OTHER], value - named)
        row[MOST_NAMED] = max(row[MOST_NAMED], name[column])
    return best_name, best | second * (row[SECOND] > 0)


@kernel
def _measure(
    ids: Int32s,
    weights: Float32s,
    words: Int32s,
    worth: Float32s,
    name: Float32s,
    posts: Shortlists,
    table: Int64s,
    measures: Float32s,
) -> None:
    for passage in range(len(table)):
        row, measured, moment = table[passage], measures[passage], table[passage, MOMENT]
        best_name, pair = _cover(row[KEYWORDS], worth[moment], name[moment], measured)
        highest = total = np.float32(0)
        event_at = row[FIRST]
        for token in range(row[FIRST], row[END]):
            weight = weights[unsigned(ids[unsigned(token)]), EVENT]
            event_at = token if weight > highest else event_at
            highest, total = max(highest, weight), total + weight
        apart, echoes, both = FAR_APART, np.int32(0), np.int32(pair)
        for token in range(row[FIRST], row[END]):
            if ids[unsigned(token)] == words[moment, best_name] and abs(event_at - token) < abs(apart):
                apart = event_at - token
        for number in range(posts.edges[moment], posts.edges[moment + 1]):
            echoes += posts.held[unsigned(number)] & both == both
        row[APART], row[ECHOES], measured[BEST_EVENT], measured[ALL_EVENTS] = apart, echoes, highest, total


def find_passages(profiles: Profiles) -> Passages:
    stream, focus, keywords, shortlists = profiles
    posts = stream.posts
    table = np.empty((np.count_nonzero(shortlists.best[:, 0] >= 0) * MOST_PASSAGES + 1, ECHOES + 1), np.int64)
    ranked = np.sort(keywords.worth, axis=1)
    about = shortlists.best, keywords.words, bits_of(keywords.worth > STRONG_SHARE * ranked[:, -1:]), stream.weights
    table = table[: _find(posts.tokens, posts.word_hashes, posts.reposts, *about, posts.ranks, table)]
    measures = np.zeros((len(table), ALL_EVENTS + 1), np.float32)
    _measure(
        posts.tokens.ids, stream.weights, keywords.words, keywords.worth, keywords.name, shortlists, table, measures
    )

    (moment, post, first, end), measures = table.T[: END + 1].copy(), measures.T.copy()
    form = describe_form(posts.tokens, table[:, POST : END + 1].copy(), stream.weights)
    best, best_three = ranked[:, -1] + 1e-3, (ranked[:, -3:] + 1e-3).sum(1)
    covered = measures[: len(COVERED)]
    place, near = (
        stream.rows.searchsorted(post) - focus.first[moment],
        measures[BEST_EVENT] / (2 + abs(table[:, APART])),
    )
    features: Features = {
        **dict(zip(COVERED, np.log(covered + 0.01), strict=True)),
        **{f"{part} against the moment's best": row for part, row in zip(COVERED, covered / best[moment], strict=True)},
        "against the moment's best three": measures[ALL] / best_three[moment],
        "the moment's best": np.log(best)[moment],
        "anchor": table[:, KEYWORDS] & bits_of(keywords.features["anchor"])[moment] != 0,
        "no anchor": focus.anchor[moment] == EVERY_POST,
        "name": measures[MOST_NAMED],
        "best event word": measures[BEST_EVENT],
        "event words": measures[ALL_EVENTS],
        "event word after the name": near * (table[:, APART] > 0),
        "event word before the name": near * (table[:, APART] < 0),
        "echoes": np.log(table[:, ECHOES]) * (measures[SECOND] > 0),
        "other words": np.log1p(table[:, OTHER_WORDS]),
        "place": np.log1p(place),
        "place in the moment": place / (focus.end - focus.first)[moment],
        "share of its post": (end - first) / (posts.tokens.firsts[post + 1] - posts.tokens.firsts[post]),
        "grade": grade(stream, form),
        "tokens": np.minimum(form["tokens"], 2.5),  # a short sentence may say too little, but length earns nothing more
        "sentences": np.maximum(form["sentences"], 1),
        **{kind: form[kind] for kind in ("names", "numbers", "scores")},
    }
    clutter = features["sentences"] - 1 + 2 * form["share of shouts"] + form["hashtags"] / HASHTAGS_A_UNIT
    return Passages(table, clutter, features)


def score_passages(profiles: Profiles, passages: Passages) -> Float32s:
    """The chance that each tells what happened, lowered unless it reads like a report."""
    tells = predict(profiles.stream.model.networks["passage"], as_rows(passages.features))
    return tells * passages.features["grade"] ** GRADE_POWER * PER_CLUTTER**passages.clutter

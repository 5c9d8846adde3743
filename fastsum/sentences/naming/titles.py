"""A moment's title: the few words in a row, from its sentences or best posts, that hold most of what it is about."""

import math
import re

import numpy as np

from fastsum.kernels.arrays import Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import brief_kernel, step
from fastsum.models.word_weights import EVENT, REPORT
from fastsum.moments.reports.profiles import Profiles, rank_words
from fastsum.sentences.naming.pairs import UNNAMEABLE, Pairs, joined
from fastsum.sentences.spans import Span
from fastsum.text.cleaning import readable
from fastsum.text.excerpts import with_signs
from fastsum.text.posts import Posts
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

MOST_WORDS = 6
# No title begins within so many words after "no" or "not", or after a word that reports as little as "should".
NEGATED_WORDS, UNREAL = 3, -1.2
FURTHER_KEYWORDS = 0.4  # of their worth counts, beside the best name and the best other word
# For each unit of EVENT weight in its plainest word, a title gains this share of the best keyword's worth, since such a
# word may be too common to be a keyword, and then this share of its score.
EVENT_WORTH, EVENT_CREDIT = 0.8, 0.4
NAME_WORTH = 0.6  # more for saying who, of the mean of its best name's worth and the best keyword's
USED_POWER = 0.05  # of how often its rarest pair of words was used
LEAD_CREDIT = 2.2  # a title is a claim, and the first sentence is the best supported one
# What is left of a title's score: for each word; again for one that is no keyword, or shouted or a hashtag; for each
# end that cuts a phrase; and for a single word, which is a title only if there is no other.
PER_WORD, PER_OTHER, PER_SHOUT, PER_CUT, LONE_WORD = 0.95, 0.93, 0.88, 0.62, 0.1
_CLOSING = re.compile(r"[^\s!?…,;:()\"“”#*/\\.]+(?:[.,:/][\dA-Z]\w*)*(?<![-'’])")
_BETWEEN = re.compile(r"[#\"“”„«»()*\\]|(?<!\w)['‘]")
_WORD = re.compile(r"\w+")


@step
def _edge(tokens: Tokens, pairs: Pairs, token: int, outer: int, within: int) -> float:
    """For an end of a title just before `token`. `outer` is the neighbour that is left out."""
    across, word = joined(tokens, pairs, token), tokens.ids[outer]
    is_ending = outer == token and pairs.spelled[word + 1] - pairs.spelled[word] == 1  # the "s" of "Quillo's"
    if not across:
        return 1.0
    return (math.sqrt(PER_CUT) if across >= max(within, 2) else 1.0) * (
        0.95 if tokens.marks[outer] & m.STOP and not is_ending else PER_CUT
    )


@brief_kernel
def _find_title(
    tokens: Tokens,
    spans: Int64s,
    pairs: Pairs,
    words: Int32s,
    worth: Float32s,
    name: Float32s,
    weights: Float32s,
    ranks: Bytes,
) -> tuple[int, int, int]:
    """As (post, first token, end). The first of the spans leads the moment."""
    rank_words(ranks, words, True)
    best, highest, top = (0, 0, 0), 0.0, 0.0
    for value in worth:
        top = max(top, value)
    for number in range(len(spans)):
        post, start, stop = spans[number, 0], spans[number, 1], spans[number, 2]
        negated = -NEGATED_WORDS - 1
        for first in range(start, stop):
            opening = tokens.marks[first]
            is_unreal = first <= negated + NEGATED_WORDS and not opening & (m.OPENS | m.NEGATION)
            if opening & m.NEGATION or weights[tokens.ids[first], REPORT] < UNREAL:
                negated = first
            if is_unreal or (opening & (m.STOP | m.DANGLING | UNNAMEABLE) and not opening & m.NEGATION):
                continue
            seen, used, factor = 1, 1 << 30, 1.0 if number else LEAD_CREDIT
            total = best_name = best_other = event = 0.0
            written = 0  # words that are neither numbers nor hashtags
            for token in range(first, min(first + MOST_WORDS, stop)):
                word, mark = tokens.ids[token], tokens.marks[token]
                if token > first:
                    used = min(used, joined(tokens, pairs, token))
                    if not used or mark & tokens.marks[token - 1] & (m.HASHTAG | m.NUMBER):
                        break
                if mark & (m.ASKS | m.TRAILS):
                    break
                if mark & m.HASHTAG and token > first and not tokens.marks[token - 1] & m.STOP:
                    factor *= PER_CUT  # it may be only a label
                if not seen >> ranks[word] & 1:
                    value, named = worth[ranks[word] - 1], min(2 * name[ranks[word] - 1], 1)
                    best_name, best_other = max(best_name, value * named), max(best_other, value * (1 - named))
                    seen, total = seen | 1 << ranks[word], total + value
                else:
                    factor *= PER_OTHER
                factor *= PER_WORD * (PER_SHOUT if mark & (m.SHOUTED | m.HASHTAG) else 1)
                factor *= math.exp(min(weights[word, REPORT], 0) / 3)
                event, written = max(event, weights[word, EVENT]), written + (mark & (m.NUMBER | m.HASHTAG) == 0)
                score = FURTHER_KEYWORDS * total + (1 - FURTHER_KEYWORDS) * (best_name + best_other)
                score += NAME_WORTH * math.sqrt(best_name * top)
                score += EVENT_WORTH * event * top
                score *= factor * (1 + EVENT_CREDIT * event) * (used**USED_POWER if token > first else LONE_WORD)
                if pairs.spelled[word + 1] - pairs.spelled[word] == 1 and not mark & (m.CAPITAL | m.NUMBER):
                    continue
                if score > highest and written and not mark & (m.STOP | m.DANGLING | m.NEGATION):
                    score *= _edge(tokens, pairs, first, first - 1, used) if first > start else 1
                    score *= _edge(tokens, pairs, token + 1, token + 1, used) if token + 1 < stop else 1
                    if score > highest:
                        best, highest = (post, first, token + 1), score
    rank_words(ranks, words, False)
    return best


def title_of(profiles: Profiles, number: int, spans: list[Span], pairs: Pairs, phrases: list[str]) -> str | None:
    """From these spans, of which the first leads the moment. `phrases` show how its keywords are usually written."""
    posts, keywords = profiles.stream.posts, profiles.keywords
    own = keywords.words[number], keywords.worth[number], keywords.name[number], profiles.stream.weights
    post, first, end = _find_title(posts.tokens, np.array(spans), pairs, *own, posts.ranks)
    if first == end:
        return None
    marks = posts.tokens.marks[first:end].tolist()
    if any(mark & m.FRAGMENT for mark in marks):
        return _whole_words(posts, post, first, end)
    stop_words = [posts.vocabulary[posts.tokens.ids.item(at)] for at, mark in enumerate(marks, first) if mark & m.STOP]
    text, (start, last) = posts.texts.encoded(post), map(posts.tokens.positions.item, (first, end - 1))
    closing = _CLOSING.match(text[last:].decode(errors="ignore"))
    words = readable(text[with_signs(text, start) : last].decode(errors="ignore") + (closing[0] if closing else ""))
    return _as_usual(" ".join(_BETWEEN.sub(" ", words).split()[:MOST_WORDS]), phrases, stop_words)


def _as_usual(title: str, phrases: list[str], stop_words: list[str]) -> str:
    """With the capitals of names, without those of a shout or a headline, and with one at the start."""
    usual = {word.lower(): word for phrase in reversed(phrases) for word in _WORD.findall(phrase)}
    is_shout = title.isupper()

    def respelled(match: re.Match[str]) -> str:
        lower = match[0].lower()
        is_headline = match.start() > 0 and lower in stop_words and len(lower) > 1
        return usual.get(lower, lower) if is_shout or is_headline or lower in usual else match[0]

    title = _WORD.sub(respelled, title)
    return title[:1].upper() + title[1:] if title.partition(" ")[0].islower() else title


def _whole_words(posts: Posts, post: int, first: int, end: int) -> str:
    """For tokens that are pairs of characters: from the start of the first one's word to the end of the last one's."""
    encoded = posts.texts.encoded(post)
    text, opening, closing = encoded.decode(), *posts.words(post, first, first + 1), *posts.words(post, end - 1, end)
    start, last = (len(encoded[: posts.tokens.positions[token]].decode()) for token in (first, end - 1))
    begins, ends = text.rfind(opening, 0, start + len(opening)), text.rfind(closing, 0, last + len(closing))
    before_closing = text[start if begins < 0 else begins : last if ends < start - len(closing) else ends]
    return " ".join((before_closing + closing).split())

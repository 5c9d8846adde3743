"""The words that set a moment apart: its keywords, and what the default ranker tries to cover."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastsum.arrays import Bools, Floats, Ints
from fastsum.clock import MINUTE
from fastsum.moments.evidence import OPEN_SHARE, UNSEEN
from fastsum.sentences.counts import WordCounts
from fastsum.sentences.spans import whole_posts
from fastsum.sentences.windows import Scene
from fastsum.text.marks import ABUSE, FOREIGN, HASHTAG, NO_CONTENT, NUMBER, OPINION, SCORE, TERM

SKIPPED = NO_CONTENT | FOREIGN | ABUSE
MOST_WORDS = 64
FEW_POSTS = 300  # in a moment with more, a word that only one has cannot matter
FLATTENING = 0.4  # a word's worth is its salience to this power, so that the scorer's name can rival "goal"
NAME_BONUS, TERM_BONUS = 2.5, 1.0
FEELING_WORTH, NUMBER_WORTH = 0.3, 0.5
ECHO_SPAN, ECHO_SHARE = MINUTE, 0.15  # what people were saying already is no news
# A name says to whom it happened without being news itself, the more so in a thread, where all know who is meant.
NAME_CREDIT, NAME_POSTS = 0.3, 10
THREAD_NAME_CREDITS = 1.0, 4.0  # in the first sentence, which must be about the event, and in later ones
STRAY_SALIENCE, STRAY_WORTH = 6.0, 0.5  # after the first sentence, a word that rose this little is mostly chance
RECURRING_CREDIT, RECURRING_CAP, RECURRING_MOMENTS = 4.0, 4.0, 3


class Profile(NamedTuple):
    """A moment's most telling words, the most first."""

    words: Ints
    posts: Ints
    expected: Floats  # posts, from its use outside the moment
    worth: Floats  # of having it in the first sentence
    later_worth: Floats
    keyword: Bools  # whether it would do as one
    example: Ints  # a token


def surprise(count: Floats | Ints, expected: Floats) -> Floats:
    """The Poisson log-likelihood ratio of a count above what was expected."""
    return np.where(count > expected, count * np.log(np.maximum(count, 1) / expected) - count + expected, 0)


def count_words(scene: Scene, rows: Ints) -> WordCounts:
    """The words of these posts that could tell a moment."""
    return scene.counter.count(whole_posts(scene.posts.tokens, rows), SKIPPED)


def background(scene: Scene) -> WordCounts:
    return count_words(scene, scene.kept)


def _worth_counting(scene: Scene, rows: Ints) -> WordCounts:
    counts = count_words(scene, rows)
    if len(rows) <= FEW_POSTS:
        return counts
    repeated = np.flatnonzero(counts.posts > 1)
    return WordCounts._make(column[repeated] for column in counts)


def _shares_before(scene: Scene, counted: list[WordCounts]) -> Floats:
    """For each word of each moment, the share of the posts just before it that had the word already."""
    times, shares = scene.posts.time[scene.kept], []
    for event, counts in zip(scene.events, counted, strict=True):
        rows = scene.kept[slice(*times.searchsorted((event.start - ECHO_SPAN, event.start)))]
        before = count_words(scene, rows)
        scene.weights[before.words] = before.posts / max(len(rows), 1)
        shares.append(scene.weights[counts.words])
        scene.weights[before.words] = 0
    return np.concatenate(shares)


def profiles(scene: Scene) -> list[Profile]:
    """Worked out for all the moments at once, on flat arrays with an entry for each word of each moment."""
    everywhere = scene.shared(background)
    places = np.empty(len(scene.posts.vocabulary), np.int64)
    places[everywhere.words] = np.arange(len(everywhere.words))
    counted = [_worth_counting(scene, rows) for rows in scene.rows]
    words, posts, example = np.concatenate([(c.words, c.posts, c.example) for c in counted], axis=1)
    moment = np.repeat(np.arange(len(counted)), [len(c.words) for c in counted])
    size = np.array([len(rows) for rows in scene.rows])[moment]
    place = places[words]

    expected = (everywhere.posts[place] - posts + UNSEEN) * size / np.maximum(len(scene.kept) - size, size)
    rise = surprise(posts, np.maximum(expected, size * ECHO_SHARE * _shares_before(scene, counted)))
    shared = rise * (posts >= np.minimum(2, size))
    name = (everywhere.named / (everywhere.named + everywhere.plain + 1))[place]
    # A common noun that rises in several moments names a kind of event, such as "goal" or "wicket".
    capped = np.minimum(shared, RECURRING_CAP)
    recurring = np.minimum((np.bincount(place, capped)[place] - capped) / (RECURRING_CAP * RECURRING_MOMENTS), 1)
    naming = np.minimum(posts, NAME_POSTS) * name
    news = shared + RECURRING_CREDIT * recurring * (1 - name) * (rise > 0)
    tagged = np.count_nonzero(scene.posts.tokens.post_marks[scene.kept] & HASHTAG) / len(scene.kept)
    lead, salience = (
        news + np.interp(tagged, (0, OPEN_SHARE), (credit, NAME_CREDIT)) * naming for credit in THREAD_NAME_CREDITS
    )

    worthy = np.flatnonzero(salience > 1e-9)
    order = worthy[np.lexsort((-salience[worthy], moment[worthy]))]
    order = order[np.arange(len(order)) - moment[order].searchsorted(moment[order]) < MOST_WORDS]

    order = order[np.lexsort((-lead[order], moment[order]))]
    words, lead, salience, name = (values[order] for values in (words, lead, salience, name))
    traits = scene.posts.vocabulary.table.traits[words]
    feeling, number = traits & OPINION != 0, traits & (NUMBER | SCORE) == NUMBER
    bonus = 1 + NAME_BONUS * name + TERM_BONUS * (traits & TERM != 0)
    bonus *= np.where(feeling, FEELING_WORTH, 1) * np.where(number, NUMBER_WORTH, 1)
    worth, later_worth = bonus * lead**FLATTENING, bonus * salience**FLATTENING
    later_worth[salience < STRAY_SALIENCE] *= STRAY_WORTH
    keyword = (shared[order] > 0) & ~feeling & ~number
    columns = words, posts[order], expected[order], worth, later_worth, keyword, example[order]
    edges = moment[order].searchsorted(np.arange(len(counted) + 1)).tolist()
    return [Profile._make(column[first:end] for column in columns) for first, end in pairwise(edges)]

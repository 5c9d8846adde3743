"""The words that set a moment apart: its keywords, and what the default ranker tries to cover."""

import math
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Floats, Ints
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.moments.evidence import OPEN_SHARE, UNSEEN
from fastsum.sentences.usage import WAYS, background, find_use, next_run, posts_with, spellings, usual_entry
from fastsum.sentences.windows import Scene
from fastsum.sentences.worth import MOST_WORDS, Worth
from fastsum.summary import Burst
from fastsum.text.content import NAMED, PLAIN, TAGGED, WAY, WAY_BITS, Content
from fastsum.text.tokenizer.marks import ABUSE, HASHTAG, NUMBER, OPINION, SCORE, TERM
from fastsum.text.tokenizer.tokens import Tokens

KEYWORDS = 6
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
COUNTED = WAY  # no entry has this way, so its place in a tally is free

# The columns of a table with a row for each word of each moment that rose, or may be a name.
ENTRY, POSTS, EXPECTED, RISE, SHARED, NAME, LEAD, SALIENCE = range(8)


class Profile(NamedTuple):
    """A moment's most telling words, the most first."""

    first: Worth  # of having them in the first sentence
    later: Worth
    bursts: tuple[Burst, ...]  # its keywords


class Credits(NamedTuple):
    first_name: float
    later_name: float
    recurring: float


@kernel
def expectation(elsewhere: int, size: int, kept: int) -> float:
    """The posts with a word to expect among `size` of the `kept` ones, if so many of the others have it."""
    return (elsewhere + UNSEEN) * size / max(kept - size, size)


@kernel
def surprise(count: float, expected: float) -> float:
    """The Poisson log-likelihood ratio of a count above what was expected."""
    return count * math.log(count / expected) - count + expected if count > expected else 0.0


@step
def _count_words(content: Content, rows: Ints, tally: Ints, found: Ints) -> int:
    """Add to the tally, and list the words in order of first use."""
    row = distinct = wide(0)
    while row < len(rows):
        first, end, row = next_run(content, rows, row)
        for place in range(first, end):
            entry = content.entries[unsigned(place)]
            found[unsigned(distinct)] = entry >> WAY_BITS
            distinct += tally[unsigned(entry | COUNTED)] == 0
            tally[unsigned(entry | COUNTED)] = 1
            tally[unsigned(entry)] += 1
    return distinct


@step
def _count_posts(content: Content, rows: Ints, posts: Ints) -> None:
    for word in range(len(posts)):
        posts[word] = 0
    row = wide(0)
    while row < len(rows):
        first, end, row = next_run(content, rows, row)
        for place in range(first, end):
            entry = content.entries[unsigned(place)]
            posts[unsigned(entry >> WAY_BITS)] += entry & WAY <= TAGGED


@kernel
def _find_risers(
    content: Content,
    kept: Ints,
    edges: Ints,
    traits: Ints,
    everywhere: Ints,
    tally: Ints,
    scratch: Ints,
    table: Floats,
    firsts: Ints,
) -> None:
    """Moment m has the posts `kept[edges[m, 1] : edges[m, 2]]`, and gets the rows of the table from `firsts[m]`."""
    found, before, count = scratch[0], scratch[1], 0
    for moment in range(len(edges)):
        echo, first, end = edges[moment, 0], edges[moment, 1], edges[moment, 2]
        size = end - first
        _count_posts(content, kept[echo:first], before)
        for place in range(_count_words(content, kept[first:end], tally, found)):
            word = wide(found[place])
            posts = posts_with(tally, word)
            if (posts > 1 or size <= FEW_POSTS) and not traits[word] & ABUSE:
                expected = expectation(posts_with(everywhere, word) - posts, size, len(kept))
                rise = surprise(float(posts), max(expected, size * ECHO_SHARE * before[word] / max(first - echo, 1)))
                named, plain = everywhere[word * WAYS + NAMED], everywhere[word * WAYS + PLAIN]
                row = table[count]
                row[ENTRY], row[POSTS], row[EXPECTED], row[RISE] = usual_entry(tally, word), posts, expected, rise
                row[SHARED], row[NAME] = rise * (posts >= min(2, size)), named / (named + plain + 1)
                count += (rise > 0) | (named > 0)
            for way in range(WAYS):
                tally[unsigned(word * WAYS + way)] = 0
        firsts[moment + 1] = count


@step
def _insert(best: Ints, count: int, row: int, table: Floats, column: int) -> int:
    """Put a row among the `count` best, after its equals, and return their new number."""
    place = count
    while place > 0 and table[unsigned(best[place - 1]), column] < table[row, column]:
        if place < len(best):
            best[place] = best[place - 1]
        place -= 1
    if place < len(best):
        best[place] = row
    return min(count + 1, len(best))


@kernel
def _choose(table: Floats, firsts: Ints, credits: Credits, rises: Floats, chosen: Ints, sizes: Ints) -> None:
    """Fill in the rows of each moment's most salient words, those that lead first."""
    for row in table[: firsts[-1]]:
        rises[int(row[ENTRY]) >> WAY_BITS] += min(row[SHARED], RECURRING_CAP)
    for moment in range(len(sizes)):
        best, count = chosen[moment], wide(0)
        for number in range(firsts[moment], firsts[moment + 1]):
            row = table[number]
            # A common noun that rises in several moments names a kind of event, such as "goal" or "wicket".
            elsewhere = rises[int(row[ENTRY]) >> WAY_BITS] - min(row[SHARED], RECURRING_CAP)
            recurring = min(elsewhere / (RECURRING_CAP * RECURRING_MOMENTS), 1.0)
            news = row[SHARED] + credits.recurring * recurring * (1 - row[NAME]) * (row[RISE] > 0)
            naming = min(row[POSTS], NAME_POSTS) * row[NAME]
            row[LEAD], row[SALIENCE] = news + credits.first_name * naming, news + credits.later_name * naming
            if row[SALIENCE] > 1e-9:
                count = _insert(best, count, number, table, wide(SALIENCE))
        for place in range(count):
            _insert(best[: place + 1], place, best[place], table, wide(LEAD))
        sizes[moment] = count


@kernel
def _find_uses(tokens: Tokens, content: Content, kept: Ints, edges: Ints, entries: Ints, uses: Ints) -> None:
    for place, entry in enumerate(entries):
        uses[place, 0], uses[place, 1] = find_use(tokens, content, kept[edges[place, 1] : edges[place, 2]], entry)


def profiles(scene: Scene) -> list[Profile]:
    """Worked out for all the moments at once."""
    posts, words = scene.posts, len(scene.posts.vocabulary)
    traits, content = posts.vocabulary.table.traits, posts.content
    edges = scene.times.searchsorted([(event.start - ECHO_SPAN, event.start, event.end) for event in scene.events])
    most = sum(min(words, content.firsts[rows[-1] + 1] - content.firsts[rows[0]]) for rows in scene.rows if len(rows))
    table, firsts = np.empty((most + 1, SALIENCE + 1)), np.zeros(len(edges) + 1, np.int64)
    everywhere, scratch = scene.shared(background), np.empty((2, words + 1), np.int32)
    _find_risers(content, scene.kept, edges, traits, everywhere, np.zeros_like(everywhere), scratch, table, firsts)

    tagged = np.count_nonzero(posts.tokens.post_marks[scene.kept] & HASHTAG) / len(scene.kept)
    openness = min(tagged / OPEN_SHARE, 1)
    first_credit, later_credit = (credit + (NAME_CREDIT - credit) * openness for credit in THREAD_NAME_CREDITS)
    chosen, sizes = np.empty((len(edges), MOST_WORDS), np.int64), np.empty(len(edges), np.int64)
    _choose(table, firsts, Credits(first_credit, later_credit, RECURRING_CREDIT), np.zeros(words), chosen, sizes)
    held = np.arange(MOST_WORDS) < sizes[:, None]
    columns = table[chosen[held]].T

    entries, moment = columns[ENTRY].astype(np.int64), np.repeat(np.arange(len(edges)), sizes)
    ids = entries >> WAY_BITS
    feeling, number = traits[ids] & OPINION != 0, traits[ids] & (NUMBER | SCORE) == NUMBER
    bonus = 1 + NAME_BONUS * columns[NAME] + TERM_BONUS * (traits[ids] & TERM != 0)
    bonus *= np.where(feeling, FEELING_WORTH, 1) * np.where(number, NUMBER_WORTH, 1)
    first, later = np.zeros((2, len(edges), MOST_WORDS + 1))
    first[:, 1:][held] = bonus * columns[LEAD] ** FLATTENING
    stray = np.where(columns[SALIENCE] < STRAY_SALIENCE, STRAY_WORTH, 1)
    later[:, 1:][held] = bonus * columns[SALIENCE] ** FLATTENING * stray

    keys = np.flatnonzero((columns[SHARED] > 0) & ~feeling & ~number)
    keys = keys[np.arange(len(keys)) - moment[keys].searchsorted(moment[keys]) < KEYWORDS]
    uses = np.empty((len(keys), 2), np.int64)
    _find_uses(posts.tokens, content, scene.kept, edges[moment[keys]], entries[keys], uses)
    counts, expected = columns[POSTS, keys].astype(np.int64).tolist(), columns[EXPECTED, keys].round(1).tolist()
    bursts = tuple(map(Burst, spellings(scene, ids[keys], uses), counts, expected))
    cuts, key_cuts = (values.searchsorted(np.arange(len(edges) + 1)).tolist() for values in (moment, moment[keys]))
    places = np.zeros(words, np.uint8)
    return [
        Profile(Worth(ids[a:b], first[number], places), Worth(ids[a:b], later[number], places), bursts[c:d])
        for number, (a, b, c, d) in enumerate(zip(cuts, cuts[1:], key_cuts, key_cuts[1:], strict=False))
    ]

"""What a stretch is about: the names and hashtags that its posts use most."""

import re
from collections import Counter

import numpy as np

from fastsum.kernels.arrays import ranges
from fastsum.moments.stream import NAMED, PLAIN, TAGGED, way_of_marks
from fastsum.sentences.naming.pairs import UNNAMEABLE, count_pairs, phrases_of
from fastsum.sentences.naming.variants import distinct
from fastsum.sentences.windows import Scene
from fastsum.text.tokenizer import marks

SAMPLE_POSTS = 400
TOPIC_WORDS, HEADING_WORDS = 8, 3
NAME_SHARE = 0.4  # of its uses have a capital
COMMON_NOUN = 0.4  # a use in lower case counts for so much of a use as a name
# Of the first name's weight, from which a title has a second name ("Harbour – Ridge"), or a common noun ("Orlo flood").
SECOND_NAME, DESCRIPTION = 0.7, 0.13
PLAIN_NAME = 0.08  # of a hashtag's weight, from which a name takes its place
NOUN_SHARE = 0.12  # of the posts have a common noun that says what they are about
LONGEST_CODE = 4  # letters, such as a team's
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]|\d)")


def topic_of(scene: Scene) -> dict[str, int]:
    """The most used hashtags and names, or failing those other words, with about how many posts have each."""
    posts, stride = scene.posts, len(scene.kept) // SAMPLE_POSTS + 1
    rows = scene.kept[::stride].copy()
    tokens = ranges(posts.tokens.firsts[rows], posts.tokens.firsts[rows + 1])
    tokens = tokens[posts.tokens.marks[tokens] & (UNNAMEABLE | marks.STOP | marks.NUMBER) == 0]
    starts, ids = posts.vocabulary.table.starts, posts.tokens.ids[tokens]
    tokens = tokens[starts[ids + 1] - starts[ids] > 1]
    words, numbers = np.unique(posts.tokens.ids[tokens], return_inverse=True)
    written = posts.tokens.marks[tokens]
    ways = np.bincount(numbers * 4 + way_of_marks(written), minlength=4 * len(words)).reshape(-1, 4)
    capitals = np.bincount(numbers, written & (marks.SHOUTED | marks.HASHTAG) == marks.SHOUTED)
    named, prose = ways[:, NAMED] + capitals, ways.sum(1) - ways[:, TAGGED]
    weight = prose * np.where(named > NAME_SHARE * (named + ways[:, PLAIN] + 1), 1, COMMON_NOUN)
    top = np.lexsort((posts.word_hashes[words], -np.maximum(weight, ways[:, TAGGED])))[:TOPIC_WORDS]
    columns = words[top], prose[top].astype(np.float32)
    topic: dict[str, int] = {}
    for word, phrase in zip(top.tolist(), phrases_of(posts, rows, count_pairs(posts, rows), *columns), strict=True):
        if ways[word, TAGGED] > max(prose[word], 1) and " " not in phrase:
            topic.setdefault(f"#{phrase}", int(ways[word, TAGGED]) * stride)
        elif prose[word] > 1 and (not phrase.islower() or prose[word] > NOUN_SHARE * len(rows)):
            topic.setdefault(phrase, round(weight[word] * stride))
    return topic


def headings(topics: list[Counter[str]]) -> list[tuple[str | None, tuple[str, ...]]]:
    """Each stretch's title and keywords. What most of several stretches share tells none of them apart."""
    shared = Counter(phrase.lower() for topic in topics for phrase in topic)
    found = []
    for topic in topics:
        ranked = sorted(topic, key=lambda phrase: (-topic[phrase], phrase))
        own = [phrase for phrase in ranked if len(topics) < 3 or 2 * shared[phrase.lower()] <= len(topics)] or ranked
        found.append((_title(own, topic), tuple(own[place] for place in distinct(own)[:HEADING_WORDS])))
    return found


def _title(phrases: list[str], topic: Counter[str]) -> str | None:
    phrases = [phrases[place] for place in distinct(phrases)]
    if not phrases:
        return None
    first, *others = [phrase for phrase in phrases if phrase.startswith("#") or not phrase.islower()] or phrases[:1]
    if _spelled_out(first).startswith("#") and others and topic[others[0]] >= PLAIN_NAME * topic[first]:
        first, *others = others
    title = _spelled_out(first)
    if " " in title or title.startswith("#"):
        return title
    noun = next((phrase for phrase in phrases if phrase.islower() and phrase[0] != "#" and phrase != first), None)
    if noun and topic[noun] >= max([DESCRIPTION * topic[first], *(COMMON_NOUN * topic[name] for name in others)]):
        return f"{title} {noun}"
    if others and topic[others[0]] >= SECOND_NAME * topic[first] and _spelled_out(others[0]).isalpha():
        return f"{title} – {_spelled_out(others[0])}"
    return title


def _spelled_out(phrase: str) -> str:
    """ "#GoldenGlobes" as "Golden Globes", and "#ned" as "NED". Any other hashtag stays one."""
    words = _CAMEL_CASE.sub(" ", phrase)
    if phrase.startswith("#") and len(phrase) <= 1 + LONGEST_CODE:
        return phrase[1:].upper()
    if words != phrase or phrase[1:].istitle():
        return words.removeprefix("#")
    return phrase[0].upper() + phrase[1:] if phrase.partition(" ")[0].islower() else phrase

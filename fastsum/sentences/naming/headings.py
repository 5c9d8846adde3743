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
COMMON_NOUN = 0.4  # a use in lower case counts for so much of a use as a name
SECOND_NAME = 0.4  # of the first name's uses, from which a second shares the title
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]|\d)")


def topic_of(scene: Scene) -> dict[str, int]:
    """The most used hashtags and names, or failing those other words, with about how many posts have each."""
    posts, stride = scene.posts, len(scene.kept) // SAMPLE_POSTS + 1
    rows = scene.kept[::stride].copy()
    tokens = ranges(posts.tokens.firsts[rows], posts.tokens.firsts[rows + 1])
    tokens = tokens[posts.tokens.marks[tokens] & (UNNAMEABLE | marks.STOP | marks.NUMBER) == 0]
    words, numbers = np.unique(posts.tokens.ids[tokens], return_inverse=True)
    ways = np.bincount(numbers * 4 + way_of_marks(posts.tokens.marks[tokens]), minlength=4 * len(words)).reshape(-1, 4)
    name, prose = ways[:, NAMED] / (ways[:, NAMED] + ways[:, PLAIN] + 1), ways.sum(1) - ways[:, TAGGED]
    weight = prose * np.where(name > 0.4, 1, COMMON_NOUN)
    top = np.lexsort((posts.word_hashes[words], -np.maximum(weight, ways[:, TAGGED])))[:TOPIC_WORDS]
    columns = words[top], prose[top].astype(np.float32), name[top].astype(np.float32)
    topic: dict[str, int] = {}
    for word, phrase in zip(top.tolist(), phrases_of(posts, rows, count_pairs(posts, rows), *columns), strict=True):
        if ways[word, TAGGED] > max(prose[word], 1) and " " not in phrase:
            topic.setdefault(f"#{phrase}", int(ways[word, TAGGED]) * stride)
        elif prose[word] > 1:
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
    names = [phrase for phrase in phrases if not phrase.startswith("#") and not phrase.islower()]
    names = [names[place] for place in distinct(names)]
    if not phrases or not names or topic[names[0]] < SECOND_NAME**2 * topic[phrases[0]]:
        return _spelled_out(phrases[0]) if phrases else None
    if " " not in names[0] and len(names) > 1 and topic[names[1]] >= SECOND_NAME * topic[names[0]]:
        return f"{names[0]} – {names[1]}"
    return names[0]


def _spelled_out(phrase: str) -> str:
    """ "#GoldenGlobes" as "Golden Globes". A hashtag with no such parts stays one."""
    words = _CAMEL_CASE.sub(" ", phrase)
    return words.removeprefix("#") if words != phrase else phrase[0].upper() + phrase[1:]

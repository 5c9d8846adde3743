"""Tells spellings of one name from different names."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap, takewhile
from operator import eq

ALIKE = 0.75  # of two words' letters lie in the start and end that they share, if they are one word
SHORTEST_STEM = 4
_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=10_000)
def _words(phrase: str) -> tuple[str, ...]:
    return tuple(_ACCENTS.sub("", unicodedata.normalize("NFKD", phrase.casefold().removeprefix("#"))).split())


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _is_variant(one: str, other: str) -> bool:
    short, long = (one, other) if len(one) < len(other) else (other, one)
    if len(short) < SHORTEST_STEM:  # in scripts without spaces, even one character is a word
        return short[0] >= "\u0e00" and short in long
    if short in long or one[0] != other[0] or not short.isalpha():
        return short in long
    ends = _shared_start(one, other) + _shared_start(one[::-1], other[::-1])
    return 2 * min(ends, len(short)) >= ALIKE * (len(one) + len(other))


def distinct(phrases: Sequence[str]) -> list[int]:
    """The places of those that share no word, in any spelling, with an earlier one."""
    kept, seen = [], set[str]()
    for place, phrase in enumerate(phrases):
        words = _words(phrase)
        near = (
            (word, other) for word in words for other in seen if word[0] == other[0] or word in other or other in word
        )
        if words and seen.isdisjoint(words) and not any(starmap(_is_variant, near)):
            kept.append(place)
            seen.update(words)
    return kept

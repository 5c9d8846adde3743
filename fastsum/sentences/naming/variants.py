"""Tells spellings of one name from different names."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

ALIKE = 0.75  # difflib's ratio, from which two words that begin alike are one
SHORTEST_STEM = 4


@lru_cache(maxsize=10_000)
def _words(phrase: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", phrase.casefold().removeprefix("#"))
    return tuple("".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f").split())


def _same_word(one: str, other: str) -> bool:
    short, long = (one, other) if len(one) < len(other) else (other, one)
    if short in long:  # in scripts without spaces, even one character is a word
        return short == long or len(short) >= SHORTEST_STEM or short[0] >= "\u0e00"
    may_be = one[0] == other[0] and len(short) >= SHORTEST_STEM and short.isalpha()
    return may_be and SequenceMatcher(None, one, other).ratio() >= ALIKE


def distinct(phrases: Sequence[str]) -> list[int]:
    """The places of those that share no word, in any spelling, with an earlier one."""
    kept, seen = [], list[str]()
    for place, phrase in enumerate(phrases):
        words = _words(phrase)
        if words and not any(_same_word(word, other) for word in words for other in seen):
            kept.append(place)
            seen += words
    return kept

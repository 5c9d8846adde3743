"""Tells a slur, or a description of a suspect by race, nationality or religion, which must never lead a moment.

Such descriptions spread fast in a crisis, are often wrong, and put innocent people at risk.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from fastsum.text.tokenizer.marks import ACCUSING, ORIGIN, SLUR
from fastsum.text.word_lists import sections

REACH = 6  # words between an origin and the accused: "the suspect is said to be a Saudi"
ACCUSING_KINDS = ("accused", "looks", "pursuit")


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(sections("suspects")[kind].split())


def may_describe_suspect(post_marks: Any) -> Any:
    """A quick test, for the marks of one post or of many."""
    return (post_marks & SLUR != 0) | (post_marks & (ORIGIN | ACCUSING) == ORIGIN | ACCUSING)


def describes_suspect(words: Sequence[str], marks: Sequence[int]) -> bool:
    """For a sentence's tokens.

    The origin must stand near a word for someone accused ("Saudi suspect"), beside one for looks ("dark-skinned"), or
    before one for a person in a sentence about a pursuit ("police are looking for a black man").
    """
    for place, mark in enumerate(marks):
        if mark & SLUR:
            return True
        if not mark & ORIGIN or _any("others", words[place + 1 : place + 2]):  # "French police", "White House"
            continue
        # A colour is more often that of a thing, unless someone "is white" or is a "white suspect".
        is_loose = words[place] in _words("colours") and not _any("being", words[max(place - 2, 0) : place])
        start, end = (place, place + 2) if is_loose else (max(place - REACH, 0), place + REACH + 1)
        if _any("accused", words[start:end]) or _any("looks", words[max(place - 1, 0) : place + 2]):
            return True
        if _any("people", words[place + 1 : place + 3]) and _any("pursuit", words):
            return True
    return False


def describes_looks(word: str) -> bool:
    return word in _words("looks")


def _any(kind: str, words: Sequence[str]) -> bool:
    return not _words(kind).isdisjoint(words)

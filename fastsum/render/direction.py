"""Right-to-left text among the left-to-right words and numbers of a layout."""

import re

# Hebrew, Arabic and the other scripts that Unicode's right-to-left blocks hold.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD = re.compile(r"(?<!\S)(?![@#]|https?:)[^\w\s]*+[^\W\d]\S*")  # not a mention, a hashtag, a link or a number
_OPENERS = {"ltr": "\u2066", "rtl": "\u2067"}
_CLOSER = "\u2069"


def direction(text: str) -> str:
    """By most of its words, as "ltr" or "rtl". Its first letter would mislead: posts often start with a Latin name."""
    if not _RIGHT_TO_LEFT.search(text):
        return "ltr"
    words = _WORD.findall(text)
    return "rtl" if 2 * sum(bool(_RIGHT_TO_LEFT.search(word)) for word in words) >= len(words) else "ltr"


def isolated(text: str, whole: str | None = None) -> str:
    """Between Unicode's invisible isolates, if it needs them to keep its punctuation and leave its neighbours be.

    One line of a wrapped text takes the direction of the `whole`.
    """
    whole = whole or text
    return f"{_OPENERS[direction(whole)]}{text}{_CLOSER}" if _RIGHT_TO_LEFT.search(whole) else text

"""A summary without the accounts behind it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from fastsum.summary import Moment, Sentence, Summary

# Every link goes: a short one can lead to an account as surely as one that spells out its name.
_LINK = re.compile(r"(?:https?|at)://\S+|\bwww\.\S+|(?<![\w.-])(?:[\w-]+\.)+[a-z]{2,}/\S+", re.IGNORECASE)
_MENTION = re.compile(
    r"""(?:(?<![\w.+-])[\w.+-]+(?=@[\w-]+\.\w))?     # the first half of an email address
        [@＠](\w+(?:[.@-]\w+)*)                       # @name, @name.bsky.social, @name@server.example
      | (?<![\w/])/?u(?:ser)?/((?:[\w-]|\\_)+)       # Reddit's u/name, whose underscores may be escaped
      | \bdid:(?:plc|web):([\w.]+)
      | (?<![\w-])([\w-]+)\.bsky\.social""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"\w+")


def anonymize(summary: Summary) -> Summary:
    is_public = _word_filter(summary.moments)
    return replace(
        summary,
        moments=tuple(_moment(moment, is_public) for moment in summary.moments),
        stretches=tuple(replace(s, keywords=tuple(filter(is_public, s.keywords))) for s in summary.stretches),
        settings=_setting(summary.settings),
        sources=tuple(map(_scrub, summary.sources)),
        note=summary.note and _scrub(summary.note),
    )


def anonymize_moment(moment: Moment) -> Moment:
    return _moment(moment, _word_filter([moment]))


def _moment(moment: Moment, is_public: Callable[[str], bool]) -> Moment:
    return replace(
        moment,
        label=moment.label and _scrub(moment.label),
        keywords=tuple(filter(is_public, moment.keywords)),
        bursts=tuple(burst for burst in moment.bursts if is_public(burst.word)),
        sentences=tuple(Sentence(_scrub(post.text), post.time) for post in moment.sentences),
        more=tuple(Sentence(_scrub(post.text), post.time) for post in moment.more),
    )


def _word_filter(moments: Iterable[Moment]) -> Callable[[str], bool]:
    """A keyword may be an account's name without its @. It stays only if the posts also use it as a plain word."""
    posts = [post for moment in moments for post in moment.sentences + moment.more]
    text = "\n".join(post.text for post in posts).lower()
    accounts = {name for names in _MENTION.findall(text) for name in names}
    accounts |= {post.author.lower().lstrip("@") for post in posts if post.author}
    accounts |= {re.split(r"[.@]", account)[0] for account in accounts}
    accounts -= set(_WORD.findall(_scrub(text)))
    return lambda word: word.lower() not in accounts and _scrub(word) == word


def _setting(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _setting(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_setting(item) for item in value]
    return _scrub(value) if isinstance(value, str) else value


def _scrub(text: str) -> str:
    return _MENTION.sub("[user]", _LINK.sub("[link]", text))

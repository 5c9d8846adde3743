"""What the page may ask of the workbench, checked."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import msgspec
from starlette.datastructures import QueryParams

from fastsum.errors import InputError

MOST_KEYWORDS = 20
MOST_CURVES = 5  # as many as the chart has colours for
LONGEST_TEXT = 200
LARGEST_NUMBER = 10**9


@dataclass(frozen=True)
class Question:
    """What to summarize and draw. Whatever is left out is as the command line gave it."""

    since: datetime | None = None
    until: datetime | None = None
    keywords: tuple[str, ...] = ()
    moments: int | Literal["all"] | None = None
    curves: tuple[str, ...] = ()


class Change(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An edit as the page asks for it. Posts are only pointed at, so that no request can alter a quote's words."""

    action: Literal["title", "drop", "merge", "add", "retitle", "quote", "undo"]
    moment: str | None = None  # its id on the page
    other: str | None = None  # the id of the one to merge it with
    title: str | None = None
    place: int | None = None  # of a post among the moment's sentences and further posts
    post: int | None = None  # the key of one from a page of posts


def parse_question(fields: QueryParams) -> Question:
    since, until = (_time(fields[name], name) if name in fields else None for name in ("since", "until"))
    if since and until and since >= until:
        raise InputError(f"since ({since}) must be before until ({until})")
    limit = fields.get("moments")
    return Question(
        since,
        until,
        _words(fields, "keyword", MOST_KEYWORDS),
        "all" if limit == "all" else None if limit is None else parse_number(limit, "moments"),
        _words(fields, "curve", MOST_CURVES),
    )


def parse_change(body: bytes) -> Change:
    try:
        return msgspec.json.decode(body, type=Change)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"cannot read the edit: {error}") from None


def parse_text(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"a keyword or a search holds at most {LONGEST_TEXT} characters")
    return text.strip()


def parse_number(text: str, name: str) -> int:
    if text.isdecimal() and len(text) < len(str(LARGEST_NUMBER)) and int(text):
        return int(text)
    raise InputError(f"{name} cannot be {text[:40]!r}: use a whole number from 1 to {LARGEST_NUMBER - 1:,}")


def parse_flag(text: str, name: str) -> bool:
    """Strictly, since taking an unknown word for no would export a summary with its accounts."""
    if text not in ("true", "false"):
        raise InputError(f"{name} cannot be {text[:40]!r}: use true or false")
    return text == "true"


def _words(fields: QueryParams, name: str, most: int) -> tuple[str, ...]:
    words = tuple(dict.fromkeys(filter(None, map(parse_text, fields.getlist(name)))))
    if len(words) > most:
        raise InputError(f"give at most {most} words as a {name}")
    return words


def _time(text: str, name: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(f"{name} cannot be {text[:40]!r}: write a time such as 2024-03-16T19:55:00Z") from None

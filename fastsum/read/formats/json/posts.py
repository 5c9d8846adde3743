"""Finding the posts in decoded JSON, at any depth: in wrappers, pages of results and trees of replies."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from fastsum.read.batch import ReadOptions
from fastsum.read.formats.json.fields import Keys, decode
from fastsum.read.formats.json.includes import Includes
from fastsum.read.schema import names
from fastsum.read.schema.shape import Rule, Shape, field, known_shapes

REPLY_KEYS = ("replies", "comments", "children")  # under which a post holds others
_PAGE_KEYS = {"results", "hits", "items", "data", "posts", "messages", "statuses", "tweets", "records", "entries"}
# What these hold only accompanies the posts: the posts that they quote, their authors, and repeats such as a banner.
_CONTEXT = re.compile(
    "includes|(quoted|retweeted|pinned|referenced)_?(status|tweet|post|message)s?(_result)?|quote|users|user_results"
    "|edits|(edit_?)?[hH]istory|versions|revisions|translations|reactions|likes"
    "|embeds?|attachments|entities|media|chapters|addLiveChatTickerItemAction|addBannerToLiveChatCommand"
)
_ANSWERS = ("replies", "answers", "responses")
_ENVELOPES = ("payload", "data", "value")
_INHERITED = "videoOffsetTimeMsec"  # yt-dlp keeps it several levels above the message
_RESULT_COUNT = field("meta.result_count")  # of a page from Twitter's API
_NESTING = (dict, list)
_MAX_DEPTH = 400

# How sure it is that an object is a post. The less sure are left out of an input that has surer ones.
KNOWN, KNOWN_HEADING, NAMED, NAMED_HEADING = range(4)


class Found(NamedTuple):
    post: dict[str, Any]
    doubt: int
    kind: str  # posts of one kind share a shape
    within: Keys | None  # its place in the record, if that is not in a list and the post needs nothing around it


class _Signs(NamedTuple):
    """What the keys of an object show, whatever their values."""

    shapes: list[tuple[Shape, list[Rule]]]  # that it may have, each with the marks that are still to be checked
    texts: list[tuple[str, bool]]  # keys, the likeliest first, and whether each names a heading
    time: str  # a key, or ""
    ways_in: dict[str, None]  # the keys that may lead to posts, in order


class PostFinder:
    def __init__(self, options: ReadOptions, companion: Any = None) -> None:
        self._signs = partial(_signs_of, options.text_column, options.time_column)
        self._companion = Includes(companion) if companion else None
        self.other_marks: set[str] = set()  # keys that mark a post although their names say nothing

    def posts_in(self, record: Any) -> list[Found]:
        found: list[Found] = []
        self._walk(_as_rows(record), None if self._companion else (), self._companion, {}, 0, found)
        return found

    def _walk(
        self, value: Any, at: Keys | None, includes: Includes | None, extra: Any, depth: int, found: list[Found]
    ) -> None:
        if depth > _MAX_DEPTH:
            return
        if isinstance(value, list):
            for item in value:
                if isinstance(item, _NESTING):
                    self._walk(item, None, includes, extra, depth + 1, found)
            return
        if isinstance(value, str):  # Mastodon's stream and message queues wrap a post's JSON in a string
            value, at = decode(value.encode(errors="replace")) if value.startswith('{"') else None, None
        if not isinstance(value, dict):
            return
        if "data" in value and ("includes" in value or _has(value, _RESULT_COUNT)):
            includes, at = Includes(value.get("includes")), None
        elif includes and "id" in value:
            value = includes.complete(value)
        if _INHERITED in value:
            extra = extra | {_INHERITED: value[_INHERITED]}
        signs, doubt, kind = self._signs(tuple(value)), NAMED_HEADING, ""
        keys: Iterable[str] = signs.ways_in
        if signs.shapes and (shape := _known_shape(value, signs)):
            doubt, kind, keys = KNOWN + (shape.heading and depth > 0), shape.name, (*REPLY_KEYS, *shape.children)
        elif signs.time or self.other_marks:
            doubt, kind = self._by_names(value, signs)
            keys = _keys_of_replies(value) if doubt == NAMED else keys
        if kind:
            found.append(Found(extra | value if extra else value, doubt, kind, at))
        for key in keys:
            if (type(inner := value.get(key)) in _NESTING or key in _ENVELOPES) and key in signs.ways_in:
                place = None if at is None or names.holds_replies(key) else (*at, key)
                marked = extra | {"is_reply": True} if doubt == NAMED and key.lower().endswith(_ANSWERS) else extra
                self._walk(inner, place, includes, marked, depth + 1, found)

    def _by_names(self, value: dict[str, Any], signs: _Signs) -> tuple[int, str]:
        """No kind if it lacks a time or a text."""
        if self.other_marks and self.other_marks <= value.keys():
            return NAMED, "other"
        for key, is_heading in signs.texts if signs.time and not names.is_log_level(value.get("level")) else ():
            text = value[key]
            if isinstance(text, dict):  # as in message.text, unless the post itself is in there
                inner = self._signs(tuple(text))
                is_wrapper = _known_shape(text, inner) or self._by_names(text, inner)[1]
                text = None if is_wrapper else next((text[k] for k in ("text", "body", "runs") if k in text), None)
            if isinstance(text, str) or (isinstance(text, list) and text_of_runs(text) is not None):
                is_page = any(type(value[k]) is list and self.posts_in(value[k][:1]) for k in _PAGE_KEYS & value.keys())
                return NAMED_HEADING if is_heading or is_page else NAMED, f"{signs.time} {key}"
        return NAMED_HEADING, ""


@lru_cache(maxsize=1 << 12)
def _signs_of(text: str | None, time: str | None, keys: tuple[str, ...]) -> _Signs:
    """`text` and `time` are the keys that the user named."""

    def ranked(tiers: names.Tiers, chosen: str | None) -> list[tuple[int, str]]:
        ranks = ((-1 if key == chosen else names.tier_of(key, tiers), key) for key in keys)
        return sorted((rank, key) for rank, key in ranks if rank is not None)

    times = ranked(names.TIME, time) or ranked(names.OFFSET + names.TWEET_ID, None) or [(0, "")]
    present = set(map(names.in_snake_case, keys))
    shapes = [
        (shape, [mark for mark in marks if mark.operator or mark.fields[0] not in keys or "." in mark.fields[0]])
        for shape in known_shapes()
        for marks in shape.marks
        if all(names.in_snake_case(mark.fields[0].partition(".")[0]) in present for mark in marks)
    ]
    texts = [(key, rank == names.HEADING_TIER) for rank, key in ranked(names.TEXT, text)]
    return _Signs(shapes, texts, times[0][1], dict.fromkeys(key for key in keys if not _CONTEXT.fullmatch(key)))


def _keys_of_replies(post: dict[str, Any]) -> list[str]:
    """Those with a usual name, and any list whose items have most of the post's own keys."""

    def is_alike(items: Any) -> bool:
        first = items[0] if type(items) is list and items else None
        return type(first) is dict and 2 * len(first.keys() & post.keys()) >= len(post)

    return [key for key, inner in post.items() if names.holds_replies(key) or is_alike(inner)]


def _known_shape(value: dict[str, Any], signs: _Signs) -> Shape | None:
    for shape, marks in signs.shapes:
        if all(_has(value, mark) for mark in marks):
            return shape
    return None


def _has(value: Any, mark: Rule) -> bool:
    for key in mark.fields[0].split("."):
        if isinstance(value, list) and key == "0" and value:
            value = value[0]
        elif isinstance(value, dict) and (key in value or (key := names.in_snake_case(key)) in value):
            value = value[key]
        else:
            return False
    return not mark.operator or bool(re.fullmatch(mark.operand, str(value)))


def text_of_runs(runs: list[Any]) -> str | None:
    """Telegram and YouTube split a text wherever its style changes or an emoji stands. None for any other list."""
    parts = []
    for run in runs:
        if isinstance(run, dict) and isinstance(emoji := run.get("emoji"), dict):
            is_custom = emoji.get("isCustomEmoji") or "/" in str(emoji.get("emojiId", "/"))
            run = (emoji.get("shortcuts") or [""])[0] if is_custom else emoji["emojiId"]
        elif isinstance(run, dict) and not any(names.tier_of(key, names.TIME) is not None for key in run):
            run = run.get("text")
        if not isinstance(run, str):
            return None
        parts.append(run)
    return "".join(parts) if any(isinstance(run, dict) for run in runs) else None


def _as_rows(record: Any) -> Any:
    """A table as pandas writes it unless asked for records, as a list of them; anything else as it is."""
    if not isinstance(record, dict) or len(record) < 2:
        return record
    if isinstance(columns := record.get("columns"), list) and isinstance(rows := record.get("data"), list):
        return [dict(zip(map(str, columns), row, strict=False)) for row in rows if isinstance(row, list)]
    first, *others = parts = list(record.values())
    if not isinstance(first, dict | list) or any(type(o) is not type(first) or len(o) != len(first) for o in others):
        return record
    if isinstance(first, dict):
        if any(other.keys() != first.keys() for other in others):
            return record
        if not any(map(names.is_known, record)):  # orient="index"
            return parts
        parts = [[part[key] for key in first] for part in parts]
    elif all(isinstance(part[0], dict) for part in parts if part):  # a page of results
        return record
    return [dict(zip(record, row, strict=True)) for row in zip(*parts, strict=True)]

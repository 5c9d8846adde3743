"""Where a kind of record keeps each part of a post. The known exports are described in `platforms/*/*.toml`.

There a table's keys are the fields of `Shape`, and its values are rules, written as

    user.screen_name       a field; nested ones are named with dots, and case and separators do not count
    {date} {time}          fields joined into one value, if all are filled
    type ~ reply|comment   a flag: the field matches this pattern, in any case; `!~` if it has another value.
                           As a value, it is the field in the rows where it matches
    thread_ts != ts        a flag: both fields are filled, and differ

A role that an export leaves out is looked for under its usual names.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


class Rule(NamedTuple):
    fields: tuple[str, ...]
    operator: str = ""  # "join", "~", "!~" or "!="
    operand: str = ""  # a pattern, or a template with {} for each field


def field(name: str) -> Rule:
    return Rule((name,))


def parse_rule(written: str) -> Rule:
    if test := re.fullmatch(r"(\S+) (~|!~|!=) (.*)", written):
        name, operator, operand = test.groups()
        return Rule((name, operand), operator) if operator == "!=" else Rule((name,), operator, operand)
    if fields := re.findall(r"\{(.*?)\}", written):
        return Rule(tuple(fields), "join", re.sub(r"\{.*?\}", "{}", written))
    return field(written)


Rules = tuple[Rule, ...]


@dataclass(frozen=True)
class Shape:
    """Of several values the first that a row has is taken; of several flags any one is enough."""

    name: str = ""
    marks: tuple[Rules, ...] = ()  # it is recognised by any one of these lists, written with commas
    # Values
    time: Rules = ()
    server_time: Rules = ()  # taken where `time`, which the author's own device gave, is later or a year earlier
    tweet_id_time: Rules = ()  # a tweet's id, whose time beats `time`
    offset: Rules = ()  # into a video
    text: Rules = ()
    original: Rules = ()  # the full text of what a repost repeats
    author: Rules = ()
    id: Rules = ()
    language: Rules = ()
    withheld: Rules = ()  # a running count of the posts that a stream held back, and its time
    # Flags
    repost: Rules = ()
    reply: Rules = ()
    private: Rules = ()
    not_post: Rules = ()
    only: Rules = ()  # if given, other rows are not posts
    where: Rules = ()  # the user's conditions, which must all hold

    markup: str = ""  # a function of markup.py
    platform: str | None = None  # for links
    heading: bool = False  # above comments, it is not a post itself
    children: tuple[str, ...] = ()  # keys with more posts under them, beside the usual ones
    utc: bool = False  # of times that name no zone
    guess_replies: bool = False  # from an opening mention

    @property
    def time_field(self) -> str:
        """The last resort for a post's time, which every post therefore has; likewise `text_field`."""
        return (self.time or self.tweet_id_time or self.offset)[-1].fields[0]

    @property
    def text_field(self) -> str:
        return self.text[-1].fields[-1]

    def roles(self) -> Iterator[tuple[str, Rules]]:
        return ((role, getattr(self, role)) for role in _ROLES)

    def fields(self) -> list[str]:
        return list(dict.fromkeys(name for _, rules in self.roles() for rule in rules for name in rule.fields))

    def renamed(self, rename: Callable[[str], str | None]) -> "Shape":
        """Without the rules that need a field for which `rename` gives None."""
        changes: dict[str, Any] = {}
        for role, rules in self.roles():
            fields = (tuple(map(rename, rule.fields)) for rule in rules)
            changes[role] = tuple(Rule(new, *rule[1:]) for rule, new in zip(rules, fields, strict=True) if all(new))  # type: ignore[arg-type]
        return replace(self, **changes)


_ROLES = [name for name, kind in Shape.__annotations__.items() if kind is Rules]


@cache
def known_shapes() -> list[Shape]:
    """The first whose marks fit is taken, so within a file the more particular come first."""
    files = sorted(Path(__file__).with_name("platforms").glob("*/*.toml"), key=lambda file: file.name)
    tables = (table for file in files for table in tomllib.loads(file.read_text(encoding="utf-8")).items())
    return [Shape(name, **{key: _parsed(key, value) for key, value in table.items()}) for name, table in tables]


def _parsed(key: str, value: Any) -> Any:
    values = (value,) if isinstance(value, str) else value
    if key == "marks":
        return tuple(tuple(map(parse_rule, mark.split(", "))) for mark in values)
    return tuple(map(parse_rule, values)) if key in _ROLES else tuple(values) if key == "children" else value

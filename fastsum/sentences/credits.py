"""Who wrote the posts that are shown, and when."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from fastsum.clock import to_datetime
from fastsum.kernels.arrays import Int64s, ranges, take_rows
from fastsum.kernels.jit import brief_kernel
from fastsum.read import permalink
from fastsum.store.flags import REPOST
from fastsum.store.runs import Selection
from fastsum.summary import Sentence
from fastsum.text.cleaning import readable
from fastsum.text.posts import Posts

REPOSTED_NAME = re.compile(r"RT @([\w.-]*\w)", re.ASCII)


@brief_kernel
def _find_twins(time: Int64s, fingerprint: Int64s, author: Int64s, firsts: Int64s, ends: Int64s) -> None:
    """Widen each range of one post to its neighbours that differ from it in their ids alone."""
    for place in range(len(firsts)):
        post = firsts[place]
        for direction in range(-1, 2, 2):
            twin = post + direction
            while 0 <= twin < len(time) and fingerprint[twin] == fingerprint[post]:
                if time[twin] != time[post] or author[twin] != author[post]:
                    break
                firsts[place], ends[place] = min(firsts[place], twin), max(ends[place], twin + 1)
                twin += direction


def _values(selections: Sequence[Selection], places: Int64s, *columns: str) -> list[tuple[Any, ...]]:
    """For each of these places in the selections' rows, joined: its platform, and its values in these columns."""
    starts = np.cumsum([0, *(len(selection.rows) for selection in selections)])
    owners = starts.searchsorted(places, "right") - 1
    found: list[tuple[Any, ...]] = [()] * len(places)
    for number in set(owners.tolist()):
        (run, table, _, rows), own = selections[number], np.flatnonzero(owners == number)
        rows, held = rows[places[own] - starts[number]], table.schema.names
        values = (take_rows(table[name], rows).to_pylist() if name in held else [None] * len(own) for name in columns)
        for place, *row in zip(own.tolist(), *values, strict=True):
            found[place] = run.platform, *row
    return found


def _sentence(text: str, time: int, platform: str | None, id: int | str | None, author: str | None) -> Sentence:
    id = None if id is None else str(id)
    return Sentence(text, to_datetime(time), id, author, permalink(platform, id) if id and platform else None)


def _reposted(text: str, time: int, whole: str) -> Sentence:
    """The words are not the reposter's. All that is known of their own post is the name in "RT @name:", if that."""
    named = REPOSTED_NAME.match(whole)
    return Sentence(text, to_datetime(time), author=named[1] if named else None)


def whole_posts(selections: Sequence[Selection], places: Int64s) -> list[Sentence]:
    """Those at these places in the selections' rows, joined."""
    rows = _values(selections, places, "id", "author", "time", "text", "flags")
    return [
        _reposted(readable(text, True), time, text)
        if flags & REPOST
        else _sentence(readable(text), time, platform, id, author)
        for platform, id, author, time, text, flags in rows
    ]


def quote(posts: Posts, said: Sequence[tuple[int, str]]) -> list[Sentence]:
    """Each (post, words), credited to that post or, of several that differ in their ids alone, to the lowest."""
    firsts = np.array([post for post, _ in said], np.int64)
    ends, times = firsts + 1, posts.time[firsts].tolist()
    if any("id" in selection.table.schema.names for selection in posts.selections):
        _find_twins(posts.time, posts.fingerprint, posts.author, firsts, ends)
    sources = iter(_values(posts.selections, posts.order[ranges(firsts, ends)], "id", "author", "written"))
    sentences = []
    for (post, text), time, twins in zip(said, times, (ends - firsts).tolist(), strict=True):
        platform, id, author, written = min(islice(sources, twins), key=lambda row: (not row[1], str(row[1])))
        time = time if written is None else written
        if posts.reposts[post]:
            sentences.append(_reposted(text, time, posts.texts.encoded(post).decode()))
        else:
            sentences.append(_sentence(text, time, platform, id, author))
    return sentences

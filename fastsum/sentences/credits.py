"""Who wrote the posts that are shown, and when."""

from collections.abc import Sequence

import numpy as np

from fastsum.clock import to_datetime
from fastsum.kernels.arrays import Int64s, ranges, to_arrow
from fastsum.kernels.jit import kernel
from fastsum.read import permalink
from fastsum.summary import Sentence
from fastsum.text.posts import Posts

Source = tuple[str | None, str | None, str | None, int | None]  # id, author, platform, and the time if it came late


@kernel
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


def _sources(posts: Posts, chosen: Int64s) -> list[Source]:
    places = posts.order[chosen]
    starts = np.cumsum([0, *(len(selection.rows) for selection in posts.selections)])
    owners = starts.searchsorted(places, "right") - 1
    found: list[Source] = [(None, None, None, None)] * len(chosen)
    for number in set(owners.tolist()):
        selection, own = posts.selections[number], np.flatnonzero(owners == number)
        rows, held = to_arrow(selection.rows[places[own] - starts[number]]), selection.table.schema.names
        ids, authors, written = (
            selection.table[name].take(rows).to_pylist() if name in held else [None] * len(own)
            for name in ("id", "author", "written")
        )
        for place, id, author, time in zip(own.tolist(), ids, authors, written, strict=True):
            found[place] = None if id is None else str(id), author, selection.run.platform, time
    return found


def quote(posts: Posts, said: Sequence[tuple[int, str]]) -> list[Sentence]:
    """Each (post, words), credited to that post or, of several that differ in their ids alone, to the lowest."""
    firsts = np.array([post for post, _ in said], np.int64)
    ends, times = firsts + 1, posts.time[firsts].tolist()
    if any("id" in selection.table.schema.names for selection in posts.selections):
        _find_twins(posts.time, posts.fingerprint, posts.author, firsts, ends)
    sources, sentences, done = _sources(posts, ranges(firsts, ends)), [], 0
    for (_, text), time, twins in zip(said, times, (ends - firsts).tolist(), strict=True):
        id, author, platform, written = sources[done] if twins == 1 else min(sources[done : done + twins], key=_by_id)
        url = permalink(platform, id) if id and platform else None
        sentences.append(Sentence(text, to_datetime(time if written is None else written), id, author, url))
        done += twins
    return sentences


def _by_id(source: Source) -> tuple[bool, str]:
    return not source[0], source[0] or ""

"""A person's changes to a summary. An edit names its moments by their times, so it can be made again in another."""

from bisect import bisect_right
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from fastsum.errors import InputError
from fastsum.escaping import one_line
from fastsum.summary.parts import FORMAT_VERSION, Edit, Moment, Sentence, Target

if TYPE_CHECKING:
    from fastsum.summary.whole import Summary

LONGEST_TITLE = 200
SAME_SCALE = 6  # a window that is so many times longer than another belongs to a wider view
TARGETS = {"title": 0, "add": 0, "drop": 1, "retitle": 1, "quote": 1, "merge": 2}  # how many each action has


def apply(summary: "Summary", edit: Edit) -> "Summary":
    """The summary as it is, if it lacks what the edit is about."""
    check_complete(edit)
    found = [moment for target in edit.targets if (moment := _find(summary, target))]
    if len(set(found)) < len(edit.targets):
        return summary
    made: list[Moment] = []
    if edit.action == "title":
        summary = replace(summary, title=edit.title)
    elif edit.action == "merge":
        made = [_merged(*found)]
    elif edit.action == "retitle":
        made = [replace(found[0], title=edit.title)]
    elif edit.action == "quote" and edit.post:
        made = [_quoting(found[0], edit.post)]
    elif edit.action == "add" and edit.moment:
        if (stretch := stretch_at(summary, edit.moment.time)) is None:
            return summary
        found = list(filter(None, [_find(summary, edit.moment)]))  # where it was detected too, it is not told twice
        made = [replace(edit.moment, stretch=stretch)]
    moments = [m for m in summary.moments if not any(m is old for old in found)]
    moments += [replace(moment, edited=True) for moment in made]
    return replace(
        summary,
        moments=tuple(sorted(moments, key=lambda moment: moment.time)),
        edits=(*summary.edits, edit),
        format_version=FORMAT_VERSION,
    )


def check_complete(edit: Edit) -> None:
    needed = {"quote": edit.post, "add": edit.moment}.get(edit.action, True)
    if len(edit.targets) != TARGETS.get(edit.action) or not needed:
        raise InputError(f"an edit with the action {edit.action!r} lacks the moments or the post that it is about")


def targets_of(summary: "Summary", *moments: Moment | int) -> tuple[Target, ...]:
    named = [_named(summary, moment) for moment in moments]
    if len(set(named)) < len(named):
        raise InputError("a moment cannot be merged with itself; name another")
    return tuple(Target(moment.time, moment.start, moment.end) for moment in named)


def checked_title(title: str | None) -> str | None:
    """A blank title is none."""
    title = one_line(title or "").strip()
    if len(title) > LONGEST_TITLE:
        raise InputError(f"a title cannot have {len(title):,} characters; use at most {LONGEST_TITLE}")
    return title or None


def check_quote(summary: "Summary", named: Moment | int, post: Sentence) -> None:
    moment = _named(summary, named)
    if post not in moment.sentences + moment.more and not moment.start <= post.time < moment.end:
        raise InputError(f"the post of {post.time} is not one of this moment's, from {moment.start} to {moment.end}")


def new_moment(summary: "Summary", source: Moment | Sentence, title: str | None) -> Moment:
    """A post makes a moment of the step of the volume that it is in, whose number of posts is known."""
    if (place := stretch_at(summary, source.time)) is None:
        raise InputError(f"cannot add a moment at {source.time}: the summary has no posts then")
    if isinstance(source, Moment):
        return replace(source, title=title or source.title)
    stretch = summary.stretches[place]
    step = timedelta(seconds=stretch.step)
    number = (source.time - stretch.start) // step
    start, posts = stretch.start + number * step, sum(stretch.volume[number : number + 1])
    moment = Moment(source.time, start, start + step, posts, 0.0, (), (source,), title=title)
    if _find(summary, moment):
        raise InputError("there is a moment at that time already; make the post its quote, or drop it first")
    return moment


def _named(summary: "Summary", moment: Moment | int) -> Moment:
    """A moment may come from an earlier copy of the summary, so it is looked up by its times."""
    if isinstance(moment, Moment):
        if found := _find(summary, moment):
            return found
        raise InputError(f"the summary has no moment at {moment.time}")
    if not -len(summary.moments) <= moment < len(summary.moments):
        raise InputError(f"there is no moment {moment}; the summary has {len(summary.moments)}, counted from 0")
    return summary.moments[moment]


def _find(summary: "Summary", target: Target | Moment) -> Moment | None:
    """Another question moves a moment's times a little. It is the same if it starts close by, or mostly overlaps."""

    def is_same(moment: Moment) -> bool:
        shorter, longer = sorted([moment.end - moment.start, target.end - target.start])
        overlap = min(moment.end, target.end) - max(moment.start, target.start)
        is_near = abs(moment.time - target.time) <= shorter and overlap > shorter / 3 and longer <= SAME_SCALE * shorter
        return abs(moment.time - target.time) <= shorter / 4 or overlap > longer / 2 or is_near

    def distance(moment: Moment) -> tuple[timedelta, timedelta]:
        return abs(moment.time - target.time), abs(moment.start - target.start) + abs(moment.end - target.end)

    return min(filter(is_same, summary.moments), key=distance, default=None)


def stretch_at(summary: "Summary", time: datetime) -> int | None:
    place = bisect_right(summary.stretches, time, key=lambda stretch: stretch.start) - 1
    return place if place >= 0 and time < summary.stretches[place].end else None


def _merged(one: Moment, other: Moment) -> Moment:
    earlier, later = sorted([one, other], key=lambda moment: moment.time)
    stronger, weaker = sorted([earlier, later], key=lambda moment: -moment.strength)
    sentences = tuple(dict.fromkeys(stronger.sentences[:1] + weaker.sentences[:1] + stronger.sentences[1:]))
    others = dict.fromkeys(weaker.sentences + stronger.more + weaker.more)
    return replace(
        stronger,
        time=earlier.time,
        offset=earlier.offset,
        stretch=earlier.stretch,
        start=min(one.start, other.start),
        end=max(one.end, other.end),
        # Where the windows overlap, a sum would count posts twice.
        posts=one.posts + other.posts if earlier.end <= later.start else max(one.posts, other.posts),
        keywords=tuple(dict.fromkeys(stronger.keywords + weaker.keywords)),
        sentences=sentences,
        more=tuple(post for post in others if post not in sentences),
        title=stronger.title or weaker.title,
        label=stronger.label or weaker.label,
    )


def _quoting(moment: Moment, post: Sentence) -> Moment:
    """The old quote stays among the further posts. Its support was its own, so it goes."""

    def is_another(other: Sentence) -> bool:
        return (other.time, other.id, other.author) != (post.time, post.id, post.author) or other.text not in post.text

    if moment.sentences[:1] == (post,):
        return moment
    return replace(
        moment,
        sentences=(post, *filter(is_another, moment.sentences[1:])),
        more=tuple(filter(is_another, moment.sentences[:1] + moment.more)),
        support=None,
    )

"""The summary for each question, before any edit, made as seldom as can be."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fastsum.serve.questions import Question
from fastsum.summary import Counts, Moment, Summary
from fastsum.summary.editing import stretch_at

if TYPE_CHECKING:
    from fastsum.job.archive import Archive

ANSWERS_KEPT = 32  # so that Back, an edit and an export do not summarize again
FEW_STRETCHES = 3
MANY_POSTS = 400_000  # too many to summarize while someone waits
COARSER = 4  # a window more than this many times as long as another's is that of a different event


class Answers:
    """Each holds all its moments, however many the question wants shown."""

    def __init__(self, archive: "Archive") -> None:
        self._fresh = lru_cache(ANSWERS_KEPT)(lambda question: archive.summarize(**filters_of(question)))
        self.whole: Summary = self._fresh(Question())

    def to(self, question: Question, *, with_all_counts: bool = False) -> Summary:
        """Without `with_all_counts`, a span that is cut from the whole lacks the counts of the posts left out of it."""
        asked = Question(question.since, question.until, question.keywords)
        if asked.keywords or not (asked.since and asked.until):
            return self.whole if asked == Question() else self._fresh(asked)
        part = _cut(self.whole, asked.since, asked.until)
        # Each stretch has the moments that it would get alone, so half a season need not be summarized again.
        if len(part.stretches) > FEW_STRETCHES and sum(stretch.posts for stretch in part.stretches) >= MANY_POSTS:
            if not with_all_counts:
                return part
            return replace(self._fresh(asked), moments=part.moments, stretches=part.stretches)
        return _completed(self._fresh(asked), part.moments)


def filters_of(question: Question) -> dict[str, Any]:
    """As the archive's methods take them."""
    filters = {"since": question.since, "until": question.until, "keywords": question.keywords}
    return {name: value for name, value in filters.items() if value}


def _completed(fresh: Summary, known: tuple[Moment, ...]) -> Summary:
    """Zooming in must lose no moment, though one near the span's edge or filling it has little to stand out from."""
    missed = [
        replace(moment, stretch=stretch)
        for moment in known
        if not any(_is_told(moment, other) for other in fresh.moments)
        and (stretch := stretch_at(fresh, moment.time)) is not None
    ]
    if not missed:
        return fresh
    moments = tuple(sorted([*fresh.moments, *missed], key=lambda moment: moment.time))
    return replace(fresh, moments=moments, note=fresh.note if fresh.moments else None)


def _is_told(known: Moment, fresh: Moment) -> bool:
    is_as_fine = fresh.end - fresh.start <= COARSER * (known.end - known.start)
    return (
        known.start <= fresh.time < known.end
        or (is_as_fine and fresh.start <= known.time < fresh.end)
        or not set(known.sentences[:1]).isdisjoint(fresh.sentences[:1])
    )


def _cut(summary: Summary, since: datetime, until: datetime) -> Summary:
    """The moments of a span, in the stretches that reach into it."""
    places = [place for place, s in enumerate(summary.stretches) if s.start < until and since < s.end]
    stretches = tuple(summary.stretches[place] for place in places)
    moments = (m for m in summary.moments if since <= m.time < until and m.stretch in places)
    read = summary.counts.read
    return replace(
        summary,
        moments=tuple(replace(moment, stretch=moment.stretch - places[0]) for moment in moments),
        stretches=stretches,
        counts=Counts(read, {"time_range": read - sum(stretch.posts for stretch in stretches)}),
    )

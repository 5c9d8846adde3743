"""The summary for each question, before any edit, made as seldom as can be."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fastsum.serve.questions import Question
from fastsum.summary import Counts, Summary

if TYPE_CHECKING:
    from fastsum.job.archive import Archive

ANSWERS_KEPT = 32  # so that Back, an edit and an export do not summarize again
FEW_STRETCHES = 3
MANY_POSTS = 400_000  # too many to summarize while someone waits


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
        fresh = self._fresh(asked)
        # A span that holds little but one moment has nothing for it to stand out from. Zooming in must not lose it.
        if part.moments and not fresh.moments and len(fresh.stretches) == 1:
            return replace(fresh, moments=tuple(replace(moment, stretch=0) for moment in part.moments), note=None)
        return fresh


def filters_of(question: Question) -> dict[str, Any]:
    """As the archive's methods take them."""
    filters = {"since": question.since, "until": question.until, "keywords": question.keywords}
    return {name: value for name, value in filters.items() if value}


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

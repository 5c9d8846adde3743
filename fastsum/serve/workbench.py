"""An archive as the page explores and edits it."""

import threading
from dataclasses import replace
from functools import lru_cache
from itertools import count
from math import ceil
from typing import TYPE_CHECKING, Any

from fastsum.errors import InputError
from fastsum.render.layout.axis import lay_out
from fastsum.render.page.data import post_data
from fastsum.render.page.view import View, ids_by_time
from fastsum.render.times import Times
from fastsum.serve.edits_file import EditsFile
from fastsum.serve.questions import Change, Question
from fastsum.serve.volume import chart_of
from fastsum.summary import Sentence, Summary
from fastsum.summary.anonymous import anonymize_post
from fastsum.summary.formats import display_zone

if TYPE_CHECKING:
    from fastsum.job.archive import Archive

USUAL_MOMENTS = 30
ANSWERS_KEPT = 32  # so that Back, an edit and an export do not summarize again
POSTS_A_PAGE = 50
POSTS_KEPT = 100 * POSTS_A_PAGE  # of those that were shown, for an edit to point at


class Workbench:
    """Its methods may be called from several threads at once."""

    def __init__(
        self,
        archive: "Archive",
        edits: EditsFile,
        moments: int | None = None,
        timezone: str | None = None,
        *,
        anonymize: bool = False,
    ) -> None:
        self.timezone = timezone
        self._archive, self._edits, self._anonymize = archive, edits, anonymize
        self._usual_moments = moments or USUAL_MOMENTS
        self._answer = lru_cache(ANSWERS_KEPT)(self._summarize)
        self._chart = lru_cache(ANSWERS_KEPT)(lambda question: chart_of(archive, self._panels, question))
        self._lock = threading.Lock()
        self._shown_posts: dict[int, Sentence] = {}
        self._keys = count()
        self.whole = self._unedited(Question())
        self._times = Times(display_zone(timezone, self.whole.settings), self.whole.offsets)
        self._panels = lay_out((self.whole.anonymized() if anonymize else self.whole).stretches)

    def summary(self, question: Question) -> Summary:
        summary = self._unedited(question).edited(self._edits.read())
        return summary.anonymized() if self._anonymize else summary

    def view(self, question: Question) -> View:
        chart = self._chart(replace(question, moments=None))
        return View(self.summary(question), self._times, "workbench", self._panels, *chart)

    def status(self) -> dict[str, Any]:
        """What the page's controls need to know."""
        edits = self._edits.read()
        return {"usualLimit": self._usual_moments, "lastEdit": edits[-1].action if edits else None}

    def posts(self, question: Question, search: str, page: int) -> dict[str, Any]:
        offset = (page - 1) * POSTS_A_PAGE
        found = self._archive.posts(**_filters(question), search=search, offset=offset, limit=POSTS_A_PAGE)
        with self._lock:
            keys = [next(self._keys) for _ in found.posts]
            self._shown_posts |= zip(keys, found.posts, strict=True)
            for key in list(self._shown_posts)[:-POSTS_KEPT]:
                del self._shown_posts[key]
        times = self._times
        posts = [
            post_data(
                anonymize_post(post) if self._anonymize else post,
                f"{times.short_day(post.time)} {times.clock(post.time)}".lstrip(),
            )
            for post in found.posts
        ]
        pages = ceil(found.total / POSTS_A_PAGE)
        return {"posts": posts, "keys": keys, "first": offset + 1, "total": found.total, "pages": pages}

    def edit(self, question: Question, change: Change) -> None:
        """Saved before it returns. A change that is refused leaves the file as it was."""
        unedited = self._unedited(question)
        with self._lock:
            edits = self._edits.read()
            if change.action != "undo":
                self._edits.write([*edits, self._changed(unedited.edited(edits), change).edits[-1]])
            elif edits:
                self._edits.write(edits[:-1])
            else:
                raise InputError("there is no edit to undo")

    def _unedited(self, question: Question) -> Summary:
        return self._answer(replace(question, moments=question.moments or self._usual_moments, curves=()))

    def _summarize(self, question: Question) -> Summary:
        moments = question.moments if isinstance(question.moments, int) else None
        return self._archive.summarize(**_filters(question), moments=moments)

    def _changed(self, summary: Summary, change: Change) -> Summary:
        if change.action == "title":
            return summary.titled(change.title)
        if change.action == "add" and change.moment is None:
            return summary.add(self._shown_post(change.post), change.title)
        place = _place_of(change.moment, summary)
        moment = summary.moments[place]
        if change.action == "add":  # so that it stays in the wider views, where it is too weak to be found
            return summary.add(moment)
        if change.action == "drop":
            return summary.drop(place)
        if change.action == "merge":
            return summary.merge(place, _place_of(change.other, summary))
        if change.action == "retitle":
            return summary.retitle(place, change.title)
        if change.place is None:
            return summary.quote(place, self._shown_post(change.post))
        if post := dict(enumerate(moment.sentences + moment.more)).get(change.place):
            return summary.quote(place, post)
        raise InputError(f"the moment has no post number {change.place}")

    def _shown_post(self, key: int | None) -> Sentence:
        if key is None or key not in self._shown_posts:
            raise InputError("that post is not one that was shown lately; open the posts again")
        return self._shown_posts[key]


def _filters(question: Question) -> dict[str, Any]:
    filters = {"since": question.since, "until": question.until, "keywords": question.keywords}
    return {name: value for name, value in filters.items() if value}


def _place_of(id: str | None, summary: Summary) -> int:
    ids = ids_by_time(summary.moments)
    if id is None or id not in ids:
        raise InputError("that moment is not in this view; reload the page")
    return ids.index(id)

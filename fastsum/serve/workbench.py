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
from fastsum.serve.answers import ANSWERS_KEPT, Answers, filters_of
from fastsum.serve.edits_file import EditsFile
from fastsum.serve.questions import Change, Question
from fastsum.serve.volume import chart_of
from fastsum.summary import Sentence, Summary
from fastsum.summary.anonymous import anonymize_posts
from fastsum.summary.formats import display_zone

if TYPE_CHECKING:
    from fastsum.job.archive import Archive

USUAL_MOMENTS = 30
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
        self._answers = Answers(archive)
        self._chart = lru_cache(ANSWERS_KEPT)(lambda question: chart_of(archive, self._panels, question))
        self._lock = threading.Lock()
        self._shown_posts: dict[int, Sentence] = {}
        self._keys = count()
        self.whole = self._answers.whole
        self._times = Times(display_zone(timezone, self.whole.settings), self.whole.offsets)
        self._panels = lay_out((self.whole.anonymized() if anonymize else self.whole).stretches)

    def summary(self, question: Question) -> Summary:
        """The view's summary, to export."""
        return self._shown(self._answers.to(question, with_all_counts=True), question)

    def view(self, question: Question) -> View:
        answer, chart = self._answers.to(question), self._chart(replace(question, moments=None))
        found = len(answer.moments)
        is_cut = len(self._strongest(answer, question).moments) < found
        summary = self._shown(answer, question)
        return View(summary, self._times, "workbench", self._panels, *chart, found=found if is_cut else None)

    def status(self) -> dict[str, Any]:
        """What the page's controls need to know."""
        edits = self._edits.read()
        return {"usualLimit": self._usual_moments, "lastEdit": edits[-1].action if edits else None}

    def posts(self, question: Question, search: str, page: int) -> dict[str, Any]:
        offset = (page - 1) * POSTS_A_PAGE
        found = self._archive.posts(**filters_of(question), search=search, offset=offset, limit=POSTS_A_PAGE)
        with self._lock:
            keys = [next(self._keys) for _ in found.posts]
            self._shown_posts |= zip(keys, found.posts, strict=True)
            for key in list(self._shown_posts)[:-POSTS_KEPT]:
                del self._shown_posts[key]
        shown = anonymize_posts(found.posts, self.whole) if self._anonymize else found.posts
        posts = [post_data(post, self._times.full_stamp(post.time)) for post in shown]
        pages = ceil(found.total / POSTS_A_PAGE)
        return {"posts": posts, "keys": keys, "first": offset + 1, "total": found.total, "pages": pages}

    def edit(self, question: Question, change: Change) -> None:
        """Saved before it returns. A change that is refused leaves the file as it was."""
        unedited = self._strongest(self._answers.to(question), question)
        with self._lock:
            edits = self._edits.read()
            if change.action != "undo":
                self._edits.write([*edits, self._changed(unedited.edited(edits), change).edits[-1]])
            elif edits:
                self._edits.write(edits[:-1])
            else:
                raise InputError("there is no edit to undo")

    def _strongest(self, answer: Summary, question: Question) -> Summary:
        if (most := question.moments or self._usual_moments) == "all":
            return answer
        return replace(answer.strongest(int(most)), settings=answer.settings | {"moments": most})

    def _shown(self, answer: Summary, question: Question) -> Summary:
        summary = self._strongest(answer, question).edited(self._edits.read())
        return summary.anonymized() if self._anonymize else summary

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


def _place_of(id: str | None, summary: Summary) -> int:
    ids = ids_by_time(summary.moments)
    if id is None or id not in ids:
        raise InputError("that moment is not in this view; reload the page")
    return ids.index(id)

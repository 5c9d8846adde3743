"""A live run as the page watches it."""

from collections.abc import Callable
from typing import Any

from fastsum.render.page.view import View, view_of
from fastsum.render.times import Times
from fastsum.summary import Summary
from fastsum.summary.formats import display_zone


class LiveRun:
    """Keeps nothing for a page: each is sent the latest summary, which is bounded, so memory stays flat."""

    def __init__(self, latest: Callable[[], Summary], timezone: str | None = None, *, anonymize: bool = False) -> None:
        self.timezone = timezone
        self.has_ended = False
        self._latest, self._anonymize = latest, anonymize

    def summary(self) -> Summary:
        summary = self._latest()
        return summary.anonymized() if self._anonymize else summary

    def view(self) -> tuple[View, dict[str, Any]]:
        """With its status, whose version changes whenever there is more to show."""
        has_ended = self.has_ended  # read first, so that a summary that is called the last one is so
        summary = self.summary()
        counts, last = summary.counts, summary.moments[-1:]
        version = hash(
            (counts.read, sum(stretch.posts for stretch in summary.stretches), len(summary.moments), last, has_ended)
        )
        times = Times(display_zone(self.timezone, summary.settings), summary.offsets)
        return view_of(summary, times, "live"), {"version": str(version), "hasEnded": has_ended}

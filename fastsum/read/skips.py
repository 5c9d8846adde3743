"""Counting the rows of one input that were skipped, and telling the user."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

from fastsum.errors import InputError
from fastsum.kernels.arrays import Int64s
from fastsum.read.batch import ReadLog
from fastsum.read.formats.small_files import FileGroup
from fastsum.read.limits import MAX_TEXT_BYTES, MIB
from fastsum.read.problems import NoPostsError

REASONS = {
    "unreadable": "cut off, malformed or not UTF-8 (see --encoding)",
    "no_time": "without a readable time",
    "too_long": f"with over {MAX_TEXT_BYTES // MIB} MiB of text",
    "no_text": "without text",
    "deleted": "deleted",
    "private": "not public",
    "not_post": "that are not posts",
    "where": "left out by --where",
}
_FAULTS = ("unreadable", "no_time", "too_long")
_FEW_FAULTS = 10  # a file with no posts and so few bad rows was only just begun, and is passed over
_MOST_FAULTS = 200_000  # past this, a mostly unreadable file is refused without reading to its end


@dataclass
class Skips:
    files: FileGroup
    log: ReadLog
    live: bool
    posts: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)  # where, for each reason

    def add(self, reason: str, unit: str, numbers: Int64s, example: str | None = "") -> None:
        """Records are numbered from zero."""
        if not len(numbers):
            return
        self.counts[reason] += len(numbers)
        self.log.skipped[reason] += len(numbers)
        if reason not in self.first:
            self.first[reason] = self._place(unit, int(numbers.min())) + (f', "{example[:60]}"' if example else "")
            if self.live and reason in _FAULTS:
                self.log.notify(f"{self.files.name}: skipping rows {REASONS[reason]}, from {self.first[reason]}")

    def _place(self, unit: str, number: int) -> str:
        files = self.files
        if len(files.names) == 1:
            return f"{unit} {number + 1:,}"
        file = bisect_right(files.starts, number) - 1
        return (
            f"{unit} {number - files.starts[file] + 1 + (files.header_lines if file else 0):,} of {files.names[file]}"
        )

    def check(self, *, finished: bool) -> None:
        """Stop if most of a file is unreadable: a summary of the rest would mislead."""
        faults = sum(self.counts[reason] for reason in _FAULTS)
        sound = self.posts + self.counts["where"] + self.counts["private"]
        if not self.live and faults > sound and (finished or faults > _MOST_FAULTS):
            raise (NoPostsError if not sound and faults <= _FEW_FAULTS else InputError)(
                f"most rows are unreadable: {self._details()}. Check the file, or try --encoding or --time-column."
            )

    def report(self) -> None:
        if total := self.counts.total():
            self.log.notify(f"{self.files.name}: skipped {total:,} of {total + self.posts:,} rows: {self._details()}")

    def _details(self) -> str:
        counts = self.counts.items()
        return "; ".join(f"{count:,} {REASONS[reason]} (first at {self.first[reason]})" for reason, count in counts)

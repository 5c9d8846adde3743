"""Counting the rows of one input that were skipped, and telling the user."""

from collections import Counter
from dataclasses import dataclass, field

from fastsum.errors import InputError
from fastsum.read.arrays import Integers
from fastsum.read.batch import ReadLog
from fastsum.read.limits import MAX_TEXT_BYTES, MIB
from fastsum.read.sample import NotPostsError

_REASONS = {
    "unreadable": "cut off, malformed or not UTF-8 (see --encoding)",
    "no_time": "without a readable time",
    "no_text": "without text",
    "deleted": "deleted",
    "too_long": f"with over {MAX_TEXT_BYTES // MIB} MiB of text",
}
_FAULTS = ("unreadable", "no_time", "too_long")
_HANDFUL = 10  # faults, as in a file of a folder that its collector had only begun
_HOPELESS = 200_000  # faults, before any more of the input is read


@dataclass
class Tally:
    name: str
    log: ReadLog
    live: bool
    posts: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)  # where, for each reason

    def skip(self, reason: str, unit: str, numbers: Integers, example: str = "") -> None:
        if not len(numbers):
            return
        self.skipped[reason] += len(numbers)
        self.log.skipped[reason] += len(numbers)
        if reason not in self.first:
            self.first[reason] = f"{unit} {numbers.min():,}" + (f', "{example[:60]}"' if example else "")
            if self.live and reason in _FAULTS:
                self.log.notify(f"{self.name}: skipping rows {_REASONS[reason]}, from {self.first[reason]}")

    def check(self, *, finished: bool) -> None:
        """Stop if most of a file is unreadable: a summary of the rest would mislead."""
        faults = sum(self.skipped[reason] for reason in _FAULTS)
        if not self.live and faults > self.posts and (finished or faults > _HOPELESS):
            raise (NotPostsError if not self.posts and faults <= _HANDFUL else InputError)(
                f"most rows are unreadable: {self._details()}. Check the file, or try --encoding or --time-column."
            )

    def report(self) -> None:
        if total := self.skipped.total():
            self.log.notify(f"{self.name}: skipped {total:,} of {total + self.posts:,} rows: {self._details()}")

    def _details(self) -> str:
        return "; ".join(
            f"{count:,} {_REASONS[reason]} (first at {self.first[reason]})" for reason, count in self.skipped.items()
        )

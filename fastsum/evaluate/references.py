"""Reference summaries: what a person wrote about the whole event, or about each of its moments."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from fastsum.errors import InputError
from fastsum.evaluate.timelines import JSON_LINES, load_moments
from fastsum.summary import Moment
from fastsum.summary.documents import Location, read_text


@dataclass(frozen=True)
class Passage:
    """What a reference says of the moment at `time`."""

    time: datetime
    text: str


Reference = str | tuple[Passage, ...]


def load_reference(path: Location) -> Reference:
    """A .json or .jsonl file is a timeline, and gives passages. Any other is plain text about the whole event."""
    reference: Reference
    if Path(path).suffix.lower() in (".json", *JSON_LINES):
        reference = tuple(Passage(moment.time, text_of(moment)) for moment in load_moments(path))
    else:
        reference = read_text(path).strip()
    if not reference:
        raise InputError(f"{path} is empty; a reference holds a summary that a person wrote")
    return reference


def text_of(moment: Moment) -> str:
    return " ".join(sentence.text for sentence in moment.sentences)

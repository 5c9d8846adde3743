"""Timelines in JSON, of which scoring needs only times and texts, so that other tools' output can be scored too."""

from dataclasses import dataclass
from pathlib import Path

from fastsum.errors import InputError
from fastsum.evaluate.timed import parse_time
from fastsum.summary import Moment, Sentence
from fastsum.summary.documents import Location, check_version, convert, parse_json, read_text

JSON_LINES = (".jsonl", ".ndjson")
_ADVICE = 'give a JSON summary, or {"moments": [{"time": "2024-03-16T19:05:00Z", "text": "What happened."}]}'


@dataclass(frozen=True)
class _WrittenSentence:
    text: str


@dataclass(frozen=True)
class _WrittenMoment:
    time: str
    sentences: list[_WrittenSentence] | None = None
    text: str | None = None


@dataclass(frozen=True)
class _Timeline:
    moments: list[_WrittenMoment]


def load_moments(path: Location) -> tuple[Moment, ...]:
    """The times and sentences of a JSON summary, or of a .jsonl file with a moment on each line."""
    text = read_text(path)
    if Path(path).suffix.lower() in JSON_LINES:
        lines = enumerate(text.split("\n"), 1)
        document = [parse_json(line, f"{path}, line {number},", _ADVICE) for number, line in lines if line.strip()]
    else:
        document = parse_json(text, path, _ADVICE + ", or name a file of JSON lines .jsonl")
    check_version(document, path)
    timeline = convert({"moments": document} if isinstance(document, list) else document, _Timeline, path, _ADVICE)
    return tuple(_moment(written, f"{path}, moment {number}") for number, written in enumerate(timeline.moments, 1))


def _moment(written: _WrittenMoment, place: str) -> Moment:
    if written.sentences is not None:
        texts = [sentence.text for sentence in written.sentences]
    elif written.text is not None:
        texts = [written.text]
    else:
        raise InputError(f'{place} has neither "sentences" nor "text"; {_ADVICE}')
    time = parse_time(written.time, place)
    sentences = tuple(Sentence(text, time) for text in texts)
    return Moment(time, start=time, end=time, posts=0, strength=0.0, keywords=(), sentences=sentences)

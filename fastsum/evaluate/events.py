"""Precision and recall against a list of what really happened."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from fastsum.errors import InputError
from fastsum.evaluate.timed import EARLY_S, LATE_S, f_measure, is_on_time, parse_time
from fastsum.summary import Moment
from fastsum.summary.documents import Location, convert, parse_json, read_text

MINOR = "other"  # the kind of event that is no error to tell, and none to miss
SENTENCES_READ = 3
CHARACTERS_READ = 280
_ADVICE = 'write {"events": [{"time": "2024-03-16T19:05:00Z", "kind": "goal", "words": ["a name"]}]}'


@dataclass(frozen=True)
class KnownEvent:
    """Something that happened. A telling of it must match every regular expression in `words`."""

    time: datetime
    kind: str
    label: str = ""
    words: tuple[str, ...] = ()
    early_s: float = EARLY_S  # a moment that tells it may be timed this long before it
    late_s: float = LATE_S  # or this long after


@dataclass(frozen=True)
class EventScore:
    moments: int
    precision: float  # the share of moments that tell something not told before
    recall: float  # the share of key events told
    f1: float
    time_error_s: float | None  # the median, from a key event to the first moment that tells it
    told: dict[str, tuple[int, int]]  # by kind: key events told, and listed
    first_f1: float  # F1 when only each moment's first sentence is read


@dataclass(frozen=True)
class _WrittenEvent:
    time: str
    words: tuple[str, ...] | str
    kind: str = "event"
    label: str | None = None
    early_s: float | None = None
    late_s: float | None = None


@dataclass(frozen=True)
class _EventsFile:
    events: list[_WrittenEvent]


def load_events(path: Location) -> tuple[KnownEvent, ...]:
    """Read a JSON file of events: a list, or an object that has one under "events"."""
    document = parse_json(read_text(path), path, _ADVICE)
    listed = convert({"events": document} if isinstance(document, list) else document, _EventsFile, path, _ADVICE)
    return tuple(_event(written, f"{path}, event {number}") for number, written in enumerate(listed.events, 1))


def events_told(moment: Moment, events: Sequence[KnownEvent]) -> list[KnownEvent]:
    """The events that this moment tells: it is on time for them, and its first sentences match their words."""
    return [events[place] for place in _places_told(moment, events)]


def events_missed(moments: Sequence[Moment], events: Sequence[KnownEvent]) -> list[KnownEvent]:
    """The key events that no moment tells."""
    tellers = zip(events, _first_tellers(moments, events), strict=True)
    return [event for event, teller in tellers if teller is None and event.kind != MINOR]


def score_events(pairs: Iterable[tuple[Sequence[Moment], Sequence[KnownEvent]]]) -> EventScore:
    """Score (moments, events) pairs, one for each recording, with their counts pooled."""
    return _score(list(pairs), SENTENCES_READ)


def _score(pairs: list[tuple[Sequence[Moment], Sequence[KnownEvent]]], sentences: int) -> EventScore:
    moment_count = with_news = 0
    listed: Counter[str] = Counter()
    told: Counter[str] = Counter()
    errors = []
    for moments, events in pairs:
        tellers = _first_tellers(moments, events, sentences)
        moment_count += len(moments)
        with_news += len(set(tellers) - {None})
        for event, teller in zip(events, tellers, strict=True):
            if event.kind == MINOR:
                continue
            listed[event.kind] += 1
            if teller is not None:
                told[event.kind] += 1
                errors.append(abs((moments[teller].time - event.time).total_seconds()))
    precision = with_news / moment_count if moment_count else 0.0
    recall = len(errors) / listed.total() if listed else 0.0
    by_kind = {kind: (told[kind], total) for kind, total in sorted(listed.items())}
    time_error = median(errors) if errors else None
    f1 = f_measure(precision, recall)
    first_f1 = f1 if sentences == 1 else _score(pairs, 1).f1
    return EventScore(moment_count, precision, recall, f1, time_error, by_kind, first_f1)


def _first_tellers(
    moments: Sequence[Moment], events: Sequence[KnownEvent], sentences: int = SENTENCES_READ
) -> list[int | None]:
    """For each event, the place in `moments` of the earliest that tells it, or None if it was missed."""
    tellers: dict[int, int] = {}
    for number, moment in sorted(enumerate(moments), key=lambda numbered: numbered[1].time):
        for place in _places_told(moment, events, sentences):
            tellers.setdefault(place, number)
    return [tellers.get(place) for place in range(len(events))]


def patterns_matched(text: str, event: KnownEvent) -> Iterator[bool]:
    text = _without_accents(text)
    # An ASCII pattern is matched on the ASCII alone, so that an emoji or a curly quote does not come between words.
    ascii_text = text.encode("ascii", "ignore").decode()
    return (bool(_compile(word).search(ascii_text if word.isascii() else text)) for word in event.words)


def _places_told(moment: Moment, events: Sequence[KnownEvent], sentences: int = SENTENCES_READ) -> list[int]:
    text = " ".join(sentence.text[:CHARACTERS_READ] for sentence in moment.sentences[:sentences])
    return [
        place
        for place, event in enumerate(events)
        if is_on_time(moment.time, event.time, event.early_s, event.late_s) and all(patterns_matched(text, event))
    ]


def _event(written: _WrittenEvent, place: str) -> KnownEvent:
    words = (written.words,) if isinstance(written.words, str) else written.words
    for word in words:
        try:
            _compile(word)
        except (re.error, OverflowError) as error:
            raise InputError(f"{place}: {word!r} is no regular expression ({error}); escape its symbols") from None
    kind = unicodedata.normalize("NFKC", written.kind).strip(" .").lower()
    early_s = EARLY_S if written.early_s is None else written.early_s
    late_s = LATE_S if written.late_s is None else written.late_s
    if not early_s + late_s >= 0:
        raise InputError(f"{place}: no time lies within early_s and late_s; both count seconds away from the event")
    return KnownEvent(parse_time(written.time, place), kind, written.label or "", words, early_s, late_s)


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(_without_accents(pattern), re.IGNORECASE)


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))

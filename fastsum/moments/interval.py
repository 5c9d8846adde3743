"""No detection at all: a moment every five minutes. The baseline that any method should beat."""

from collections.abc import Iterator

from fastsum.clock import MINUTE
from fastsum.moments.slices import Event, Slice
from fastsum.settings import Settings

MINUTES = 5


def detect(part: Slice, settings: Settings) -> Iterator[Event]:
    for first in range(-part.first_minute % MINUTES, len(part.volume), MINUTES):
        start = part.minute(first)
        yield Event(start + MINUTES * MINUTE // 2, start, start + MINUTES * MINUTE)

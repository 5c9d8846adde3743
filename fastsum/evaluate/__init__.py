"""Scores a summary against what really happened, or against summaries that people wrote."""

from fastsum.evaluate.events import EventScore, KnownEvent, events_missed, events_told, load_events, score_events
from fastsum.evaluate.references import Passage, Reference, load_reference
from fastsum.evaluate.rouge import Overlap, RougeScore, score_rouge
from fastsum.evaluate.timelines import load_moments

__all__ = [
    "EventScore",
    "KnownEvent",
    "Overlap",
    "Passage",
    "Reference",
    "RougeScore",
    "events_missed",
    "events_told",
    "load_events",
    "load_moments",
    "load_reference",
    "score_events",
    "score_rouge",
]

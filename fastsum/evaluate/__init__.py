"""Scores a summary against what really happened, or against summaries that people wrote."""

from fastsum.evaluate.events import Event, EventScore, events_told, load_events, score_events

__all__ = ["Event", "EventScore", "events_told", "load_events", "score_events"]

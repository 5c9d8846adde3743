"""A moment's kind of event, among the user's terms."""

from fastsum.sentences.spans import Span
from fastsum.sentences.windows import Window


def label_of(window: Window, spans: list[Span]) -> str | None:
    return None

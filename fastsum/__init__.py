"""Turns posts about an event into a short timeline, told in the crowd's own sentences."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastsum.api import compare as compare
    from fastsum.api import follow as follow
    from fastsum.api import open as open
    from fastsum.api import summarize as summarize
    from fastsum.errors import InputError as InputError
    from fastsum.job.archive import Archive as Archive
    from fastsum.job.observer import Observer as Observer
    from fastsum.moments.slices import Event as Event
    from fastsum.moments.slices import Slice as Slice
    from fastsum.sentences.spans import Span as Span
    from fastsum.sentences.windows import Window as Window
    from fastsum.settings import Settings as Settings
    from fastsum.simulator import simulate as simulate
    from fastsum.summary import Moment as Moment
    from fastsum.summary import Sentence as Sentence
    from fastsum.summary import Stretch as Stretch
    from fastsum.summary import Summary as Summary
    from fastsum.summary.stored import load as load

__version__ = "0.2.1"

# Imported on first use, so that `fastsum --help` loads neither numba nor Arrow.
_HOMES = {
    "InputError": "errors",
    "Moment": "summary",
    "Sentence": "summary",
    "Stretch": "summary",
    "Summary": "summary",
    "load": "summary.stored",
    "Event": "moments.slices",
    "Slice": "moments.slices",
    "Span": "sentences.spans",
    "Window": "sentences.windows",
    "Settings": "settings",
    "Observer": "job.observer",
    "summarize": "api",
    "open": "api",
    "Archive": "job.archive",
    "follow": "api",
    "compare": "api",
    "simulate": "simulator",
}
__all__ = [name for name in _HOMES if name != "open"]  # `import *` must not hide the built-in


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fastsum' has no attribute {name!r}")
    return getattr(import_module(f"fastsum.{_HOMES[name]}"), name)

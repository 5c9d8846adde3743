"""What the user asked for, checked before any heavy library loads."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from fastsum.clock import from_datetime, zone_named
from fastsum.errors import InputError
from fastsum.read import ReadOptions, expand
from fastsum.settings import OPTIONS, Settings
from fastsum.summary.editing import checked_title

_READING = [entry.name for entry in fields(ReadOptions)]


@dataclass(frozen=True)
class Request:
    inputs: list[Any]  # files, or the one source in memory
    settings: Settings
    reading: ReadOptions
    since: float
    until: float
    indexed: bool = False  # its posts come from an open archive

    @property
    def in_files(self) -> bool:
        return all(isinstance(source, str | Path) for source in self.inputs)

    @property
    def owns_text(self) -> bool:
        """Whether a run has any memory to save by trimming or spilling text, which is otherwise its caller's."""
        return self.in_files and not self.indexed

    @property
    def on_disk(self) -> bool:
        """Whether the inputs can be read again, or by others."""
        return all(isinstance(source, Path) and source.is_file() for source in self.inputs)

    @property
    def source(self) -> Any:
        return self.inputs if self.in_files else self.inputs[0]

    def names(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.inputs if isinstance(source, Path))

    def described(self) -> dict[str, Any]:
        return self.settings.described() | asdict(self.reading)

    def with_options(self, options: Mapping[str, Any]) -> "Request":
        """The same posts, summarized in another way. An option that is None stays as it was."""
        _check_names(options)
        given = {name: value for name, value in options.items() if value is not None}
        for name in given.keys() - OPTIONS:
            if getattr(replace(self.reading, **{name: given[name]}), name) != getattr(self.reading, name):
                raise InputError(f"{name} cannot change once the posts have been read")
        settings = replace(self.settings, **{name: given[name] for name in given.keys() & OPTIONS})
        since, until = _limits(settings, self.reading.timezone)
        return replace(self, settings=settings, since=since, until=until)


def make_request(source: Any, options: Mapping[str, Any], *, missing_ok: bool = False) -> Request:
    _check_names(options)
    settings = Settings(**{name: value for name, value in options.items() if name in OPTIONS})
    reading = ReadOptions(**{name: options[name] for name in _READING if options.get(name) is not None})
    checked_title(settings.title)
    since, until = _limits(settings, reading.timezone)
    return Request(expand(source, missing_ok=missing_ok), settings, reading, since, until)


def _check_names(options: Mapping[str, Any]) -> None:
    for name in options.keys() - {*OPTIONS, *_READING}:
        close = get_close_matches(name, [*OPTIONS, *_READING], 1)
        raise InputError(f"there is no option {name!r}" + (f": did you mean {close[0]!r}?" if close else ""))


def _limits(settings: Settings, timezone: str) -> tuple[float, float]:
    since = _limit("since", settings.since, timezone, -math.inf)
    until = _limit("until", settings.until, timezone, math.inf)
    if since >= until:
        raise InputError(f"since ({settings.since}) must be before until ({settings.until})")
    return since, until


def _limit(name: str, value: str | datetime | None, timezone: str, default: float) -> float:
    if value is None:
        return default
    try:
        time = datetime.fromisoformat(str(value).strip().upper())
    except ValueError:
        raise InputError(f"{name} cannot be {value!r}: write a time such as 2024-03-16 or 2024-03-16T19:55") from None
    return from_datetime(time.replace(tzinfo=time.tzinfo or zone_named(timezone)))

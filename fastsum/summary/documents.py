"""Small files that are read whole: saved summaries, events and references."""

import json
import sys
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from fastsum.errors import InputError
from fastsum.summary.parts import FORMAT_VERSION

Location = str | PathLike[str]
Shape = TypeVar("Shape")


def read_text(path: Location) -> str:
    """The text of a file, or of standard input for "-"."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text (at byte {error.start}); save it as UTF-8, uncompressed") from None


def parse_json(text: str, path: Location, advice: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}); {advice}") from None


def check_version(document: Any, path: Location) -> None:
    version = document.get("format_version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format_version {version}, and this fastsum reads up to {FORMAT_VERSION}; upgrade fastsum"
        )


def convert(document: Any, shape: type[Shape], path: Location, advice: str) -> Shape:
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}; {advice}") from None

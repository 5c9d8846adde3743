"""Reads the word lists that come with the package."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "lists"


@cache
def word_list(name: str) -> str:
    return (FOLDER / f"{name}.txt").read_text(encoding="utf-8")


def sections(name: str) -> dict[str, str]:
    """The parts of a list that has headings such as `[en]`."""
    _, *parts = re.split(r"\[(\w+)\]\n", word_list(name))
    return dict(zip(parts[::2], parts[1::2], strict=True))

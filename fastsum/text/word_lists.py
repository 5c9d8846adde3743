"""Reads the word lists that come with the package."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "lists"


@cache
def word_list(name: str, folder: Path = FOLDER) -> str:
    return (folder / f"{name}.txt").read_text(encoding="utf-8")


def sections(name: str, folder: Path = FOLDER) -> dict[str, str]:
    """The parts of a list that has headings such as `[en]`."""
    _, *parts = re.split(r"\[(\w+)\]\n", word_list(name, folder))
    return dict(zip(parts[::2], parts[1::2], strict=True))

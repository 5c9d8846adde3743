"""What is known of each language: its stop words, its stemmer and its script."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

ANY = "any"
_WORDS = Path(__file__).parent.parent / "lists"


class Language(NamedTuple):
    stemmer: str | None
    script: tuple[int, int] = (0, 0)  # code points of its letters, where they are not Latin


LANGUAGES = {
    "ar": Language("arabic", (0x600, 0x77F)),
    "de": Language("german"),
    "en": Language("english"),
    "es": Language("spanish"),
    "fr": Language("french"),
    "hi": Language("hindi", (0x900, 0x97F)),
    "id": Language("indonesian"),
    "it": Language("italian"),
    "ja": Language(None, (0x3040, 0x9FFF)),
    "ko": Language(None, (0x1100, 0xD7AF)),
    "nl": Language("dutch"),
    "pl": Language("polish"),
    "pt": Language("portuguese"),
    "ru": Language("russian", (0x400, 0x52F)),
    "sv": Language("swedish"),
    "tr": Language("turkish"),
    "zh": Language(None, (0x3400, 0x9FFF)),
    ANY: Language("english", (0, 0x10FFFF)),
}


@cache
def word_list(name: str) -> str:
    path = _WORDS / f"{name}.txt"
    return path.read_text(encoding="utf-8") if path.exists() else ""

"""What letters other than Latin ones say of a word's language."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bytes


class Script(NamedTuple):
    letters: range | str
    languages: str  # that use them
    stop_word_in: str = ""  # the language in which a word with one of them is a stop word


_ONE_LANGUAGE = {
    "el": (0x370, 0x400),
    "hy": (0x530, 0x590),
    "he": (0x590, 0x600),
    "dv": (0x780, 0x7C0),
    "hi": (0x900, 0x980),
    "bn": (0x980, 0xA00),
    "pa": (0xA00, 0xA80),
    "gu": (0xA80, 0xB00),
    "or": (0xB00, 0xB80),
    "ta": (0xB80, 0xC00),
    "te": (0xC00, 0xC80),
    "kn": (0xC80, 0xD00),
    "ml": (0xD00, 0xD80),
    "si": (0xD80, 0xE00),
    "th": (0xE00, 0xE80),
    "lo": (0xE80, 0xF00),
    "my": (0x1000, 0x10A0),
    "ka": (0x10A0, 0x1100),
    "am": (0x1200, 0x13A0),
    "km": (0x1780, 0x1800),
}
# A word belongs to the last of these that it has a letter of.
SCRIPTS = (
    Script(range(0), ""),
    *(Script(range(*block), code) for code, block in _ONE_LANGUAGE.items()),
    Script(range(0x400, 0x530), "ru uk bg"),
    Script("ыэё", "ru"),
    Script("іїєґ", "uk"),
    Script(range(0x600, 0x780), "ar fa ur"),
    Script("پچژگکی", "fa ur"),
    Script("ٹڈڑںےہھ", "ur"),
    Script(range(0x3400, 0xA000), "zh ja"),
    Script("的是我你他她很也就", "zh ja", stop_word_in="zh"),
    Script("这這吗嗎呢吧啊们們没沒么麼还", "zh", stop_word_in="zh"),
    Script(range(0x3040, 0x3100), "ja"),
    Script(range(0x3130, 0x3190), "ko"),
    Script(range(0xAC00, 0xD7A4), "ko"),
)
LAST_LETTER = 0xFFFF


@cache
def script_table() -> Bytes:
    """For each code point up to LAST_LETTER, its place in SCRIPTS."""
    table = np.zeros(LAST_LETTER + 1, np.uint8)
    for place, (letters, _, _) in enumerate(SCRIPTS):
        table[slice(letters.start, letters.stop) if isinstance(letters, range) else list(map(ord, letters))] = place
    return table

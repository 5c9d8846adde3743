"""What each Unicode character is to the tokenizer, and UTF-8 in kernels."""

import unicodedata
from functools import cache

import numpy as np

from fastsum.kernels.arrays import Bytes, Int32s
from fastsum.kernels.jit import rare_step, step, unsigned, wide
from fastsum.kernels.vector import store_four

# Kinds of character. The tokenizer compares them, so their order matters.
LETTER, DIGIT, ACCENT = range(3)  # these make words between spaces
IDEOGRAPH, HIRAGANA, SYLLABLE, LEADING_VOWEL = range(3, 7)  # these are counted in pairs; the last two are Thai's kind
KATAKANA, HANGUL, JAMO = range(7, 10)  # a run of one of these is a word; jamo are Korean's single letters
EMOJI, MODIFIER, LONG_VOWEL, APOSTROPHE, TERMINAL, QUOTATION, OTHER = range(10, 17)
KIND_BITS = 5
KIND = (1 << KIND_BITS) - 1
TABLE_SIZE = 0x1FB00  # beyond it lie only rare ideographs and invisible tags
TAGS = 0xE0000
JOINER = 0x200D
FLAG_LETTERS = 0x1F1E6
# What Windows-1252 shows for the bytes 0x80 to 0x9F.
WINDOWS_SIGNS = np.array([ord(bytes([byte]).decode("cp1252", "replace")) for byte in range(0x80, 0xA0)])

_UNIFORM_BLOCKS = (0x3400, 0xA000, IDEOGRAPH), (0xAC00, 0xD7A4, HANGUL), (0xF900, 0xFB00, IDEOGRAPH)
_LETTER_BLOCKS = (
    (0xE00, 0xF00, SYLLABLE),  # Thai and Lao
    (0x1000, 0x10A0, SYLLABLE),  # Burmese
    (0x1780, 0x1800, SYLLABLE),  # Khmer
    (0x3040, 0x30A0, HIRAGANA),
    (0x30A0, 0x3100, KATAKANA),
    (0x3130, 0x3190, JAMO),
    (0xFF66, 0xFF9E, KATAKANA),
)
_EMOJI_BLOCKS = (0x2300, 0x2400), (0x2600, 0x27C0), (0x2B00, 0x2C00), (0x1F000, TABLE_SIZE)
_SINGLES = {
    ACCENT: "ะาำະາຳ\u3099\u309aﾞﾟ",  # vowels and signs that belong to the letter before them
    IDEOGRAPH: "々〇",
    LEADING_VOWEL: "เแโใไເແໂໃໄ",
    MODIFIER: "\u200d\u200c\xad\u20e3\ufe0e\ufe0f\u0640🏻🏼🏽🏾🏿",  # left out of a word's spelling
    LONG_VOWEL: "ーｰ〜～",
    APOSTROPHE: "'’‘`´ʼ",
    TERMINAL: ".!?…|\n\r。｡！？‼⁉؟۔।॥։።။។\u2028\u2029",
    QUOTATION: '"“”„«»「」『』>~',
}
_SAME_AS = {"σ": "ς", "-": "‐‑‒–−", "?": "？⁉؟", "ー": "ｰ〜～", "\u3099": "ﾞ", "\u309a": "ﾟ"}


@cache
def character_table() -> Int32s:
    """For each code point, the form in which words hold it (mostly its lower case) above KIND_BITS, and its kind."""
    forms = np.arange(TABLE_SIZE, dtype=np.int32)
    kinds = np.full(TABLE_SIZE, OTHER, np.int32)
    for first, end in (0, 0x3400), (0xA000, 0xAC00), (0xFB00, 0x1F000):
        characters = forms[first:end].view("U1")
        kinds[first:end][np.strings.isalpha(characters)] = LETTER
        kinds[first:end][np.strings.isdecimal(characters)] = DIGIT
        capitals = first + np.flatnonzero(np.strings.isupper(characters))
        forms[capitals] = [ord(chr(point).lower()[0]) for point in capitals.tolist()]
    signs = 0x300 + np.flatnonzero(kinds[0x300:0x1E00] == OTHER)  # among them the accents and vowel signs
    kinds[[point for point in signs.tolist() if unicodedata.category(chr(point))[0] == "M"]] = ACCENT
    for first, end, kind in _UNIFORM_BLOCKS:
        kinds[first:end] = kind
    for first, end, kind in _LETTER_BLOCKS:
        kinds[first:end][kinds[first:end] == LETTER] = kind
    for first, end in _EMOJI_BLOCKS:
        kinds[first:end] = EMOJI
    for kind, singles in _SINGLES.items():
        kinds[list(map(ord, singles))] = kind

    forms[0xFF10:0xFF5B] = forms[0x30:0x7B]  # full-width Latin
    forms[0xFF66:0xFF9E] = [ord(unicodedata.normalize("NFKC", chr(point))) for point in range(0xFF66, 0xFF9E)]
    for form, variants in _SAME_AS.items():
        forms[list(map(ord, variants))] = ord(form)
    return forms << KIND_BITS | kinds


def kind_of(character: str) -> int:
    point = ord(character)
    return character_table().item(point) & KIND if point < TABLE_SIZE else IDEOGRAPH if point < TAGS else MODIFIER


def is_unspaced(character: str) -> bool:
    """Whether it is a letter of a script that puts no spaces between words."""
    return IDEOGRAPH <= kind_of(character) <= KATAKANA


@step
def decode(data: Bytes, position: int) -> tuple[int, int]:
    """The code point here, and the position after it."""
    lead = wide(data[unsigned(position)])
    if lead < 0xC0:
        return lead, position + 1
    point = (lead & 0x1F) << 6 | data[unsigned(position + 1)] & 0x3F
    if lead < 0xE0:
        return point, position + 2
    point = (point << 6 | data[unsigned(position + 2)] & 0x3F) & 0xFFFF
    if lead < 0xF0:
        return point, position + 3
    return point << 6 | data[unsigned(position + 3)] & 0x3F, position + 4


@step
def encode(point: int, data: Bytes, position: int) -> int:
    """Write a code point here, and return the position after it. Up to three bytes more are overwritten."""
    last, middle = 0x80 | point & 0x3F, 0x80 | point >> 6 & 0x3F
    if point < 0x80:
        size, code = 1, point
    elif point < 0x800:
        size, code = 2, 0xC0 | point >> 6 | last << 8
    elif point < 0x10000:
        size, code = 3, 0xE0 | point >> 12 | middle << 8 | last << 16
    else:
        size, code = 4, 0xF0 | point >> 18 | (0x80 | point >> 12 & 0x3F) << 8 | middle << 16 | last << 24
    store_four(data, position, code)
    return position + size


@step
def look_up(characters: Int32s, point: int) -> tuple[int, int]:
    """A code point's kind and form."""
    if point >= TABLE_SIZE:
        return (IDEOGRAPH if point < TAGS else MODIFIER), point
    return characters[unsigned(point)] & KIND, characters[unsigned(point)] >> KIND_BITS


@step
def peek(text: Bytes, position: int, characters: Int32s) -> tuple[int, int, int]:
    """The character here, taken as it stands: (kind, form, next position)."""
    point, after = decode(text, position)
    kind, form = look_up(characters, point)
    return kind, form, after


@rare_step
def unmangle(data: Bytes, lead: int, after: int) -> tuple[int, int]:
    """If `lead` opens mojibake such as "Ã©" or "â€™", the character that was meant and its end; else as given."""
    extra = 1 if lead == 0xC2 or lead == 0xC3 else 2 if lead == 0xE2 or lead == 0xE3 else 3 if lead == 0xF0 else 0
    point, position = lead & (0x3F >> extra), after
    for _ in range(extra):
        byte, position = decode(data, position)
        for sign in range(len(WINDOWS_SIGNS) if byte > 0xFF else 0):
            byte = 0x80 + sign if WINDOWS_SIGNS[sign] == byte else byte
        if not 0x80 <= byte < 0xC0:
            return lead, after
        point = point << 6 | byte & 0x3F
    return (point, position) if extra and point >= 0xA0 else (lead, after)

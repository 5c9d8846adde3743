"""What each Unicode character is to the tokenizer, and UTF-8 in kernels."""

import unicodedata
from functools import cache

import numpy as np

from fastsum.kernels.arrays import Ints
from fastsum.kernels.jit import rare_step, step, unsigned, wide

# Kinds of character. Those up to ACCENT make words.
LETTER, DIGIT, ACCENT, IDEOGRAPH, EMOJI, MODIFIER, APOSTROPHE, TERMINAL, OTHER = range(9)
KIND_BITS = 4
KIND = (1 << KIND_BITS) - 1
TABLE_SIZE = 0x1FB00  # beyond it lie only rare ideographs and invisible tags
TAGS = 0xE0000
JOINER = 0x200D
FLAG_LETTERS = 0x1F1E6
# What Windows-1252 shows for the bytes 0x80 to 0x9F.
WINDOWS_SIGNS = np.array([ord(bytes([byte]).decode("cp1252", "replace")) for byte in range(0x80, 0xA0)])


@cache
def character_table() -> Ints:
    """For each code point, its lower case shifted left by KIND_BITS, with its kind below."""
    points = np.arange(TABLE_SIZE, dtype=np.uint32)
    points[0xD800:0xE000] = 0
    characters = points.view("U1")
    kinds = np.full(TABLE_SIZE, OTHER, np.int32)
    kinds[np.strings.isalpha(characters)] = LETTER
    kinds[np.strings.isdecimal(characters)] = DIGIT
    for first, last in (0x300, 0x1E00), (0x3099, 0x309B):  # the accents and vowel signs of living scripts
        kinds[[p for p in range(first, last) if unicodedata.category(chr(p))[0] == "M"]] = ACCENT
    kinds[0x3400:0xA000] = IDEOGRAPH
    for first, last in (0x2300, 0x2400), (0x2600, 0x27C0), (0x2B00, 0x2C00), (0x1F000, TABLE_SIZE):
        kinds[first:last] = EMOJI
    kinds[[JOINER, 0x200C, 0xAD, 0x20E3, 0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)]] = MODIFIER
    kinds[list(map(ord, "'’‘`´ʼ"))] = APOSTROPHE
    kinds[list(map(ord, ".!?…|\n\r。！？؟।\u2028\u2029"))] = TERMINAL

    lower = points.astype(np.int32)
    capitals = np.flatnonzero(np.strings.isupper(characters))
    lower[capitals] = [ord(chr(p).lower()[0]) for p in capitals.tolist()]
    lower[ord("ς")] = ord("σ")
    lower[0xFF10:0xFF5B] = lower[0x30:0x7B]  # full-width Latin
    lower[[0x2010, 0x2011, 0x2012, 0x2013, 0x2212]] = ord("-")
    return lower << KIND_BITS | kinds


@step
def decode(data: Ints, position: int) -> tuple[int, int]:
    """The code point here, and the position after it."""
    lead = wide(data[unsigned(position)])
    if lead < 0xC0:
        return lead, position + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> size)
    for following in range(position + 1, position + size):
        point = point << 6 | (data[following] & 0x3F)
    return point, position + size


@rare_step
def unmangle(data: Ints, lead: int, after: int) -> tuple[int, int]:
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


@step
def encode(point: int, data: Ints, position: int) -> int:
    """Write a code point here, and return the position after it."""
    if point < 0x80:
        data[position] = point
        return position + 1
    size = 2 if point < 0x800 else 3 if point < 0x10000 else 4
    for following in range(position + size - 1, position, -1):
        data[following] = 0x80 | (point & 0x3F)
        point >>= 6
    data[position] = ((0xF00 >> size) & 0xFF) | point
    return position + size


@step
def look_up(table: Ints, point: int) -> tuple[int, int]:
    """A code point's kind and lower case."""
    if point >= TABLE_SIZE:
        return (IDEOGRAPH if point < TAGS else MODIFIER), point
    return table[unsigned(point)] & KIND, table[unsigned(point)] >> KIND_BITS

"""The tokenizer's rules, character by character: where a word, a link or a picture ends, and how it is spelled."""

import numpy as np

from fastsum.kernels.arrays import Bytes, Int32s
from fastsum.kernels.jit import rare_step, step, unsigned, wide
from fastsum.kernels.vector import (
    BLOCK,
    WIDTH,
    ascii_word,
    blank_mask,
    copy_bytes,
    has_triple,
    key_at,
    lowest_bit,
    name_length,
    store_key,
)
from fastsum.text.tokenizer.characters import (
    ACCENT,
    APOSTROPHE,
    DIGIT,
    EMOJI,
    FLAG_LETTERS,
    IDEOGRAPH,
    JAMO,
    JOINER,
    LETTER,
    LONG_VOWEL,
    MODIFIER,
    OTHER,
    QUOTATION,
    decode,
    encode,
    look_up,
    peek,
    unmangle,
)
from fastsum.text.tokenizer.marks import CAPITAL, DOUBLED, SHOUTED
from fastsum.text.tokenizer.vocabulary import WordTable, find_slot

LAST_MANGLED = 0xF0  # no later character opens mojibake
FIRST_THAI = 0xE00
MOST_RUNS = 3  # of a stretched word's repeated letters, the first few are tried both single and double
SPACE, HASH, AMPERSAND, QUOTE, COMMA, HYPHEN, DOT, SLASH, COLON, SEMICOLON, QUESTION, AT, UNDERSCORE = b" #&',-./:;?@_"
CLOSE_BRACKET, OPEN_PARENTHESIS, LETTER_D, LETTER_L, LETTER_S, EIGHT, FIVE = b"](dls85"
DOUBLE_QUOTE, GREATER, LETTER_A, LETTER_Z = b'">az'
BAR, ELLIPSIS = map(ord, "|…")
REPOST, HTTP, HTTPS, WWW, COM, NET, ORG = (
    int.from_bytes(text, "little") for text in (b"RT @", b"http", b"https", b"www", b"com", b"net", b"org")
)
QUOTE_DECIMAL, QUOTE_HEX, QUOTE_NAMED, DOUBLE_QUOTE_NAMED, GREATER_NAMED = (
    int.from_bytes(text, "little") for text in (b"&#39;", b"&#x27;", b"&apos;", b"&quot;", b"&gt;")
)

# What the byte after a run of ASCII letters says: the word has ended, or it has if a blank comes next, or look closer.
# Each value is the highest next byte for which the word has ended.
ENDS, ENDS_BEFORE_BLANK, UNSURE = 0xFF, SPACE, -1
AFTER_WORD = np.full(256, UNSURE, np.int16)
AFTER_WORD[list(b' \0\t\r\n!?"()[]*;|#')] = ENDS
AFTER_WORD[list(b".,:'-")] = ENDS_BEFORE_BLANK


@step
def case_marks(capitals: int) -> int:
    return (capitals & 1) * CAPITAL | (capitals & capitals >> 1 & 1) * SHOUTED


@rare_step
def _read_entity(text: Bytes, position: int) -> tuple[int, int, int]:
    """What the "&" here stands for, as (kind, code point, next position)."""
    name = position + 1 + (text[position + 1] == HASH)
    end = name + ascii_word(text, name)[0]
    if not (name < end <= position + 7 and text[end] == SEMICOLON):
        return OTHER, AMPERSAND, position + 1
    entity = key_at(text, position, end + 1 - position)[0]
    if entity == DOUBLE_QUOTE_NAMED or entity == GREATER_NAMED:
        return QUOTATION, GREATER if entity == GREATER_NAMED else DOUBLE_QUOTE, end + 1
    is_quote = entity == QUOTE_DECIMAL or entity == QUOTE_HEX or entity == QUOTE_NAMED
    return APOSTROPHE if is_quote else OTHER, AMPERSAND, end + 1


@step
def read_character(text: Bytes, position: int, characters: Int32s) -> tuple[int, int, int, int]:
    """The character here as (kind, code point, form, next position). An HTML entity is one, and so is mojibake."""
    point, after = decode(text, position)
    if point == AMPERSAND:
        kind, point, after = _read_entity(text, position)
        return kind, point, point, after
    if 0xC2 <= point <= LAST_MANGLED and text[unsigned(after)] >= 0xC2:
        point, after = unmangle(text, point, after)
    kind, form = look_up(characters, point)
    return kind, point, form, after


@step
def is_link(text: Bytes, start: int) -> bool:
    length, word, _, _ = ascii_word(text, start)
    position = start + length
    if word == HTTP or word == HTTPS:
        return (text[position] == COLON and text[position + 1] > SPACE) or text[position] == 0xE2  # cut off by "…"
    if word == WWW:
        return text[position] == DOT and text[position + 1] > SPACE
    for _ in range(3):  # a bare host name
        if length == 0 or text[position] != DOT:
            break
        length, word, _, capitals = ascii_word(text, position + 1)
        letters = length >= 2 and capitals & 1 == 0 and text[position + 1] > COLON
        position += 1 + length
        if letters and (text[position] == SLASH or word == COM or word == NET or word == ORG):
            return True
    return False


@step
def scan_emoji(text: Bytes, position: int, characters: Int32s, word: Bytes) -> tuple[int, int]:
    """Spell a picture, which may be several joined or the two letters of a flag, without its skin tone."""
    length, joined = wide(0), True
    while True:
        kind, point, _, after = read_character(text, position, characters)
        if kind == EMOJI and joined:
            joined = length == 0 and FLAG_LETTERS <= point < FLAG_LETTERS + 26
            length = encode(point, word, length)
        elif kind == MODIFIER:
            joined = point == JOINER
        else:
            return position, length
        position = after


@step
def scan_word(text: Bytes, position: int, characters: Int32s, word: Bytes) -> tuple[int, int, int, bool]:
    """Spell the word that starts here into `word`. Returns (its end, its bytes, its marks, whether stretched)."""
    tag = any_script = text[position - 1] == HASH
    length = letters = repeats = previous = marks = wide(0)  # `letters` counts from the last full stop
    previous_kind, stretched = wide(OTHER), False
    while True:
        run, low, high, capitals = ascii_word(text, position)
        if run > 0:
            marks = case_marks(capitals) if length == 0 else marks
            stretched |= has_triple(text, position, run)
            store_key(word, length, low, high)
            position, length, letters, repeats = position + run, length + run, letters + run, 1
            previous = text[position - 1] | 0x20
            previous_kind = DIGIT if previous < COLON else LETTER
            if run == WIDTH:
                continue
        if AFTER_WORD[text[unsigned(position)]] == ENDS:
            break
        kind, point, lower, after = read_character(text, position, characters)
        if kind == MODIFIER:
            position = after
            continue
        # A hashtag is one word in any script, unless `scan` could then find that spelling for two words in prose.
        any_script &= not 0x80 <= lower < FIRST_THAI
        if any_script and (kind <= JAMO or kind == LONG_VOWEL):
            if kind == IDEOGRAPH and text[after] == HASH:  # Chinese sites close it with another
                text[after] = SPACE
            kind = min(kind, ACCENT)
        if length == 0:
            marks, lower = CAPITAL if point != lower else 0, QUOTE if kind == APOSTROPHE else lower
        elif kind > ACCENT:
            next_kind, _, next_lower, beyond = read_character(text, after, characters)
            if next_kind > DIGIT:
                break
            if point == UNDERSCORE:
                joins = tag
            elif kind <= JAMO:
                joins = False
            elif previous_kind == DIGIT and next_kind == DIGIT:
                joins = COMMA <= lower <= SLASH or lower == COLON
            else:
                lone = next_kind == LETTER and peek(text, beyond, characters)[0] > ACCENT
                if kind == APOSTROPHE:  # "don't" is one word; "Birsa's" and "l'arbitre" are two
                    elided = length == 1 and (previous == LETTER_L or previous == LETTER_D)
                    joins = next_kind == LETTER and not elided and not (lone and next_lower == LETTER_S)
                    lower = QUOTE
                else:
                    joins = point == DOT and letters == 1 and previous_kind == LETTER and lone
                    letters = -1
            if not joins:
                break
        elif letters == 1 and marks and point != lower:
            marks |= SHOUTED
        repeats = repeats + 1 if lower == previous and kind == LETTER else 1
        stretched |= repeats >= 3
        length = encode(lower, word, length)
        position, previous, previous_kind, letters = after, lower, kind, letters + 1
    return position, length, marks, stretched


@step
def emoji_code_length(text: Bytes, position: int) -> int:
    """The bytes of a code such as ":fire:" or ":_wave:" that starts here, as chats write their emoji; or 0."""
    first = text[unsigned(position + 1)]
    if not LETTER_A <= first <= LETTER_Z and first != UNDERSCORE:
        return 0
    name = name_length(text, position + 1)
    return name + 2 if name > 1 and text[position + name + 1] == COLON and text[position + name + 2] != SLASH else 0


@step
def without_echo(word: Bytes, length: int) -> int:
    """The bytes to keep of laughter or applause: "haha" of "hahahah", and "8888" of any longer row."""
    first, second = decode(word, wide(0))
    period = decode(word, second)[1]
    if length <= 2 * period or (first <= COLON and (word[1] != first or (first != EIGHT and first != FIVE))):
        return length
    for position in range(period, length):
        if word[unsigned(position)] != word[unsigned(position - period)]:
            return length
    return 2 * period


@step
def _shorten(word: Bytes, length: int, doubles: int, short: Bytes) -> tuple[int, int]:
    """Respell with each long run of a letter made single, or double where its bit in `doubles` is set."""
    position = written = runs = wide(0)
    while position < length:
        point, after = decode(word, position)
        count = 0
        size = after - position
        while position < length and decode(word, position)[0] == point:
            position += size
            count += 1
        if count >= 3 and point > COLON:
            count = 1 + (runs < MOST_RUNS and doubles >> runs & 1 == 1)
            runs += 1
        for _ in range(count):
            written = encode(point, short, written)
    return written, runs


@rare_step
def unstretch(table: WordTable, word: Bytes, length: int, short: Bytes) -> int:
    """Make "goooal" "goal", but "goood" the listed word "good". The list decides, so that other posts cannot."""
    doubles = wide((1 << MOST_RUNS) - 1)
    while True:
        size, runs = _shorten(word, length, doubles, short)
        doubles &= (1 << min(runs, MOST_RUNS)) - 1
        known = table.slots[find_slot(table, short, size)[0]]
        if doubles == 0 or table.traits[known] & DOUBLED:
            copy_bytes(word, 0, short, 0, size)
            return size
        doubles -= 1


@step
def next_blank(text: Bytes, position: int) -> int:
    """Or closing parenthesis, which ends a link in Markdown."""
    while blank_mask(text, position) == 0:
        position += BLOCK
    return position + lowest_bit(blank_mask(text, position))

"""The tokenizer's kernel: UTF-8 bytes in, word ids with marks and positions out.

A plain ASCII word that is already known takes one vector compare and one probe. All else goes through `_scan_word`.
"""

import numpy as np

from fastsum.arrays import Ints
from fastsum.jit import kernel, step, unsigned, wide
from fastsum.text.characters import (
    ACCENT,
    APOSTROPHE,
    DIGIT,
    EMOJI,
    FLAG_LETTERS,
    IDEOGRAPH,
    JOINER,
    LETTER,
    MODIFIER,
    OTHER,
    TERMINAL,
    decode,
    encode,
    look_up,
    unmangle,
)
from fastsum.text.marks import ABBREVIATION, ASKS, CAPITAL, DOUBLED, HASHTAG, LINE, LINK, OPENS, SHOUTED, TRAILS
from fastsum.text.vector import WIDTH, ascii_word, copy_bytes, key_at
from fastsum.text.vocabulary import ABSENT, LINK_ID, Table, find_short, find_slot, has_room, intern

PADDING = 2 * WIDTH
MOST_RUNS = 3  # of a stretched word's repeated letters, the first few are tried both single and double
SPACE, HASH, AMPERSAND, QUOTE, COMMA, HYPHEN, DOT, SLASH, COLON, SEMICOLON, QUESTION, AT, UNDERSCORE = b" #&',-./:;?@_"
CLOSE_BRACKET, OPEN_PARENTHESIS, CLOSE_PARENTHESIS, LETTER_D, LETTER_L, LETTER_S = b"]()dls"
BAR, ELLIPSIS = map(ord, "|…")
REPOST, HTTP, HTTPS, WWW, COM, NET, ORG, QUOTE_DECIMAL, QUOTE_HEX, QUOTE_NAMED = (
    int.from_bytes(text, "little") for text in b"RT @,http,https,www,com,net,org,&#39;,&#x27;,&apos;".split(b",")
)

# What the byte after a run of ASCII letters says: the word has ended, or it has if a blank comes next, or look closer.
ENDS, ENDS_BEFORE_BLANK, UNSURE = range(3)
AFTER_WORD = np.full(256, UNSURE, np.uint8)
AFTER_WORD[list(b' \0\t\r\n!?"()[]*;|')] = ENDS
AFTER_WORD[list(b".,:'-")] = ENDS_BEFORE_BLANK


@step
def _read(text: Ints, position: int, characters: Ints) -> tuple[int, int, int, int]:
    """The character here as (kind, code point, lower case, next position). An HTML entity is one character."""
    point, after = decode(text, position)
    if point == AMPERSAND:
        name = after + (text[after] == HASH)
        end = name + ascii_word(text, name)[0]
        if name < end <= position + 7 and text[end] == SEMICOLON:
            entity = key_at(text, position, end + 1 - position)[0]
            is_quote = entity == QUOTE_DECIMAL or entity == QUOTE_HEX or entity == QUOTE_NAMED
            return (APOSTROPHE if is_quote else OTHER), point, point, end + 1
    elif point >= 0xC2:
        point, after = unmangle(text, point, after)
    kind, lower = look_up(characters, point)
    return kind, point, lower, after


@step
def _is_link(text: Ints, start: int) -> bool:
    length, word, _, _ = ascii_word(text, start)
    position = start + length
    if word == HTTP or word == HTTPS:
        return text[position] == COLON or text[position] == 0xE2  # or cut off by an ellipsis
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
def _scan_word(text: Ints, position: int, characters: Ints, word: Ints) -> tuple[int, int, int, bool]:
    """Spell the token that starts here into `word`. Returns (its end, its bytes, its marks, whether stretched)."""
    kind, point, lower, after = _read(text, position, characters)
    handle = point == AT
    tag = position > 0 and text[position - 1] == HASH
    length = encode(QUOTE if kind == APOSTROPHE else lower, word, wide(0))
    if kind == IDEOGRAPH:
        return after, length, 0, False
    if kind == EMOJI:
        joined = FLAG_LETTERS <= point < FLAG_LETTERS + 26
        while True:
            position = after
            kind, point, lower, after = _read(text, position, characters)
            if kind == EMOJI and joined:
                length = encode(point, word, length)
            elif kind != MODIFIER:
                return position, length, 0, False
            joined = point == JOINER

    marks = CAPITAL if point != lower else 0
    repeats = letters = 1  # `letters` counts from the last full stop
    stretched = False
    while True:
        position, previous, previous_kind = after, lower, kind
        kind, point, lower, after = _read(text, position, characters)
        if kind == MODIFIER:
            kind, lower = previous_kind, previous
            continue
        if kind > ACCENT:
            next_kind, _, next_lower, beyond = _read(text, after, characters)
            if next_kind > DIGIT or point == 0:
                break
            if point == UNDERSCORE:
                joins = handle or tag
            elif handle:
                joins = point == DOT or point == HYPHEN or point == AT
            elif previous_kind == DIGIT and next_kind == DIGIT:
                joins = COMMA <= lower <= SLASH or lower == COLON
            else:
                lone = next_kind == LETTER and _read(text, beyond, characters)[0] > ACCENT
                if kind == APOSTROPHE:  # "don't" is one word; "Birsa's" and "l'arbitre" are two
                    elided = length == 1 and (previous == LETTER_L or previous == LETTER_D)
                    joins = next_kind == LETTER and not elided and not (lone and next_lower == LETTER_S)
                    lower = QUOTE
                else:
                    joins = point == DOT and letters == 1 and previous_kind == LETTER and lone
                    letters = -1
            if not joins:
                break
        elif length == 1 and marks and point != lower:
            marks |= SHOUTED
        letters += 1
        repeats = repeats + 1 if lower == previous and kind == LETTER else 1
        stretched |= repeats >= 3
        length = encode(lower, word, length)
    return position, length, marks, stretched and not handle


@step
def _shorten(word: Ints, length: int, doubles: int, short: Ints) -> tuple[int, int]:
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


@step
def _intern_stretched(table: Table, word: Ints, length: int, short: Ints) -> int:
    """ "goooal" is "goal", but "goood" is the listed word "good". The list decides, so that other posts cannot."""
    doubles = (1 << min(_shorten(word, length, wide(0), short)[1], MOST_RUNS)) - 1
    while True:
        size = _shorten(word, length, doubles, short)[0]
        if doubles == 0:
            return intern(table, short, size)
        known = table.slots[find_slot(table, short, wide(0), size)]
        if table.traits[known] & DOUBLED:
            return wide(known)
        doubles -= 1


@step
def _ends_sentence(text: Ints, position: int, last_start: int, last_mark: int) -> bool:
    """Whether the full stop here does, rather than close an abbreviation or an initial."""
    if text[position + 1] == DOT or text[position - 1] <= COLON:
        return True
    initial = position == last_start + 1 or (position - 2 > last_start and text[position - 2] == DOT)
    return not (last_mark & ABBREVIATION or initial)


@kernel
def scan(
    data: Ints,
    offsets: Ints,
    rows: Ints,
    done: int,
    characters: Ints,
    table: Table,
    scratch: Ints,
    ids: Ints,
    marks: Ints,
    positions: Ints,
    firsts: Ints,
    post_marks: Ints,
) -> int:
    """Tokenize `rows[done:]` until the output or the table is full, and return the number of rows then done."""
    text, word, short = scratch[0], scratch[1], scratch[2]
    slots, keys, traits = table.slots, table.keys, table.traits
    count = firsts[done]
    for post in range(done, len(rows)):
        start = offsets[rows[post]]
        end = offsets[rows[post] + 1] - start
        if count + end > len(ids) or not has_room(table, end):
            return post
        # A padded copy lets every look ahead go without a bounds check.
        copy_bytes(text, 0, data, start, end)
        for position in range(end, end + PADDING):
            text[unsigned(position)] = 0
        position = wide(0)
        if key_at(text, 0, 4)[0] == REPOST:
            position = wide(4)
            while text[position] > SPACE:
                position += 1

        first, pending, seen = count, OPENS, 0
        while position < end:
            length, low, high, capitals = ascii_word(text, position)
            after = position + length
            follower = text[unsigned(after)]
            found = wide(ABSENT)
            mark = (capitals & 1) * CAPITAL | (SHOUTED if capitals & 3 == 3 else 0)
            if length > 0:
                ending = AFTER_WORD[follower]
                if length < WIDTH and (ending == ENDS or (ending == ENDS_BEFORE_BLANK and text[after + 1] <= SPACE)):
                    found = find_short(slots, keys, low, high)
            elif follower == SPACE:
                position += 1
                continue
            elif follower == HASH and text[position + 1] > AT:
                position += 1
                if ascii_word(text, position)[0] > 0 or _read(text, position, characters)[0] == LETTER:
                    pending |= HASHTAG
                continue

            if found != ABSENT:
                after += follower == SPACE
            elif (length > 0 and follower > SPACE and _is_link(text, position)) or (
                follower == CLOSE_BRACKET and length == 0 and text[position + 1] == OPEN_PARENTHESIS
            ):
                while text[after] > SPACE and text[after] != CLOSE_PARENTHESIS:
                    after += 1
                found, mark = LINK_ID, LINK
            else:
                kind, point, _, after = _read(text, position, characters)
                if kind == TERMINAL:
                    if count > first:
                        if point == QUESTION:
                            marks[count - 1] |= ASKS
                        elif point == ELLIPSIS or (point == DOT and text[after] == DOT):
                            marks[count - 1] |= TRAILS
                        if point != DOT or _ends_sentence(text, position, positions[count - 1], marks[count - 1]):
                            pending |= OPENS | (LINE if point < SPACE or point == BAR else 0)
                    position = after
                    continue
                if kind > EMOJI or kind == ACCENT:
                    attached = position > 0 and text[position - 1] > COLON and text[position - 1] != AT
                    if kind == APOSTROPHE:
                        opens_token = attached and ascii_word(text, after)[1] == LETTER_S
                    else:
                        opens_token = point == AT and not attached and text[after] > SLASH and text[after] != AT
                    if not opens_token:
                        position = after
                        continue
                after, length, mark, stretched = _scan_word(text, position, characters, word)
                found = _intern_stretched(table, word, length, short) if stretched else intern(table, word, length)
                mark |= SHOUTED if stretched else 0

            mark |= pending | traits[unsigned(found)]
            seen |= mark
            ids[unsigned(count)] = found
            marks[unsigned(count)] = mark
            positions[unsigned(count)] = position
            count += 1
            position, pending = after, 0
        firsts[post + 1] = count
        post_marks[post] = seen
    return len(rows)

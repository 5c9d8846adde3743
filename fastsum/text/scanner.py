"""The tokenizer's kernel: UTF-8 bytes in, word ids with marks and positions out.

Vector compares find where tokens may start, 64 bytes at a time. A plain ASCII word that is already known then takes
one more compare and one probe of the table. All else goes through `_scan_word`.
"""

import numpy as np

from fastsum.arrays import Ints
from fastsum.jit import kernel, rare_step, step, unsigned, wide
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
from fastsum.text.marks import (
    ABBREVIATION,
    ASKS,
    CAPITAL,
    DOUBLED,
    HASHTAG,
    LINE,
    NOT_PROSE,
    NUMBER,
    OPENS,
    SHOUTED,
    TRAILS,
)
from fastsum.text.vector import (
    BLOCK,
    WIDTH,
    ascii_word,
    block_masks,
    copy_bytes,
    eight_bytes,
    has_triple,
    key_at,
    lowest_bit,
    store_key,
)
from fastsum.text.vocabulary import ABSENT, LINK_ID, Table, find_short, find_slot, has_room, intern

PADDING = BLOCK + WIDTH
LEAD_IN = 1  # a blank before the text, so that every token has a byte before it
STRIDE = BLOCK - WIDTH  # blocks overlap, so that a short word that starts in one ends in it
WORD_BITS = (1 << WIDTH) - 1
LOWER_CASE = 0x2020202020202020
KEY_MASKS = np.array([(1 << 8 * min(max(n - 8, 0), 8)) - 1 for n in range(24)], np.uint64).view(np.int64)  # n - 8 bytes
NO_TOKEN = -2
MOST_RUNS = 3  # of a stretched word's repeated letters, the first few are tried both single and double
SPACE, HASH, AMPERSAND, QUOTE, COMMA, HYPHEN, DOT, SLASH, COLON, SEMICOLON, QUESTION, AT, UNDERSCORE = b" #&',-./:;?@_"
CLOSE_BRACKET, OPEN_PARENTHESIS, CLOSE_PARENTHESIS, LETTER_D, LETTER_L, LETTER_S = b"]()dls"
BAR, ELLIPSIS = map(ord, "|…")
REPOST, HTTP, HTTPS, WWW, COM, NET, ORG, QUOTE_DECIMAL, QUOTE_HEX, QUOTE_NAMED = (
    int.from_bytes(text, "little") for text in b"RT @,http,https,www,com,net,org,&#39;,&#x27;,&apos;".split(b",")
)

# What the byte after a run of ASCII letters says: the word has ended, or it has if a blank comes next, or look closer.
# Each value is the highest next byte for which the word has ended.
ENDS, ENDS_BEFORE_BLANK, UNSURE = 0xFF, SPACE, -1
AFTER_WORD = np.full(256, UNSURE, np.int16)
AFTER_WORD[list(b' \0\t\r\n!?"()[]*;|#')] = ENDS
AFTER_WORD[list(b".,:'-")] = ENDS_BEFORE_BLANK


@step
def _case_marks(capitals: int) -> int:
    return (capitals & 1) * CAPITAL | (capitals & capitals >> 1 & 1) * SHOUTED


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
def _scan_emoji(text: Ints, position: int, characters: Ints, word: Ints) -> tuple[int, int]:
    """Spell a picture, which may be several joined or the two letters of a flag, without its skin tone."""
    length, joined = wide(0), True
    while True:
        kind, point, _, after = _read(text, position, characters)
        if kind == EMOJI and joined:
            joined = length == 0 and FLAG_LETTERS <= point < FLAG_LETTERS + 26
            length = encode(point, word, length)
        elif kind == MODIFIER:
            joined = point == JOINER
        else:
            return position, length
        position = after


@step
def _scan_word(text: Ints, position: int, characters: Ints, word: Ints) -> tuple[int, int, int, bool]:
    """Spell the word that starts here into `word`. Returns (its end, its bytes, its marks, whether stretched)."""
    handle, tag = text[position] == AT, text[position - 1] == HASH
    length = letters = repeats = previous = marks = wide(0)  # `letters` counts from the last full stop
    previous_kind, stretched = wide(OTHER), False
    while True:
        run, low, high, capitals = ascii_word(text, position)
        if run > 0:
            marks = _case_marks(capitals) if length == 0 else marks
            stretched |= has_triple(text, position, run)
            store_key(word, length, low, high)
            position, length, letters, repeats = position + run, length + run, letters + run, 1
            previous = text[position - 1] | 0x20
            previous_kind = DIGIT if previous < COLON else LETTER
            if run == WIDTH:
                continue
        if AFTER_WORD[text[position]] == ENDS:
            break
        kind, point, lower, after = _read(text, position, characters)
        if kind == MODIFIER:
            position = after
            continue
        if length == 0:
            marks, lower = CAPITAL if point != lower else 0, QUOTE if kind == APOSTROPHE else lower
        elif kind > ACCENT:
            next_kind, _, next_lower, beyond = _read(text, after, characters)
            if next_kind > DIGIT:
                break
            if point == UNDERSCORE:
                joins = handle or tag
            elif handle:
                joins = point == DOT or point == HYPHEN or point == AT
            elif previous_kind == DIGIT and next_kind == DIGIT:
                joins = COMMA <= lower <= SLASH or lower == COLON
            else:
                lone = next_kind == LETTER and look_up(characters, decode(text, beyond)[0])[0] > ACCENT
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
        if kind == IDEOGRAPH:
            break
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


@rare_step
def _unstretch(table: Table, word: Ints, length: int, short: Ints) -> int:
    """Make "goooal" "goal", but "goood" the listed word "good". The list decides, so that other posts cannot."""
    doubles = wide((1 << MOST_RUNS) - 1)
    while True:
        size, runs = _shorten(word, length, doubles, short)
        doubles &= (1 << min(runs, MOST_RUNS)) - 1
        known = table.slots[find_slot(table, short, size)[0]]
        if doubles == 0 or (known and table.traits[known - 1] & DOUBLED):
            copy_bytes(word, 0, short, 0, size)
            return size
        doubles -= 1


@step
def _next_blank(text: Ints, position: int) -> int:
    """Or closing parenthesis, which ends a link in Markdown."""
    while text[unsigned(position)] > SPACE and text[unsigned(position)] != CLOSE_PARENTHESIS:
        position += max(ascii_word(text, position)[0], 1)
    return position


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
    originals: Ints,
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
    count, text[0] = firsts[done], SPACE
    for post in range(done, len(rows)):
        start = offsets[rows[post]]
        end = offsets[rows[post] + 1] - start
        if count + end > len(ids) or not has_room(table, end):
            return post
        original = originals[post]
        if original != post:
            for token in range(firsts[original], firsts[original + 1]):
                old, new = unsigned(token), unsigned(count)
                ids[new], marks[new], positions[new] = ids[old], marks[old], positions[old]
                count += 1
            firsts[post + 1], post_marks[post] = count, post_marks[original]
            continue
        # A padded copy lets every look ahead go without a bounds check.
        copy_bytes(text, LEAD_IN, data, start, end)
        end += LEAD_IN
        for position in range(end, end + PADDING, WIDTH):
            store_key(text, position, 0, 0)
        after = wide(LEAD_IN)  # where the last token ended
        if key_at(text, LEAD_IN, 4)[0] == REPOST:
            after = _next_blank(text, after + 4)

        first, pending, seen = count, OPENS, 0
        block, starts, letters, capitals = after - STRIDE, 0, 0, 0
        while True:
            if starts == 0:
                block = max(block + STRIDE, after)
                if block >= end:
                    break
                letters, capitals, signs = block_masks(text, block)
                starts = (letters & ~(letters << 1) | signs) & (1 << STRIDE) - 1
                continue
            offset = lowest_bit(starts)
            starts &= starts - 1
            position, length = block + offset, lowest_bit(~(letters >> offset & WORD_BITS))
            after = position + length
            found, mark = wide(ABSENT), _case_marks(capitals >> offset)
            if (unsigned(length - 1) < unsigned(WIDTH - 1)) & (
                text[unsigned(after + 1)] <= AFTER_WORD[text[unsigned(after)]]
            ):
                low = (eight_bytes(text, position) | LOWER_CASE) & KEY_MASKS[unsigned(length + 8)]
                high = (eight_bytes(text, position + 8) | LOWER_CASE) & KEY_MASKS[unsigned(length)]
                found = find_short(slots, keys, low, high)

            if found == ABSENT:
                kind, point = wide(LETTER), wide(0)
                if length == 0:
                    kind, point, _, after = _read(text, position, characters)
                if kind == TERMINAL:
                    if count > first:
                        trails = point == ELLIPSIS or (point == DOT and text[after] == DOT)
                        marks[count - 1] |= (point == QUESTION) * ASKS | trails * TRAILS
                        if point != DOT or _ends_sentence(
                            text, position, positions[count - 1] + LEAD_IN, marks[count - 1]
                        ):
                            pending |= OPENS | (LINE if point < SPACE or point == BAR else 0)
                    while point < 0x80 and text[after] == point:
                        after += 1
                    found = NO_TOKEN
                elif _is_link(text, position) if length else point == CLOSE_BRACKET and text[after] == OPEN_PARENTHESIS:
                    after, found, mark = _next_blank(text, after), LINK_ID, 0
                elif kind > EMOJI or kind == ACCENT:
                    attached = text[position - 1] > COLON and text[position - 1] != AT
                    possessive = kind == APOSTROPHE and attached and ascii_word(text, after)[1] == LETTER_S
                    mention = point == AT and not attached and text[after] > SLASH and text[after] != AT
                    found = ABSENT if possessive or mention else NO_TOKEN
                if found == ABSENT:
                    stretched = False
                    if kind == EMOJI:
                        after, length = _scan_emoji(text, position, characters, word)
                    else:
                        after, length, mark, stretched = _scan_word(text, position, characters, word)
                    if stretched:
                        length = _unstretch(table, word, length, short)
                    found, mark = intern(table, word, length), mark | stretched * SHOUTED
                starts = starts & -1 << (after - block) if after - block < STRIDE else 0
                if found == NO_TOKEN:
                    continue

            mark |= pending | traits[unsigned(found)]
            mark |= ((text[unsigned(position - 1)] == HASH) & (mark & (NUMBER | NOT_PROSE) == 0)) * HASHTAG
            seen |= mark
            ids[unsigned(count)] = found
            marks[unsigned(count)] = mark
            positions[unsigned(count)] = position - LEAD_IN
            count += 1
            pending = 0
        firsts[post + 1] = count
        post_marks[post] = seen
    return len(rows)

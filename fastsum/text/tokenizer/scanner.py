"""The tokenizer's kernel: UTF-8 bytes in, word ids with marks and positions out.

Vector compares find where tokens may start, 64 bytes at a time. A plain ASCII word that is already known then takes
one more compare and one probe of the table, and so does a lower-case word in most other alphabets.
All else goes through `words`, `accounts` and `unspaced`.
"""

import numpy as np

from fastsum.kernels.arrays import Bytes, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.vector import (
    BLOCK,
    LANES,
    WIDTH,
    ascii_word,
    block_masks,
    copy_bytes,
    copy_lanes,
    eight_bytes,
    key_at,
    lowest_bit,
    prefetch,
    run_length,
    store_key,
)
from fastsum.text.tokenizer.accounts import LOWER_CASE, account_name_at, retweet_opening, scan_account
from fastsum.text.tokenizer.characters import (
    ACCENT,
    APOSTROPHE,
    EMOJI,
    JAMO,
    LEADING_VOWEL,
    LETTER,
    QUOTATION,
    SYLLABLE,
    TERMINAL,
)
from fastsum.text.tokenizer.marks import (
    ABBREVIATION,
    ASKS,
    FOREIGN,
    HASHTAG,
    LINE,
    NOT_PROSE,
    NUMBER,
    OPENS,
    SHOUTED,
    TRAILS,
)
from fastsum.text.tokenizer.quotations import (
    CLOSED,
    KINDS,
    QUOTED_LINE,
    REPOSTED,
    STRUCK,
    close_passage,
    passage_ended_by,
)
from fastsum.text.tokenizer.unspaced import scan_unspaced
from fastsum.text.tokenizer.vocabulary import ABSENT, LINK_ID, WordTable, find_short, find_slot, has_room, intern
from fastsum.text.tokenizer.words import (
    AFTER_WORD,
    AT,
    BAR,
    CLOSE_BRACKET,
    COLON,
    DOT,
    ELLIPSIS,
    HASH,
    LETTER_A,
    LETTER_S,
    LETTER_Z,
    OPEN_PARENTHESIS,
    QUESTION,
    REPOST,
    SPACE,
    case_marks,
    emoji_code_length,
    is_link,
    next_blank,
    read_character,
    scan_emoji,
    scan_word,
    unstretch,
    without_echo,
)

PADDING = 2 * BLOCK + WIDTH
LEAD_IN = 1  # a blank before the text, so that every token has a byte before it
STRIDE = BLOCK - WIDTH  # blocks overlap, so that a short word that starts in one ends in it
WORD_BITS = (1 << WIDTH) - 1
KEY_MASKS = np.array([(1 << 8 * min(max(n - 8, 0), 8)) - 1 for n in range(24)], np.uint64).view(np.int64)  # n - 8 bytes
SHORTEST_CLAUSE = 8  # pairs of Thai letters: a space after fewer sets off a name or a number, not a sentence
ALPHABETS = 0xC380, 0xE0B8  # the first two bytes of the letters from accented Latin up to, but without, Thai
POSTS_AHEAD = 4  # whose text is on its way to the cache


@step
def _has_ended(text: Bytes, position: int) -> bool:
    """Whether the byte here is sure to end the word before it."""
    return text[unsigned(position + 1)] <= AFTER_WORD[text[unsigned(position)]]


@step
def _ends_sentence(text: Bytes, position: int, last_start: int, last_mark: int) -> bool:
    """Whether the full stop here does, rather than close an abbreviation or an initial."""
    sure = (text[unsigned(position + 1)] == DOT) | (text[unsigned(position - 1)] <= COLON)
    initial = (position == last_start + 1) | ((position - 2 > last_start) & (text[unsigned(position - 2)] == DOT))
    return sure | ((last_mark & ABBREVIATION == 0) & (not initial))


@kernel
def scan(
    addresses: Int64s,
    lengths: Int64s,
    originals: Int64s,
    done: int,
    characters: Int32s,
    table: WordTable,
    text: Bytes,
    word: Bytes,
    short: Bytes,
    opened: Int64s,
    ids: Int32s,
    marks: Int32s,
    positions: Int32s,
    firsts: Int64s,
    post_marks: Int32s,
) -> int:
    """Tokenize the posts from `done` on until the output or the table is full, and return the number then done.

    `text`, `word`, `short` and `opened` are room to work in.
    """
    slots, keys, traits = table.slots, table.keys, table.traits
    count, text[0] = firsts[done], SPACE
    for post in range(done, len(lengths)):
        end, later = lengths[unsigned(post)], addresses[unsigned(min(post + POSTS_AHEAD, len(lengths) - 1))]
        prefetch(later, 0)
        prefetch(later, BLOCK)
        if count + end + LANES > len(ids) or not has_room(table, end):
            return post
        original = originals[post]
        if original != post:  # the same text as an earlier post
            shift = count - firsts[original]
            for token in range(firsts[original], firsts[original + 1], LANES):
                copy_lanes(ids, token + shift, ids, token)
                copy_lanes(marks, token + shift, marks, token)
                copy_lanes(positions, token + shift, positions, token)
            count = firsts[original + 1] + shift
            firsts[post + 1], post_marks[post] = count, post_marks[original]
            continue
        # A padded copy lets every look ahead go without a bounds check.
        copy_bytes(text, LEAD_IN, addresses[post], 0, end)
        end += LEAD_IN
        for position in range(end, end + PADDING, WIDTH):
            store_key(text, position, 0, 0)
        after = wide(LEAD_IN)  # where the last token ended
        if key_at(text, LEAD_IN, 4)[0] == REPOST:
            after = next_blank(text, after + 4)

        first, pending, seen = count, wide(OPENS), wide(0)  # marks for the next token, and all the post's so far
        unspaced_end = clause = wide(0)  # where the last token of such a script ended, and how many touch it
        quoting = False  # whether a passage may be open
        # A bit for each byte of the block: where a token may start, ASCII letters and digits, and capitals.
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
            found, mark = wide(ABSENT), case_marks(capitals >> offset)
            if (unsigned(length - 1) < unsigned(WIDTH - 1)) & _has_ended(text, after):
                low = (eight_bytes(text, position) | LOWER_CASE) & KEY_MASKS[unsigned(length + 8)]
                high = (eight_bytes(text, position + 8) | LOWER_CASE) & KEY_MASKS[unsigned(length)]
                found = find_short(slots, keys, low, high)
            elif ALPHABETS[0] <= wide(text[unsigned(after)]) << 8 | text[unsigned(after + 1)] < ALPHABETS[1]:
                # The table holds only finished spellings, so a word that is found as it stands needs no rule.
                run = run_length(text, position)
                if _has_ended(text, position + run):
                    known = wide(slots[unsigned(find_slot(table, text[position:], run)[0])])
                    if known:
                        found, mark, after = known, 0, position + run
                        starts = starts & -1 << (after - block) if after - block < STRIDE else 0

            if found == ABSENT:  # a new word, a sign, or a word that needs a rule
                kind, point, form, name = wide(LETTER), wide(0), wide(0), wide(0)
                if length == 0:
                    kind, point, form, after = read_character(text, position, characters)
                before, size = wide(text[unsigned(position - 1)]), wide(0)  # `size` bytes of `word` spell the token
                if kind == LETTER and point < 0x180:
                    name = account_name_at(text, position)
                elif point == AT and not LETTER_A <= before | 0x20 <= LETTER_Z:
                    name = after

                if name:
                    after, size = scan_account(text, name, characters, word)
                    size, mark = size if size > 1 else 0, 0
                    if size and before == OPEN_PARENTHESIS:
                        opening = retweet_opening(text[LEAD_IN:], positions, first, count)
                        if opening < count:  # the display name's tokens are taken back
                            count, position = opening, positions[opening] + LEAD_IN
                            pending = marks[opening] & (OPENS | LINE)
                    elif position > 3 and key_at(text, position - 3, 4)[0] == REPOST and opened[REPOSTED] == CLOSED:
                        opened[REPOSTED], quoting = count, True
                elif is_link(text, position) if length else point == CLOSE_BRACKET and text[after] == OPEN_PARENTHESIS:
                    after, found, mark = next_blank(text, after), LINK_ID, 0
                elif ACCENT < kind <= JAMO and before != HASH:
                    joined = position == unspaced_end
                    if SYLLABLE <= kind <= LEADING_VOWEL:
                        if position == unspaced_end + 1 and before == SPACE and clause >= SHORTEST_CLAUSE:
                            pending |= OPENS
                        clause = clause + 1 if joined else 1
                    after, size, mark = scan_unspaced(text, position, characters, word, joined)
                    unspaced_end = after
                elif (kind <= JAMO and kind != ACCENT) or (
                    kind == APOSTROPHE and before > COLON and ascii_word(text, after)[1] == LETTER_S  # "'s"
                ):
                    after, size, mark, stretched = scan_word(text, position, characters, word)
                    if stretched:
                        size, mark = unstretch(table, word, size, short), mark | SHOUTED
                    size = without_echo(word, size)
                elif kind == EMOJI:
                    after, size = scan_emoji(text, position, characters, word)
                elif point == COLON:
                    size = emoji_code_length(text, position)
                    copy_bytes(word, 0, text, position, size)
                    after = max(after, position + size)
                elif kind == TERMINAL:
                    if count > first:
                        trails = point == ELLIPSIS or (point == DOT and text[after] == DOT)
                        marks[count - 1] |= (form == QUESTION) * ASKS | trails * TRAILS
                        seen |= marks[count - 1]
                        if point != DOT or _ends_sentence(
                            text, position, positions[count - 1] + LEAD_IN, marks[count - 1]
                        ):
                            pending |= OPENS | (LINE if point < SPACE or point == BAR else 0)
                    if quoting and point < SPACE:
                        seen |= close_passage(opened, wide(QUOTED_LINE), marks, count)
                    while point < 0x80 and text[after] == point:
                        after += 1
                elif kind == QUOTATION:
                    ended, quoting = passage_ended_by(text, position, after, point, opened, count), True
                    if ended != CLOSED:
                        seen |= close_passage(opened, ended, marks, count)

                starts = starts & -1 << (after - block) if after - block < STRIDE else 0
                if size:
                    found = intern(table, word, size)
                elif found == ABSENT:
                    continue

            mark |= pending | traits[unsigned(found)]
            tag = (text[unsigned(position - 1)] == HASH) & (mark & (NUMBER | NOT_PROSE) == 0)
            mark = mark & ~FOREIGN | HASHTAG if tag else mark  # "#CHI" is no Italian
            seen |= mark
            ids[unsigned(count)] = found
            marks[unsigned(count)] = mark
            positions[unsigned(count)] = position - LEAD_IN
            count += 1
            pending = 0
        opened[STRUCK] = CLOSED  # with no second "~~", nothing is struck
        for kind in range(KINDS if quoting else 0):
            seen |= close_passage(opened, kind, marks, count)
        firsts[post + 1] = count
        post_marks[post] = seen
    return len(lengths)

"""The table that gives each distinct word an id. Whole spellings are compared, so two words never share one."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bytes, Int32s, Int64s
from fastsum.kernels.jit import brief_kernel, kernel, step, unsigned, wide
from fastsum.kernels.vector import WIDTH, copy_bytes, key_at, scramble
from fastsum.text.tokenizer.characters import decode
from fastsum.text.tokenizer.marks import FOREIGN, LINK, MENTION, NUMBER, SCORE, SYMBOL

LINK_ID = 0  # every link is this one word, which is in no slot
ABSENT = -1
SLOTS_PER_WORD = 2
BYTES_PER_WORD = 16
MOST_WORDS_EXPECTED = 60_000  # in a copy; more make its table grow
SPACE, HYPHEN, SLASH, ZERO, NINE, COLON, AT = b" -/09:@"


class WordTable(NamedTuple):
    slots: Int32s  # by hash: an id, or 0
    keys: Int64s  # two per word: its bytes if they fit, else its hash and a tag that no short word has
    traits: Int32s
    starts: Int64s  # of each word in `spellings`
    spellings: Bytes
    size: Int64s  # one element


@step
def key_of(word: Bytes, length: int) -> tuple[int, int]:
    if length < WIDTH:
        return key_at(word, 0, length)
    digest = length
    for position in range(0, length, WIDTH):
        low, high = key_at(word, position, min(WIDTH, length - position))
        digest = scramble(low ^ digest, high + position)
    return digest, -length


@step
def find_short(slots: Int32s, keys: Int64s, low: int, high: int) -> int:
    """The id of a word whose key holds all of it, or ABSENT."""
    mask = len(slots) - 1
    slot = scramble(low, high) & mask
    while True:
        word = wide(slots[unsigned(slot)])
        if not word:
            return ABSENT
        if (keys[unsigned(2 * word)] ^ low) | (keys[unsigned(2 * word + 1)] ^ high) == 0:
            return word
        slot = (slot + 1) & mask


@step
def find_slot(table: WordTable, word: Bytes, length: int) -> tuple[int, int, int]:
    """The slot that holds this word, or the free one where it belongs; and its key."""
    low, high = key_of(word, length)
    mask = len(table.slots) - 1
    slot = scramble(low, high) & mask
    while table.slots[unsigned(slot)]:
        known = table.slots[unsigned(slot)]
        if (table.keys[unsigned(2 * known)] ^ low) | (table.keys[unsigned(2 * known + 1)] ^ high) == 0:
            same = 0 if length >= WIDTH else length
            while same < length:
                size = min(WIDTH, length - same)
                if key_at(table.spellings, table.starts[known] + same, size) != key_at(word, same, size):
                    break
                same += size
            if same == length:
                break
        slot = (slot + 1) & mask
    return slot, low, high


@step
def _traits_of(word: Bytes, length: int) -> int:
    if word[0] == AT:
        return MENTION
    if ZERO <= word[0] <= NINE:
        joints = others = 0
        for position in range(length):
            joint = word[position] == HYPHEN or word[position] == SLASH or word[position] == COLON
            joints += joint
            others += not joint and not ZERO <= word[position] <= NINE
        return NUMBER | (SCORE if joints == 1 and others == 0 and length <= 7 else 0)
    first = decode(word, wide(0))[0]
    if first == COLON or 0x2300 <= first < 0x2C00 or 0x1F000 <= first < 0x20000:
        return SYMBOL
    # Until `fastsum.text.language.marking` has looked at its script.
    return FOREIGN if first >= 0x370 and not 0x1E00 <= first < 0x1F00 else 0


@step
def intern(table: WordTable, word: Bytes, length: int) -> int:
    """The id of `word[:length]`, added if it is new."""
    slot, low, high = find_slot(table, word, length)
    if not table.slots[slot]:
        new = table.size[0]
        table.slots[slot], table.keys[2 * new], table.keys[2 * new + 1] = new, low, high
        table.traits[new] = _traits_of(word, length)
        copy_bytes(table.spellings, table.starts[new], word, 0, length)
        table.starts[new + 1] = table.starts[new] + length
        table.size[0] += 1
    return wide(table.slots[slot])


@step
def has_room(table: WordTable, text_bytes: int) -> bool:
    """Whether a text of this length is sure to fit. Overlapping pairs spell each character twice."""
    size = table.size[0]
    return size + text_bytes < len(table.traits) and table.starts[size] + 3 * text_bytes + WIDTH < len(table.spellings)


@kernel
def _fill_slots(slots: Int32s, keys: Int64s, size: int) -> None:
    mask = len(slots) - 1
    for word in range(1, size):
        slot = scramble(keys[2 * word], keys[2 * word + 1]) & mask
        while slots[slot]:
            slot = (slot + 1) & mask
        slots[slot] = word


@kernel
def _hash_words(keys: Int64s, hashes: Int64s) -> None:
    for word in range(len(hashes)):
        hashes[word] = scramble(keys[2 * word], keys[2 * word + 1])


@brief_kernel
def _spell(starts: Int64s, spellings: Bytes, words: Int64s, text: Bytes) -> int:
    """Write as many words as fit, each followed by a space, and return the room that all need."""
    size = 0
    for word in words:
        length = starts[word + 1] - starts[word]
        if size + length < len(text):
            copy_bytes(text, size, spellings, starts[word], length)
            text[size + length] = SPACE
        size += length + 1
    return size


class Vocabulary:
    """Words by id. Not for sharing between threads: each slice of time takes a copy."""

    def __init__(self) -> None:
        self.table = WordTable(
            slots=np.zeros(1, np.int32),
            keys=np.zeros(2, np.int64),
            traits=np.array([LINK], np.int32),
            starts=np.zeros(2, np.int64),
            spellings=np.zeros(0, np.uint8),
            size=np.ones(1, np.int64),
        )
        self._spellings = self.table.spellings.data  # which is far quicker to slice

    def __len__(self) -> int:
        return int(self.table.size[0])

    def __getitem__(self, word: int) -> str:
        starts = self.table.starts
        return str(self._spellings[starts.item(word) : starts.item(word + 1)], "utf-8")

    def spell(self, words: Int32s | Int64s | list[int]) -> list[str]:
        ids, table = np.ascontiguousarray(words, np.int64), self.table
        text = np.empty(len(ids) * WIDTH, np.uint8)
        while (size := _spell(table.starts, table.spellings, ids, text)) > len(text):
            text = np.empty(size, np.uint8)
        return str(text.data[:size], "utf-8").split(" ")[:-1]

    def hashes(self) -> Int64s:
        """A number for each word that, unlike its id, does not depend on which posts came first."""
        hashes = np.empty(len(self), np.int64)
        _hash_words(self.table.keys, hashes)
        return hashes

    def copy(self, room: int) -> "Vocabulary":
        twin = Vocabulary()
        twin.table = self.table
        twin.grow(min(room, MOST_WORDS_EXPECTED))
        return twin

    def grow(self, room: int) -> None:
        """Move to new arrays with space for at least `room` more words."""
        old, size = self.table, len(self)
        used = int(old.starts[size])
        words = 1 << (size + room).bit_length()
        self.table = new = WordTable(
            slots=np.zeros(words * SLOTS_PER_WORD, np.int32),
            keys=np.empty(2 * words, np.int64),
            traits=np.empty(words, np.int32),
            starts=np.empty(words + 1, np.int64),
            spellings=np.empty(2 * used + words * BYTES_PER_WORD, np.uint8),
            size=old.size.copy(),
        )
        new.keys[: 2 * size] = old.keys[: 2 * size]
        new.traits[:size] = old.traits[:size]
        new.starts[: size + 1] = old.starts[: size + 1]
        new.spellings[:used] = old.spellings[:used]
        self._spellings = new.spellings.data
        _fill_slots(new.slots, new.keys, size)

"""Tokens in Japanese, Chinese, Thai and its like, which put no spaces between words, and in Korean."""

import numpy as np

from fastsum.kernels.arrays import Bytes, Int32s
from fastsum.kernels.jit import step, unsigned, wide
from fastsum.text.tokenizer.characters import (
    ACCENT,
    HANGUL,
    HIRAGANA,
    IDEOGRAPH,
    KATAKANA,
    LEADING_VOWEL,
    LONG_VOWEL,
    SYLLABLE,
    decode,
    encode,
    peek,
)
from fastsum.text.tokenizer.marks import FRAGMENT, SHOUTED, STOP

CHARACTER = 3  # bytes, in all these scripts
FIRST_HIRAGANA, FIRST_HANGUL = 0x3040, 0xAC00
LONG_MARK, SMALL_TSU = map(ord, "ーッ")

JAPANESE_PARTICLES = "はがをにのもとでへやだかねよ"
_IS_PARTICLE = np.array([chr(FIRST_HIRAGANA + offset) in JAPANESE_PARTICLES for offset in range(0x60)])

# Korean joins particles to a noun, and many take one form after a vowel and another after a consonant.
FINALS = 28  # syllables come in groups of this many, of which the first ends in a vowel
AFTER_VOWEL, AFTER_CONSONANT = 1, 2
KOREAN_PARTICLES = {
    AFTER_VOWEL | AFTER_CONSONANT: "에서 에게 한테 까지 부터 보다 처럼 으로 이다 이네 이랑 의 에 도 들",
    AFTER_VOWEL: "가 는 를 와 랑 로",
    AFTER_CONSONANT: "이 은 을 과",
}
# For a word's last syllable: after what it is a particle, or the syllable before it in a particle of two.
_ENDINGS = np.array(
    [
        (ord(particle[-1]), ord(particle[0]) if particle[1:] else 0, after)
        for after, particles in KOREAN_PARTICLES.items()
        for particle in particles.split()
    ],
    np.int32,
)
_MAY_END = np.zeros(0x100, np.bool_)  # by a syllable's low byte, to spare most words the search
_MAY_END[_ENDINGS[:, 0] & 0xFF] = True


@step
def _without_particles(word: Bytes, length: int) -> int:
    """Take them off until none is left, so that a noun that only ends like one is always cut at the same place."""
    while length > CHARACTER:
        last = decode(word, length - CHARACTER)[0]
        before, stem = decode(word, length - 2 * CHARACTER)[0], length
        for row in range(len(_ENDINGS) if _MAY_END[last & 0xFF] else 0):
            if _ENDINGS[row, 0] == last and stem == length:
                first, after = _ENDINGS[row, 1], _ENDINGS[row, 2]
                follows = AFTER_CONSONANT if (before - FIRST_HANGUL) % FINALS else AFTER_VOWEL
                # Where the sound before it proves nothing, it more likely ends a word of two syllables.
                if first == before and length > 2 * CHARACTER:
                    stem = length - 2 * CHARACTER
                elif first == 0 and after & follows and (after == follows or length > 2 * CHARACTER):
                    stem = length - CHARACTER
        if stem == length:
            break
        length = stem
    return length


@step
def _scan_run(text: Bytes, position: int, characters: Int32s, word: Bytes, script: int) -> tuple[int, int, int]:
    """A run of katakana, hangul or jamo, with a repeated character at most double, and a long vowel mark single."""
    length = kept = previous = repeats = marks = wide(0)
    while True:
        kind, form, after = peek(text, position, characters)
        if kind != script and not (script == KATAKANA and (kind == LONG_VOWEL or kind == ACCENT)):
            break
        repeats = repeats + 1 if form == previous else 0
        if repeats + (form == LONG_MARK) < 2:
            length = encode(form, word, length)
        else:
            marks = SHOUTED
        if kept == 0 or (form != LONG_MARK and form != SMALL_TSU):  # at a word's end these come and go
            kept = length
        position, previous = after, form
    return position, _without_particles(word, kept) if script == HANGUL else kept, marks


@step
def _scan_syllable(text: Bytes, position: int, characters: Int32s, word: Bytes, length: int) -> tuple[int, int, int]:
    """Add a letter with its vowels and tone to `word`. Returns (its end, the word's bytes, the next one's kind)."""
    kind, form, after = peek(text, position, characters)
    while True:
        length, position, leading, previous = encode(form, word, length), after, kind == LEADING_VOWEL, form
        kind, form, after = peek(text, position, characters)
        while kind == ACCENT and form == previous:
            position = after
            kind, form, after = peek(text, position, characters)
        if kind != ACCENT and not (leading and kind == SYLLABLE):
            return position, length, kind


@step
def _pairs_with_ideograph(kind: int, form: int) -> bool:
    """Another does, and so does the ending of a Japanese verb or adjective."""
    return kind == IDEOGRAPH or (kind == HIRAGANA and not _IS_PARTICLE[unsigned(form - FIRST_HIRAGANA)])


@step
def scan_unspaced(text: Bytes, position: int, characters: Int32s, word: Bytes, joined: bool) -> tuple[int, int, int]:
    """Spell the token that starts here into `word`. Returns (where the next may start, its bytes, its marks).

    Pairs overlap, so the next may start at this one's second character. `joined`: it touches the token before.
    """
    kind, form, after = peek(text, position, characters)
    if kind >= KATAKANA:
        return _scan_run(text, position, characters, word, kind)
    if kind >= SYLLABLE:
        end = second = length = wide(0)
        for _ in range(2):
            second = position
            end, length, kind = _scan_syllable(text, position, characters, word, length)
            if kind != SYLLABLE and kind != LEADING_VOWEL:
                return end, length, FRAGMENT
            position = end
        return second, length, FRAGMENT

    length = encode(form, word, wide(0))
    next_kind, next_form, end = peek(text, after, characters)
    if kind == IDEOGRAPH:
        if not _pairs_with_ideograph(next_kind, next_form):
            return after, length, FRAGMENT
        third_kind, third_form, _ = peek(text, end, characters)
        overlaps = next_kind == IDEOGRAPH and _pairs_with_ideograph(third_kind, third_form)
        return after if overlaps else end, encode(next_form, word, length), FRAGMENT

    # Hiragana mostly spell particles and endings, so only a pair that opens a phrase counts as content.
    marks = FRAGMENT | (STOP if joined else 0)
    if next_kind != HIRAGANA:
        return after, length, marks | STOP
    while True:
        kind, form, after = peek(text, end, characters)
        if form != next_form:
            return end, encode(next_form, word, length), marks
        end, marks = after, marks | SHOUTED

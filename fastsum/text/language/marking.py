"""Finds each post's language from its stop words and scripts, and marks its tokens to match.

A set of languages is an integer with a bit for each. A language's bit is its number, or SPARE for a main language
whose number is too high. The bit after SPARE stands for any other such language that a platform's label names.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Bytes, Int32s, Int64s
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.kernels.strings import Strings
from fastsum.kernels.vector import lowest_bit
from fastsum.languages import NUMBERS, UNKNOWN, Language
from fastsum.text.language.scripts import LAST_LETTER, SCRIPTS, script_table
from fastsum.text.tokenizer.characters import decode
from fastsum.text.tokenizer.marks import FOREIGN, HASHTAG, NATIVE, NOT_PROSE, NUMBER, STOP
from fastsum.text.tokenizer.tokens import Tokens, tokenize, word_ids
from fastsum.text.tokenizer.vocabulary import Vocabulary

SPARE = 61
USUAL_IN, STOP_IN = range(2)  # the two sets that each word has
NO_LANGUAGE = HASHTAG | NOT_PROSE | NUMBER  # such tokens are the same in all
SHOUT_WORDS = 4  # a post with fewer is a shout, of which a platform's label says little
FIRST_WIDE_LETTER = 0x3000


def language_set(codes: Iterable[str]) -> int:
    return sum(1 << min(NUMBERS[code], SPARE) for code in codes)


_SCRIPT_SETS = np.array(
    [(language_set(script.languages.split()), language_set(script.stop_word_in.split())) for script in SCRIPTS]
)


@step
def _script_of(spellings: Bytes, position: int, end: int, scripts: Bytes) -> int:
    first, position = decode(spellings, position)
    if position == end and first < FIRST_WIDE_LETTER:  # a lone letter is as likely part of a face, as in "(´ω`)"
        return 0
    script = wide(scripts[unsigned(min(first, LAST_LETTER))])
    while position < end:
        point, position = decode(spellings, position)
        script = max(script, wide(scripts[unsigned(min(point, LAST_LETTER))]))
    return script


@kernel
def _sort_by_script(
    spellings: Bytes, starts: Int64s, traits: Int32s, scripts: Bytes, script_sets: Int64s, main: int, sets: Int64s
) -> None:
    """Fill in the sets and traits of the words that are in another script than Latin, and on no list."""
    for word in range(len(sets)):
        if traits[word] & FOREIGN and not sets[word, USUAL_IN]:
            script = _script_of(spellings, starts[word], starts[word + 1], scripts)
            usual, stop = script_sets[script, USUAL_IN], script_sets[script, STOP_IN]
            sets[word, USUAL_IN], sets[word, STOP_IN] = usual, stop
            leaning = NATIVE if usual >> main & 1 else FOREIGN if usual else 0
            traits[word] = traits[word] & ~FOREIGN | leaning | (stop >> main & 1) * STOP


@kernel
def _vote(tokens: Tokens, traits: Int32s, sets: Int64s, labels: Bytes, main: int, votes: Int64s, bits: Bytes) -> None:
    """Give each post the language that most of its words are usual in. The main language wins a tie."""
    ids, marks = tokens.ids, tokens.marks
    for post in range(len(bits)):
        first, end, seen, label = tokens.firsts[post], tokens.firsts[post + 1], tokens.post_marks[post], labels[post]
        lead = wide(0)  # of the main language over any other, at the least
        if seen & FOREIGN:
            seen = 0
            for token in range(first, end):
                word, mark = unsigned(ids[unsigned(token)]), marks[unsigned(token)]
                # The tokenizer took a new word in another script for FOREIGN, and it has been sorted since.
                marks[unsigned(token)] = mark = mark & ~FOREIGN | traits[word] if mark & FOREIGN else mark
                lead += (mark & NO_LANGUAGE == 0) * (wide(sets[word, USUAL_IN] == 1 << main) - (mark & FOREIGN != 0))
                seen |= mark
            tokens.post_marks[post] = seen
        if lead > 0 or (not seen & FOREIGN and (label == UNKNOWN or label == main)):
            bits[post] = main if seen & (NATIVE | STOP) else label
            continue

        running = words = wide(0)
        for token in range(first, end):
            if not marks[unsigned(token)] & NO_LANGUAGE:
                usual = sets[unsigned(ids[unsigned(token)]), USUAL_IN]
                running, words = running | usual, words + 1
                while usual:
                    votes[unsigned(lowest_bit(usual))] += 1
                    usual &= usual - 1
        if label != UNKNOWN and words >= SHOUT_WORDS:
            votes[label] += 1
            running |= 1 << wide(label)
        most = best = wide(0)
        while running:
            bit = lowest_bit(running)
            if votes[bit] + (bit == main) > most:
                most, best = votes[bit], bit
            votes[bit], running = 0, running & (running - 1)
        bits[post] = best
        if best != main and best != UNKNOWN:
            for token in range(first, end):
                stop = sets[unsigned(ids[unsigned(token)]), STOP_IN]
                if stop:
                    marks[unsigned(token)] = marks[unsigned(token)] & ~STOP | (stop >> best & 1) * STOP


class Marked(NamedTuple):
    tokens: Tokens
    vocabulary: Vocabulary
    languages: Bytes  # each post's, by number; UNKNOWN where nothing shows it


class Marker:
    """Tokenizes the posts of a stream with one main language."""

    def __init__(self, known: Vocabulary, sets: Int64s, language: Language, look_alikes: str) -> None:
        """`sets` are those of the first `known` words. `look_alikes` are others' stop words that it uses too."""
        self._known = known = known.copy(len(language.usual_words))
        number = NUMBERS.get(language.code, UNKNOWN)
        self._main = main = min(number, SPARE)
        self._number_of_bit = np.array([*range(SPARE), number, UNKNOWN], np.uint8)
        self._bit_of_number = np.full(0x100, SPARE + 1 if main else UNKNOWN, np.uint8)
        self._bit_of_number[:SPARE], self._bit_of_number[number] = np.arange(SPARE), main

        usual_words = word_ids(" ".join([look_alikes, *language.usual_words]), known)
        stop_words = word_ids(" ".join(language.stop_words), known)
        self._sets = sets = _extended(sets, len(known))
        self._script_sets = _SCRIPT_SETS.copy()
        if language.usual_words:
            letters = np.minimum(np.array([ord(letter) for letter in "".join(language.usual_words)]), LAST_LETTER)
            scripts = script_table()[letters]
            self._script_sets[scripts[scripts > 0], USUAL_IN] |= 1 << main
        sets[usual_words[sets[usual_words, USUAL_IN] != 0], USUAL_IN] |= 1 << main
        sets[stop_words] |= 1 << main

        usual, stop = sets.T
        listed, traits = usual != 0, known.table.traits[: len(known)]
        traits[listed] &= ~FOREIGN
        traits[listed & (usual >> main & 1 == 0)] |= FOREIGN
        traits[stop >> main & 1 != 0] |= STOP
        traits[stop == 1 << main] |= NATIVE

    def tokenize(self, texts: Strings, hashes: Int64s | None = None, labels: Bytes | None = None) -> Marked:
        """`labels` are the numbers of the languages that the platform gave."""
        vocabulary, count = self._known.copy(len(texts.lengths)), len(texts.lengths)
        tokens = tokenize(texts, vocabulary, hashes)
        table = vocabulary.table
        sets, bits = _extended(self._sets, len(vocabulary)), np.empty(count, np.uint8)
        _sort_by_script(
            table.spellings, table.starts, table.traits, script_table(), self._script_sets, self._main, sets
        )
        label_bits = np.zeros(count, np.uint8) if labels is None else self._bit_of_number[labels]
        _vote(tokens, table.traits, sets, label_bits, self._main, np.zeros(SPARE + 2, np.int64), bits)
        languages = self._number_of_bit[bits]
        if labels is not None:
            np.copyto(languages, labels, where=bits > SPARE)
        return Marked(tokens, vocabulary, languages)


def _extended(sets: Int64s, words: int) -> Int64s:
    longer = np.zeros((words, 2), np.int64)
    longer[: len(sets)] = sets
    return longer

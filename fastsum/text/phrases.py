"""Finds whole words and phrases in tokenized posts, with an Aho-Corasick automaton over word ids."""

from collections.abc import Sequence
from itertools import chain, pairwise

import ahocorasick
import numpy as np

from fastsum.errors import InputError
from fastsum.kernels.arrays import Bools, Bytes, Int32s, is_true, strings
from fastsum.kernels.jit import kernel, unsigned
from fastsum.kernels.strings import Strings, locate
from fastsum.text.tokenizer.characters import is_unspaced
from fastsum.text.tokenizer.marks import LINK, PHRASE
from fastsum.text.tokenizer.tokens import Tokens, tokenize
from fastsum.text.tokenizer.vocabulary import Vocabulary

# The automaton reads a string with one character per token. Ids are shifted past the surrogates, which are no text.
FIRST_CHARACTER = 0xE000
MOST_WORDS = 1_000_000
BREAK = 1  # between two runs of tokens
NO_MATCH = -1
LEADS, FOLLOWS = 1, 2  # a word's roles: in some phrase, another word comes after it, or before it


@kernel
def _sift(tokens: Tokens, alone: Int32s, roles: Bytes, matches: Int32s, characters: Int32s, posts: Int32s) -> int:
    """Record matches of single words, and copy out the runs of tokens that could be part of a longer phrase."""
    written = 0
    for post in range(len(matches)):
        if not tokens.post_marks[post] & PHRASE:
            continue
        running = False
        end = tokens.firsts[post + 1]
        for token in range(tokens.firsts[post], end):
            word = unsigned(min(tokens.ids[unsigned(token)], len(roles) - 1))
            matches[post] = max(matches[post], alone[word])
            if running or roles[word] & LEADS:
                following = min(tokens.ids[token + 1], len(roles) - 1) if token + 1 < end else len(roles) - 1
                continues = roles[word] & LEADS != 0 and roles[following] & FOLLOWS != 0
                if running or continues:
                    characters[written], posts[written] = FIRST_CHARACTER + word, post
                    written += 1
                    if not continues:
                        characters[written] = BREAK
                        written += 1
                running = continues
    return written


class Phrases:
    """Phrases to match in any letter case, with or without "#", in posts tokenized with a copy of `vocabulary`.

    In a script without spaces no token is sure to be a word, so there a phrase matches wherever its characters stand.
    """

    def __init__(self, phrases: Sequence[str], vocabulary: Vocabulary, common: Bools) -> None:
        """`common` says which of the first words of the vocabulary most posts are likely to hold."""
        tokens = tokenize(locate([strings(list(phrases))]), vocabulary)
        if len(vocabulary) > MOST_WORDS:
            raise InputError(f"the phrases hold more than {MOST_WORDS:,} different words: use fewer")
        self.words = tokens.ids
        self._alone = np.full(len(vocabulary) + 1, NO_MATCH, np.int32)  # the last entry stands for all later words
        self._roles = np.zeros(len(vocabulary) + 1, np.uint8)
        self._automaton = ahocorasick.Automaton()
        self._substrings: dict[int, str] = {}  # by the phrase's number

        def rarity(word: int) -> int:
            return 0 if word < len(common) and common[word] else len(vocabulary[word])

        for number, (first, end) in enumerate(pairwise(tokens.firsts.tolist())):
            words = tokens.ids[first:end]
            if not len(words) or tokens.post_marks[number] & LINK:
                raise InputError(f"cannot match {phrases[number]!r}: give words, hashtags or @names, and no links")
            if any(map(is_unspaced, phrases[number])):
                self._substrings[number] = phrases[number].strip().lstrip("#")
                continue
            vocabulary.table.traits[max(words.tolist(), key=rarity)] |= PHRASE
            if len(words) == 1:
                self._alone[words] = number
                continue
            self._roles[words[:-1]] |= LEADS
            self._roles[words[1:]] |= FOLLOWS
            self._automaton.add_word("".join(map(chr, words + FIRST_CHARACTER)), number)
        self._automaton.make_automaton()

    def last_in(self, tokens: Tokens, texts: Strings) -> Int32s:
        """For each post, the highest number of a phrase that it holds, or NO_MATCH."""
        matches = np.full(len(tokens.post_marks), NO_MATCH, np.int32)
        characters, posts = np.empty((2, 3 * len(tokens.ids) // 2 + 1), np.int32)
        written = _sift(tokens, self._alone, self._roles, matches, characters, posts)
        if written:
            found = self._automaton.iter(characters[:written].tobytes().decode("utf-32-le"))
            ends, numbers = np.fromiter(chain.from_iterable(found), np.int32).reshape(-1, 2).T
            np.maximum.at(matches, posts[ends], numbers)
        if self._substrings:
            import pyarrow.compute as pc

            column = texts.copied()
            for number, phrase in self._substrings.items():
                holds = pc.match_substring(column, phrase, ignore_case=phrase.lower() != phrase.upper())
                np.maximum(matches, number, out=matches, where=is_true(holds))
        return matches

    def any_in(self, tokens: Tokens, texts: Strings) -> Bools:
        return self.last_in(tokens, texts) != NO_MATCH

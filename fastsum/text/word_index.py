"""Which posts may hold a word, without tokenizing them again: a small Bloom filter for each post.

A word picks one of a post's few 64-bit blocks and sets some bits in it, so that a search reads one number a post.
"""

from collections.abc import Sequence

import numpy as np

from fastsum.kernels.arrays import Bools, Int32s, Int64s, strings
from fastsum.kernels.jit import kernel, unsigned
from fastsum.kernels.strings import Strings, locate
from fastsum.text.lexicon import Lexicon
from fastsum.text.tokenizer.characters import is_unspaced

BLOCKS = 4  # with three bits a word, about one post in a hundred passes for a word that it lacks


def _words_of(texts: Strings, lexicon: Lexicon) -> tuple[Int32s, Int64s, Int64s, Int64s]:
    """The tokens' words, and each text's first token; each word's block, and its bits."""
    tokens, vocabulary = lexicon.tokenize(texts)
    hashes = vocabulary.hashes()
    bits = 1 << (hashes >> 8 & 63) | 1 << (hashes >> 16 & 63) | 1 << (hashes >> 24 & 63)
    return tokens.ids, tokens.firsts, hashes % BLOCKS, bits


@kernel
def _set_bits(ids: Int32s, firsts: Int64s, blocks: Int64s, bits: Int64s, index: Int64s) -> None:
    for post in range(len(firsts) - 1):
        for token in range(firsts[post], firsts[post + 1]):
            word = unsigned(ids[unsigned(token)])
            index[unsigned(blocks[word]), post] |= bits[word]


def index_of(texts: Strings, lexicon: Lexicon) -> Int64s:
    """A row for each block, and a column for each text."""
    index = np.zeros((BLOCKS, len(texts.lengths)), np.int64)
    _set_bits(*_words_of(texts, lexicon), index)
    return index


class Query:
    """Finds every post that holds one of some phrases, and a few that do not."""

    def __init__(self, phrases: Sequence[str], lexicon: Lexicon) -> None:
        self._wanted = index_of(locate([strings(phrases)]), lexicon).T
        # Without spaces, a phrase may match within a token, so any post can hold it.
        self._wanted[[any(map(is_unspaced, phrase)) for phrase in phrases]] = 0

    def candidates(self, index: Int64s) -> Bools:
        found = np.zeros(len(index[0]), bool)
        for phrase in self._wanted.tolist():
            found |= np.logical_and.reduce(
                [block & bits == bits for block, bits in zip(index, phrase, strict=True) if bits]
            )
        return found

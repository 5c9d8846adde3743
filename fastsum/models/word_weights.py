"""What was learned of ordinary words, looked up once for each word of a vocabulary."""

from collections.abc import Sequence

import numpy as np

from fastsum.kernels.arrays import Float32s, Int32s, Int64s, strings
from fastsum.kernels.jit import kernel
from fastsum.kernels.strings import locate
from fastsum.text.tokenizer.tokens import tokenize
from fastsum.text.tokenizer.vocabulary import Vocabulary, find_short

# The columns of a table. All are 0 for a word that is not listed, such as a name.
REPORT = 0  # above 0 in posts that report; below in jokes, wishes, questions and complaints
EVENT = 1  # from 0 to about 2: it names the kind of thing that a timeline lists
COMMON = 2  # how common it is in its language, from 0 to about 4
COLUMNS = 3


@kernel
def _match(slots: Int32s, keys: Int64s, wanted: Int64s, ids: Int32s) -> None:
    for word in range(1, len(ids)):
        ids[word] = max(find_short(slots, keys, wanted[2 * word], wanted[2 * word + 1]), 0)


class WordWeights:
    def __init__(self, words: Sequence[str], table: Float32s, vocabulary: Vocabulary) -> None:
        """`table` has a row for each word, and the last row of a word holds. The words are added to `vocabulary`."""
        tokens = tokenize(locate([strings(words)]), vocabulary)
        single = np.diff(tokens.firsts) == 1
        self._vocabulary = vocabulary
        self._table = np.zeros((len(vocabulary), table.shape[1]), np.float32)
        self._table[tokens.ids[tokens.firsts[:-1][single]]] = table[single]

    def of(self, vocabulary: Vocabulary) -> Float32s:
        """A row for each of its words."""
        ids, known = np.zeros(len(vocabulary), np.int32), self._vocabulary.table
        _match(known.slots, known.keys, vocabulary.table.keys, ids)
        return self._table.take(ids, axis=0)

"""Tokenized posts: flat arrays with offsets."""

from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Int32s, Int64s, strings
from fastsum.kernels.jit import kernel
from fastsum.kernels.strings import Strings, locate
from fastsum.kernels.vector import LANES
from fastsum.text.tokenizer.characters import character_table
from fastsum.text.tokenizer.quotations import CLOSED, KINDS
from fastsum.text.tokenizer.scanner import PADDING, scan
from fastsum.text.tokenizer.vocabulary import Vocabulary

BYTES_PER_TOKEN = 5  # a first guess at the room needed
RECENT_TEXTS = 1 << 15


class Tokens(NamedTuple):
    ids: Int32s  # each token's word
    marks: Int32s  # each token's bits from `fastsum.text.tokenizer.marks`
    positions: Int32s  # each token's first byte, within its post
    firsts: Int64s  # post p has the tokens from firsts[p] to firsts[p + 1]
    post_marks: Int32s  # each post's marks, or-ed together


@kernel
def _find_originals(hashes: Int64s, lengths: Int64s, recent: Int32s, originals: Int64s) -> None:
    for post in range(len(hashes)):
        slot = hashes[post] & (len(recent) - 1)
        earlier, recent[slot] = recent[slot], post
        originals[post] = earlier if (hashes[earlier] == hashes[post]) & (lengths[earlier] == lengths[post]) else post


def tokenize(texts: Strings, vocabulary: Vocabulary, hashes: Int64s | None = None) -> Tokens:
    """New words are added to the vocabulary. Given a hash of each text, a repeat gets a copy of the tokens."""
    lengths = texts.lengths
    longest = int(lengths.max(initial=0))
    text, word, short = np.empty((3, 2 * longest + 2 * PADDING), np.uint8)
    opened = np.full(KINDS, CLOSED)
    per_token = np.empty((3, int(lengths.sum()) // BYTES_PER_TOKEN + longest + LANES), np.int32)
    firsts, post_marks = np.zeros(len(lengths) + 1, np.int64), np.empty(len(lengths), np.int32)
    characters, originals = character_table(), np.arange(len(lengths))
    if hashes is not None:
        _find_originals(hashes, lengths, np.zeros(RECENT_TEXTS, np.int32), originals)
    done = 0
    while True:
        ids, marks, positions = per_token
        done = scan(
            texts.addresses,
            lengths,
            originals,
            done,
            characters,
            vocabulary.table,
            text,
            word,
            short,
            opened,
            ids,
            marks,
            positions,
            firsts,
            post_marks,
        )
        count = firsts[done]
        if done == len(lengths):
            return Tokens(ids[:count], marks[:count], positions[:count], firsts, post_marks)
        if count + longest + LANES > per_token.shape[1]:
            per_token = np.concatenate([per_token, np.empty_like(per_token)], axis=1)
        else:
            vocabulary.grow(len(vocabulary) + longest)


def word_ids(text: str, vocabulary: Vocabulary) -> Int32s:
    return tokenize(locate([strings([text])]), vocabulary).ids if text else np.empty(0, np.int32)

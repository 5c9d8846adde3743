"""How many people said much the same as a sentence."""

import numpy as np

from fastsum.kernels.arrays import Bytes, Float32s, Int32s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.models.word_weights import EVENT
from fastsum.sentences.profiles import profiles
from fastsum.sentences.spans import Span
from fastsum.sentences.windows import Scene, Window
from fastsum.text.tokenizer.marks import ASKS, FRAGMENT, NO_CONTENT, QUOTED
from fastsum.text.tokenizer.tokens import Tokens

SAME_SHARE = 0.5  # of the worth of a sentence's words, which another post must hold
# A word that is no keyword has this share of the best one's worth, and more for each unit of its EVENT weight, since
# "arrested" or "dead" is a claim of its own.
OTHER_WORTH, EVENT_WORTH = 0.1, 0.3
MOST_WORDS = 62  # of a sentence, so that a set of them is one integer


@kernel
def _agree(
    tokens: Tokens,
    first: int,
    end: int,
    keywords: Int32s,
    worth: Float32s,
    weights: Float32s,
    rows: Int64s,
    voices: Int64s,
    ranks: Bytes,
    values: Float32s,
    agreeing: Int64s,
) -> int:
    """Write the voices of those of the `rows` that agree with the tokens from `first` to `end`. Returns how many."""
    best, words, total = 1e-6, 0, 0.0
    for value in worth:
        best = max(best, value)
    for token in range(first, end):
        word = tokens.ids[token]
        if not tokens.marks[token] & NO_CONTENT and not ranks[word] and words < MOST_WORDS:
            words += 1
            ranks[word], values[words] = words, best * (OTHER_WORTH + EVENT_WORTH * min(weights[word, EVENT], 1))
            values[words] /= 2 if tokens.marks[token] & FRAGMENT else 1  # pairs overlap
            for column, keyword in enumerate(keywords):
                values[words] = max(values[words], worth[column] * (keyword == word))
            total += values[words]
    count, values[0] = 0, 0
    for row in rows:
        seen, shared = 1, 0.0
        for token in range(tokens.firsts[row], tokens.firsts[row + 1]):
            rank = ranks[unsigned(tokens.ids[unsigned(token)])] * (tokens.marks[unsigned(token)] & QUOTED == 0)
            shared += values[unsigned(rank)] * (~seen >> rank & 1)
            seen |= 1 << rank
        agreeing[count] = voices[row]
        count += shared > SAME_SHARE * total and not tokens.marks[tokens.firsts[row + 1] - 1] & ASKS
    for token in range(first, end):
        ranks[tokens.ids[token]] = 0
    return count


def _voices(scene: Scene) -> Int64s:
    """For each post. All the reposts of a text are one voice, and a post without an author is its own."""
    posts = scene.posts
    return np.where(posts.reposts, posts.fingerprint, np.where(posts.author, posts.author, np.arange(len(posts))))


def support_of(window: Window, span: Span) -> int:
    """Among the moment's posts that were examined, its own author included."""
    if span not in window.supports:
        window.supports[span] = _count(window.scene, window.number, span)
    return window.supports[span]


def _count(scene: Scene, number: int, span: Span) -> int:
    (stream, _, keywords, _), posts, voices = scene.shared(profiles), scene.posts, scene.shared(_voices)
    agreeing, values = np.empty(len(scene.rows[number]), np.int64), np.empty(MOST_WORDS + 1, np.float32)
    own = keywords.words[number], keywords.worth[number], stream.weights, scene.rows[number]
    count = _agree(posts.tokens, span.first, span.end, *own, voices, posts.ranks, values, agreeing)
    return len({voices.item(span.post), *agreeing[:count].tolist()})

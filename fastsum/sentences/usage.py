"""How many posts have each word, and how they write it."""

import numpy as np

from fastsum.kernels.arrays import Ints
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.sentences.windows import Scene
from fastsum.text.content import PLAIN, SHOUT, TAGGED, WAY, WAY_BITS, Content, way_of
from fastsum.text.tokenizer.tokens import Tokens

WAYS = WAY + 1  # a tally has so many counts for each word, so that an entry of `Content` is an index into it


@step
def next_run(content: Content, rows: Ints, row: int) -> tuple[int, int, int]:
    """The entries of the adjacent posts from `rows[row]` on, as (first, end); and the row after them."""
    after = row + 1
    while after < len(rows) and rows[unsigned(after)] - after == rows[unsigned(row)] - row:
        after += 1
    return content.firsts[unsigned(rows[row])], content.firsts[unsigned(rows[row] + after - row)], after


@kernel
def add_to_tally(content: Content, rows: Ints, tally: Ints) -> None:
    row = wide(0)
    while row < len(rows):
        first, end, row = next_run(content, rows, row)
        for place in range(first, end):
            tally[unsigned(content.entries[unsigned(place)])] += 1


@step
def posts_with(tally: Ints, word: int) -> int:
    posts = 0
    for way in range(TAGGED + 1):
        posts += tally[unsigned(word * WAYS + way)]
    return posts


@step
def usual_entry(tally: Ints, word: int) -> int:
    """The word with its most ordinary way. A capital that opens a sentence says little, and a hashtag less."""
    first, usual = word * WAYS, PLAIN
    for way in range(1, TAGGED + 1):
        if tally[first + way] > tally[first + usual] and (way <= SHOUT or tally[first + usual] == 0):
            usual = way
    return first + usual


@step
def find_use(tokens: Tokens, content: Content, rows: Ints, entry: int) -> tuple[int, int]:
    """The last of these posts to have an entry, and where in its text."""
    for post in rows[::-1]:
        for place in range(content.firsts[post], content.firsts[post + 1]):
            if content.entries[unsigned(place)] == entry:
                for token in range(tokens.firsts[post], tokens.firsts[post + 1]):
                    if tokens.ids[token] << WAY_BITS | way_of(tokens.marks[token]) == entry:
                        return post, wide(tokens.positions[token])
    return 0, 0


def background(scene: Scene) -> Ints:
    """The tally of all the scene's posts."""
    tally = np.zeros(len(scene.posts.vocabulary) * WAYS, np.int32)
    add_to_tally(scene.posts.content, scene.kept, tally)
    return tally


def spellings(scene: Scene, words: Ints, uses: Ints) -> list[str]:
    """The words as they were written at these (post, position)s, unless they were stretched there."""
    texts, found = scene.posts.texts, []
    for plain, (post, start) in zip(scene.posts.vocabulary.spell(words), uses.tolist(), strict=True):
        written = texts.encoded(post)[start : start + 4 * len(plain)].decode(errors="ignore")[: len(plain)]
        found.append(written if written.casefold() == plain.casefold() else plain)
    return found

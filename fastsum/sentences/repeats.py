"""What has been quoted, so that no post, and no copy of its words, is shown under two moments."""

from fastsum.sentences.spans import Span
from fastsum.text.posts import Posts

KEPT = 4000  # keys, so that a live run's memory stays flat
SHORTEST_COPY = 5  # words: people write a shorter sentence on their own, about one event after another


class Quotes:
    def __init__(self) -> None:
        self._keys: dict[tuple[int, int], None] = {}  # the oldest first

    def has(self, posts: Posts, span: Span, wording: int) -> bool:
        """`wording` has a bit for each of the span's words."""
        return any(key in self._keys for key in _keys(posts, span, wording))

    def add(self, posts: Posts, span: Span, wording: int) -> None:
        self._keys |= dict.fromkeys(_keys(posts, span, wording))
        while len(self._keys) > KEPT:
            del self._keys[next(iter(self._keys))]


def _keys(posts: Posts, span: Span, wording: int) -> list[tuple[int, int]]:
    post = posts.fingerprint.item(span.post), posts.time.item(span.post)
    return [post, (wording, 0)] if (wording % 2**64).bit_count() >= SHORTEST_COPY else [post]

"""Drawing from a source that may block, on a thread of its own, so that its silence can be noticed."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from typing import Any

_HEARTBEAT_SECONDS = 0.25
_GATHER_SECONDS = 0.02  # parsing has a fixed cost, so what arrives together is taken together


class Feed:
    capacity = 50_000

    def __init__(self, source: Iterable[Any]) -> None:
        self.closed = False
        self._items: deque[Any] = deque()
        self._put = self._taken = 0  # each is written by one thread only
        self._ended = False
        self._error: BaseException | None = None
        self._arrival, self._room = threading.Event(), threading.Event()
        threading.Thread(target=self._draw, args=(source,), name="fastsum-feed", daemon=True).start()

    def weight(self, item: Any) -> int:
        """A batch is not drawn far ahead."""
        is_pair = isinstance(item, tuple) and str in map(type, item[:3])
        return 1 if is_pair or isinstance(item, dict | str | bytes) else self.capacity // 10

    def _draw(self, source: Iterable[Any]) -> None:
        try:
            for item in source:
                weight = self.weight(item)
                self._items.append((item, weight))
                self._put += weight
                if not self._arrival.is_set():
                    self._arrival.set()
                while self._is_full() and not self.closed:
                    self._room.wait(_HEARTBEAT_SECONDS)
                    self._room.clear()
                if self.closed:
                    return
        except BaseException as error:
            self._error = error
        finally:
            self._ended = True
            self._arrival.set()

    def _is_full(self) -> bool:
        return self._put - self._taken >= self.capacity

    def take(self) -> list[Any] | None:
        """What has arrived: an empty list after a short silence, None at the end."""
        self._arrival.clear()
        if not (self._items or self._ended):
            self._arrival.wait(_HEARTBEAT_SECONDS)
        if self._items and not self._ended and not self._is_full():
            time.sleep(_GATHER_SECONDS)
        ended = self._ended
        taken = [self._items.popleft() for _ in range(len(self._items))]
        self._taken += sum(weight for _, weight in taken)
        self._room.set()
        if taken or not ended:
            return [item for item, _ in taken]
        if self._error:
            raise self._error
        return None

    def close(self) -> None:
        self.closed = True
        self._room.set()


class ByteFeed(Feed):
    capacity = 8 << 20

    def __init__(self, chunks: Iterable[bytes]) -> None:
        super().__init__(chunks)
        self._rest = memoryview(b"")
        self._pause = False

    def weight(self, item: Any) -> int:
        return len(item)

    def read_into(self, buffer: memoryview) -> int | None:
        """As `Blocks` wants it: each arrival is followed by None, so that it is parsed at once."""
        if not self._rest:
            if self._pause:
                self._pause = False
                return None
            if not (chunks := self.take()):
                return 0 if chunks is None else None
            self._rest, self._pause = memoryview(b"".join(chunks)), True
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

"""Threads, with a bound on the work in flight. Kernels and Arrow release the GIL, so these run side by side."""

import os
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8  # each holds a slice in memory, and the Python between kernels runs on one at a time
_END = object()


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None, ahead: int = 0
) -> Iterator[Result]:
    """`map` on threads, taking no more than `ahead` items (by default, two a thread) before their results are used."""
    threads = threads or default_threads()
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > (ahead or 2 * threads):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Ahead(Generic[Item]):
    """Draws items on a thread of its own from the moment it is made, up to `depth` ahead of their use."""

    def __init__(self, items: Iterable[Item], depth: int) -> None:
        self._queue: queue.Queue[tuple[Any, BaseException | None]] = queue.Queue(depth)
        self._closed = False
        threading.Thread(target=self._draw, args=(items,), daemon=True).start()

    def _draw(self, items: Iterable[Item]) -> None:
        try:
            for item in items:
                if self._closed:
                    return
                self._queue.put((item, None))
            self._queue.put((_END, None))
        except BaseException as error:
            self._queue.put((_END, error))

    def __iter__(self) -> Iterator[Item]:
        while True:
            item, error = self._queue.get()
            if error:
                raise error
            if item is _END:
                return
            yield item

    @property
    def has_more(self) -> bool:
        """Whether another item is ready now."""
        return not self._queue.empty()

    def close(self) -> None:
        self._closed = True
        while self.has_more:
            self._queue.get_nowait()

"""Threads, with a bound on the work in flight. Kernels and Arrow release the GIL, so these run side by side."""

import functools
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from typing import TYPE_CHECKING, Any, Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8  # each holds a slice in memory, and the Python between kernels runs on one at a time
_SHARED: ContextVar[ThreadPoolExecutor | None] = ContextVar("shared_threads", default=None)


if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):  # noqa: N801
        """Without the lock that all instances share in Python 3.11, which lets only one thread tokenize at a time."""

        def __get__(self, instance, owner=None):
            return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


@contextmanager
def sharing_threads(threads: int | None) -> Iterator[None]:
    """Within the block all stages take turns on these. With more than cores, the one that has the GIL would be made
    to wait for a core, and all the others with it."""
    before = _SHARED.set(pool := ThreadPoolExecutor(threads or default_threads()))
    try:
        yield
    finally:
        _SHARED.reset(before)
        pool.shutdown(wait=False, cancel_futures=True)


class Tasks:
    """Work on the threads that are being shared, or else on so many of its own. Closing drops what has not begun."""

    def __init__(self, threads: int | None) -> None:
        self.threads = threads or default_threads()
        self._shared = _SHARED.get()
        self._pool = self._shared or ThreadPoolExecutor(self.threads)
        self.running: deque[Future[Any]] = deque()

    def submit(self, work: Callable[[Item], Result], item: Item) -> Future[Result]:
        self.running.append(self._pool.submit(work, item))
        return self.running[-1]

    def close(self) -> None:
        for future in self.running:
            future.cancel()
        if not self._shared:
            self._pool.shutdown(wait=False)


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None, ahead: int = 0
) -> Iterator[Result]:
    """`map` on threads, taking no more than `ahead` items (by default, two a thread) before their results are used."""
    with closing(Tasks(threads)) as tasks:
        for item in items:
            tasks.submit(work, item)
            if len(tasks.running) > (ahead or 2 * tasks.threads):
                yield tasks.running.popleft().result()
        while tasks.running:
            yield tasks.running.popleft().result()


class Ahead(Generic[Item]):
    """Draws items on a thread of its own from the moment it is made, until those waiting weigh `capacity`."""

    def __init__(self, items: Iterable[Item], capacity: int, weight: Callable[[Item], int] = lambda item: 1) -> None:
        self._capacity, self._weight = capacity, weight
        self._waiting: deque[tuple[Item, int]] = deque()
        self._drawn = self._taken = 0  # weights; each is written by one thread only, so that an item costs no lock
        self._ended = self.closed = False
        self._error: BaseException | None = None
        self._arrival, self._room = threading.Event(), threading.Event()
        threading.Thread(target=copy_context().run, args=(self._draw, items), name="fastsum-ahead", daemon=True).start()

    def _draw(self, items: Iterable[Item]) -> None:
        try:
            for item in items:
                self._waiting.append((item, weight := self._weight(item)))
                self._drawn += weight
                if not self._arrival.is_set():
                    self._arrival.set()
                while self.is_full and not self.closed:
                    self._room.wait()
                    self._room.clear()
                if self.closed:
                    return
        except BaseException as error:
            self._error = error
        finally:
            self._ended = True
            self._arrival.set()

    @property
    def is_full(self) -> bool:
        return self._drawn - self._taken >= self._capacity

    @property
    def has_more(self) -> bool:
        """Whether another item, or the end, is ready now."""
        return bool(self._waiting) or self._ended

    def take(self, wait: float | None = None, most: int = sys.maxsize, gather: float = 0) -> list[Item] | None:
        """What has arrived: an empty list after `wait` seconds of silence, and None at the end.

        Once there is something, more is awaited for `gather` seconds.
        """
        self._arrival.clear()
        if not self.has_more:
            self._arrival.wait(wait)
        if gather and self._waiting and not self._ended and not self.is_full:
            time.sleep(gather)
        ended = self._ended
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), most))]
        self._taken += sum(weight for _, weight in taken)
        self._room.set()
        if taken or not ended:
            return [item for item, _ in taken]
        if self._error:
            raise self._error
        return None

    def __iter__(self) -> Iterator[Item]:
        while (items := self.take(most=1)) is not None:
            yield from items

    def close(self) -> None:
        self.closed = True
        self._room.set()

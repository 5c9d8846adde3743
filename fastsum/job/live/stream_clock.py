"""A live stream's own time, which a few posts with wrong clocks cannot move."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fastsum.clock import HOUR, MINUTE, SECOND
from fastsum.job.intake import select
from fastsum.kernels.arrays import Ints
from fastsum.kernels.jit import kernel
from fastsum.read import Batch

UNSET = 0
LONGEST_STEP = 2 * MINUTE  # three posts in a row move the clock this far
JUMP_POSTS = 20  # in a row, to move it further
RETURN_POSTS = 500  # in a row and an hour behind, to show that a jump was wrong
NOW, LAST, BEFORE_LAST, AHEAD, BEHIND = range(5)
SILENCE_SECONDS = 2.0
LONGEST_PAUSE_SECONDS = 3.0  # of a replay, however long the recording is silent


@kernel
def _advance(times: Ints, state: Ints, readings: Ints) -> int:
    """The clock after each post. Stops after one that sets it back, and returns the number done."""
    for post in range(len(times)):
        agreed = min(times[post], state[LAST], state[BEFORE_LAST])
        state[BEFORE_LAST], state[LAST] = state[LAST], times[post]
        state[AHEAD] = state[AHEAD] + 1 if times[post] > state[NOW] + LONGEST_STEP else 0
        state[BEHIND] = state[BEHIND] + 1 if times[post] < state[NOW] - HOUR else 0
        returns = state[BEHIND] >= RETURN_POSTS
        if returns or state[AHEAD] >= JUMP_POSTS or state[NOW] < agreed <= state[NOW] + LONGEST_STEP:
            state[NOW], state[AHEAD], state[BEHIND] = agreed, 0, 0
        readings[post] = state[NOW]
        if returns:
            return post + 1
    return len(times)


class StreamClock:
    def __init__(self) -> None:
        self._state = np.zeros(5, np.int64)
        self._history: deque[tuple[float, int]] = deque(maxlen=50)  # (wall time, stream time)

    @property
    def now(self) -> int:
        return self._state.item(NOW)

    def read(self, batch: Batch) -> Iterator[tuple[Batch, Ints]]:
        """The batch with the clock after each post, in parts such that the clock goes back only between them."""
        while len(batch.time):
            readings = np.empty(len(batch.time), np.int64)
            done = _advance(np.array(batch.time), self._state, readings)
            if known := int(readings[(readings[:done] != UNSET).argmax()]):
                self._history += (
                    [(time.monotonic(), self.now)]
                    if self._history
                    else [(time.monotonic(), t) for t in (known, self.now)]
                )
            whole = readings[done - 1] >= readings[max(done - 2, 0)]
            for rows in [np.arange(done)] if whole else [np.arange(done - 1), np.arange(done - 1, done)]:
                yield select(batch, rows), readings[rows]
            batch = select(batch, np.arange(done, len(batch.time)))

    def in_silence(self) -> int:
        """What the time must be by now, had the stream kept its recent pace."""
        if not self._history or (silence := time.monotonic() - self._history[-1][0]) < SILENCE_SECONDS:
            return self.now
        (wall_then, then), (wall, now) = self._history[0], self._history[-1]
        return self.now + int(silence * max((now - then) / (wall - wall_then + SILENCE_SECONDS), SECOND))


def paced(batches: Iterable[Batch], speed: float) -> Iterator[Batch]:
    """The same posts, at `speed` times their own pace."""
    clock, step = StreamClock(), max(SECOND, int(speed * SECOND / 10))
    previous, due = UNSET, time.monotonic()
    for whole in batches:
        if not len(whole.time) or whole.withheld:
            yield select(whole, np.arange(0))
        for batch, readings in clock.read(replace(whole, withheld=())):
            for first, end in pairwise([0, *(np.flatnonzero(np.diff(readings // step)) + 1), len(readings)]):
                now = int(readings[end - 1])
                due += (
                    min(max(now - previous, 0) / SECOND / speed, LONGEST_PAUSE_SECONDS / min(speed, 1))
                    if previous
                    else 0
                )
                time.sleep(max(due - time.monotonic(), 0))
                previous = now
                yield select(batch, np.arange(first, end))

"""Twitter's `limit` notices: how many posts the stream has held back since it connected."""

from collections import OrderedDict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from fastsum.kernels.arrays import Int64s
from fastsum.read import strings
from fastsum.read.schema.chunk import Chunk
from fastsum.read.times.reader import TimeReader

_OUT_OF_ORDER_MS = 5_000
_REMEMBERED = 100_000  # notices, which come about once a second


@dataclass
class Withheld:
    """One connection can run on through several files, so this outlives each."""

    count: int = 0
    counted_at: int = 0
    latest_post: int = 0
    _seen: OrderedDict[tuple[int, int], None] = field(default_factory=OrderedDict)

    def increases(self, chunk: Chunk, post_times: Int64s) -> tuple[tuple[int, int], ...]:
        if not chunk.shape or len(chunk.shape.withheld) < 2:
            return ()
        counts, stamps = (strings.as_string(chunk.value(rule)) for rule in chunk.shape.withheld)
        # Old notices have no time of their own, and take that of the post before them.
        previous = np.maximum.accumulate(np.where(post_times > 0, np.arange(len(post_times)), 0))
        nearby = np.where(post_times[previous] > 0, post_times[previous], self.latest_post or post_times.max())
        self.latest_post = int(nearby[-1])
        is_notice = strings.matches(counts, r"^\d{1,12}(\.0)?$")
        if not is_notice.any():
            return ()
        times = TimeReader().read(strings.select(stamps, is_notice))
        times = np.where(times > 0, times, nearby[is_notice])
        notices = zip(times.tolist(), strings.select(counts, is_notice).cast(pa.float64()).to_pylist(), strict=True)
        return tuple((time, more) for time, count in notices if (more := self._advance(time, int(count))) and time)

    def _advance(self, time: int, count: int) -> int:
        if count < self.count and 0 < self.counted_at - time <= _OUT_OF_ORDER_MS:
            return 0
        increase = count - self.count if count >= self.count else count  # a lower count is a new connection
        self.count, self.counted_at = count, time
        if (time, count) in self._seen:  # the files overlap
            return 0
        self._seen[time, count] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return increase

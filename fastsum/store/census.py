"""Posts per minute, held only for the minutes that have any, so that a stray date costs nothing."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE
from fastsum.kernels.arrays import Bools, Bytes, Int64s, view_of
from fastsum.kernels.jit import kernel
from fastsum.store.flags import REPOST


class Census(NamedTuple):
    minutes: Int64s  # since 1970, ascending
    posts: Int64s
    reposts: Int64s  # how many of `posts` are

    def dense(self, first: int, end: int) -> Int64s:
        """Posts in each of the minutes from `first` up to `end`."""
        volume, (minutes, posts, _) = np.zeros(end - first, np.int64), self.within(first, end)
        volume[minutes - first] = posts
        return volume

    def within(self, first: int, end: int) -> "Census":
        return self.take(slice(*self.minutes.searchsorted((first, end))))

    def take(self, which: slice | Bools | Int64s) -> "Census":
        return Census(self.minutes[which], self.posts[which], self.reposts[which])

    def negated(self) -> "Census":
        return Census(self.minutes, -self.posts, -self.reposts)


def census_of(minutes: Int64s, posts: Int64s) -> Census:
    """For counts that hold no reposts."""
    return Census(minutes, posts, np.zeros_like(posts))


@kernel
def _count_minutes(time: Int64s, flags: Bytes, census: Census) -> int:
    """Returns the number of minutes, or -1 if they ever go back."""
    minutes = start = end = posts = reposts = 0
    for row, moment in enumerate(time):
        if not start <= moment < end:
            if minutes and moment < start:
                return -1
            census.minutes[minutes] = moment // MINUTE
            start, posts, reposts = census.minutes[minutes] * MINUTE, 0, 0
            end, minutes = start + MINUTE, minutes + 1
        posts, reposts = posts + 1, reposts + (flags[row] & REPOST != 0)
        census.posts[minutes - 1], census.reposts[minutes - 1] = posts, reposts
    return minutes


def _count(time: Int64s, flags: Bytes) -> Census | None:
    columns = np.empty((3, len(time)), np.int64)
    time = view_of(np.ascontiguousarray(time, np.int64).data, np.int64, 0, len(time))
    minutes = _count_minutes(time, view_of(flags.data, np.uint8, 0, len(time)), Census(*columns))
    return Census(*columns[:, :minutes].copy()) if minutes >= 0 else None


def _by_minute(time: Int64s) -> Int64s:
    """numpy sorts 16 bits in linear time, and most recordings span fewer minutes than that."""
    minutes = time // MINUTE - time.min() // MINUTE
    order = minutes.astype(np.uint16).argsort(kind="stable")
    for shift in range(16, int(minutes.max()).bit_length(), 16):
        order = order[(minutes[order] >> shift).astype(np.uint16).argsort(kind="stable")]
    return order


def take_census(time: Int64s, flags: Bytes) -> tuple[Census, Int64s | None]:
    """Count these posts. Also gives the order that sorts them by minute, unless they are so already."""
    if census := _count(time, flags):
        return census, None
    order = _by_minute(time)
    return take_census(time[order], flags[order])[0], order


def add_up(parts: Iterable[Census]) -> Census:
    columns = np.concatenate([np.empty((3, 0), np.int64), *map(np.array, parts)], axis=1)
    columns = columns[:, columns[0].argsort(kind="stable")]
    firsts = np.flatnonzero(np.diff(columns[0], prepend=columns[0, :1] - 1))
    total = Census(columns[0, firsts], *np.add.reduceat(columns[1:], firsts, axis=1))
    return total.take(total.posts > 0)

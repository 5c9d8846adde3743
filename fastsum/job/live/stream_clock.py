"""A live stream's own time, which only goes forward, and which a few posts with wrong dates cannot move.

A post dated far from the clock waits until the posts after it show whether the stream has moved there too. If the
stream has moved back, its later times are shifted forward, so that detection sees one unbroken past.
"""

from typing import NamedTuple

import numpy as np

from fastsum.clock import MINUTE, SECOND
from fastsum.kernels.arrays import Int64s
from fastsum.kernels.jit import kernel, step

UNSET = -(2**60)
GRACE = 3 * SECOND  # how long the past stays open for posts, in a stream that is in order
SHORTEST_JUMP = 2 * MINUTE  # a smaller step forward is never in doubt
USUAL_GAPS = 30  # nor is one of up to this many usual gaps between posts
GAP_MEMORY = 16  # posts over which the usual gap is averaged
SHORTEST_SETBACK = 10 * SECOND
LONGEST_LAG = 15 * MINUTE  # the past stays open no longer for posts out of order, unless the stream is slow

# A jump is real once so many posts agree with it, and have gone on for so long.
MANY_POSTS, SHORT_SPAN = 50, 30 * SECOND
FEW_POSTS, LONG_SPAN = 3, 15 * MINUTE
MOST_HELD = 200_000  # whatever their span
# It is false once FEW_POSTS disagree, and they outweigh those that agree. Against a step back each weighs this much,
# since many streams carry some old posts.
SETBACK_DISSENT = 4
DISSENT_IN_A_ROW = 8  # it is also false after this many, however many agreed before them

# Disorder is a running share of the posts that are behind the clock, in thousandths, over some 50 posts.
DISORDER_MEMORY, HIGH_DISORDER, LOW_DISORDER = 50, 300, 60
LAG_RECOVERY = 4  # once posts are in order again, a lag shrinks to nothing in about this many times its length

NOW, LAST, BEFORE_LAST, GAP, CLOSED, SHIFT, SEEN, DOUBTED, DISORDER, LAG = range(10)  # places in the clock's state
TIMELY, LATE, AHEAD = range(3)
REAL, FALSE, UNDECIDED = range(3)


class Readings(NamedTuple):
    """For each post. Times are the stream's: a post's own time plus `shift`."""

    verdict: Int64s  # TIMELY, LATE or AHEAD
    time: Int64s  # at which it counts
    closed: Int64s  # no later post counts before this
    now: Int64s  # the clock by the time that the post had been judged
    shift: Int64s
    lag: Int64s  # how much longer than GRACE the past stayed open


def new_clock() -> Int64s:
    state = np.zeros(LAG + 1, np.int64)
    state[[NOW, LAST, BEFORE_LAST, CLOSED, SEEN]] = UNSET
    return state


@step
def _try_jump(times: Int64s, first: int, lowest: int, highest: int, slack: int, weight: int) -> tuple[int, int]:
    """Whether the posts from `first` on stay between two times, nearly in order. One that does not has `weight`.

    Also gives the post that decided it or, if none did, the number that disagree.
    """
    support = dissent = in_a_row = 0
    reached = previous = times[first]
    for post in range(first, len(times)):
        if max(lowest, reached - slack) <= times[post] < highest:
            support, in_a_row = support + 1, 0
            reached, previous = max(reached, min(previous, times[post])), times[post]
            span = reached - times[first]
            enough = (support >= MANY_POSTS and span >= SHORT_SPAN) or (support >= FEW_POSTS and span >= LONG_SPAN)
            if enough or support >= MOST_HELD:
                return REAL, post
        else:
            dissent, in_a_row = dissent + 1, in_a_row + 1
            if in_a_row >= DISSENT_IN_A_ROW or (dissent >= FEW_POSTS and dissent * weight > support):
                return FALSE, post
    return UNDECIDED, dissent


@step
def _track_disorder(state: Int64s, behind: int, longest_lag: int) -> None:
    """While many posts come out of order, the past stays open for as long as they need."""
    is_behind = GRACE < behind <= longest_lag
    state[DISORDER] += (1000 * is_behind - state[DISORDER]) // DISORDER_MEMORY
    if state[DISORDER] > HIGH_DISORDER and is_behind:
        state[LAG] = max(state[LAG], behind)
    elif state[DISORDER] < LOW_DISORDER:
        state[LAG] = max(state[LAG] - 1 - state[GAP] // LAG_RECOVERY, 0)


@kernel
def read_clock(times: Int64s, ended: bool, state: Int64s, readings: Readings) -> int:
    """Move the clock through these posts. Returns how many were judged: the rest must come again, with more."""
    for post in range(len(times)):
        reach = max(SHORTEST_JUMP, USUAL_GAPS * state[GAP], 2 * state[LAG])
        now, closed = state[NOW] - state[SHIFT], state[CLOSED] - state[SHIFT]
        is_ahead, is_behind = times[post] > now + reach, times[post] < closed - SHORTEST_SETBACK
        if (is_ahead or is_behind) and state[DOUBTED] == 0:
            if is_ahead:
                lowest, highest, slack, weight = times[post] - reach // 2, -UNSET, -UNSET, 1
            else:
                lowest, highest, slack, weight = UNSET, closed, max(SHORTEST_SETBACK, state[LAG]), SETBACK_DISSENT
            outcome, last = _try_jump(times, post, lowest, highest, slack, weight)
            if outcome == UNDECIDED:
                if not ended:
                    return post
                outcome, last = REAL if is_ahead and last == 0 else FALSE, len(times) - 1
            if outcome == FALSE:
                state[DOUBTED] = last + 1 - post
            else:
                # Forward, it first undoes any shift: the stream may be returning from a stretch of older posts.
                state[SHIFT] = max(state[NOW] + state[GAP] - times[post], 0)
                state[GAP] += (reach - state[GAP]) // GAP_MEMORY * is_ahead
                state[NOW] = state[LAST] = state[BEFORE_LAST] = times[post] + state[SHIFT]
                state[SEEN] = max(state[SEEN], min(times[last - 1], times[last]) + state[SHIFT])
                is_ahead = False
        state[DOUBTED] = max(state[DOUBTED] - 1, 0)

        time = times[post] + state[SHIFT]
        verdict = AHEAD if is_ahead else LATE if time < state[CLOSED] - reach // 2 else TIMELY
        if not is_ahead:
            _track_disorder(state, state[NOW] - time, max(LONGEST_LAG, USUAL_GAPS * state[GAP]))
        if verdict == TIMELY:
            agreed = min(time, state[LAST], state[BEFORE_LAST])
            state[BEFORE_LAST], state[LAST] = state[LAST], time
            if agreed > state[NOW]:
                state[GAP] += (min(agreed - state[NOW], reach) - state[GAP]) // GAP_MEMORY
                state[NOW] = agreed
        readings.verdict[post], readings.time[post] = verdict, max(time, state[CLOSED])
        state[CLOSED] = max(state[CLOSED], state[NOW] - GRACE - state[LAG])
        readings.closed[post], readings.now[post] = state[CLOSED], max(state[NOW], state[SEEN])
        readings.shift[post], readings.lag[post] = state[SHIFT], state[LAG]
    return len(times)

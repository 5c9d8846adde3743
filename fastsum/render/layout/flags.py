"""Room for names above a picture's chart. The web page's `flags.js` does the same at each zoom, by the same tests."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

ALWAYS_NAMED = 5  # the first names get a flag, given a lane each, even if a stem must pass behind it
MOST_REARRANGED = 20  # later names take only the room that is left
TURNING_POINTS = (0.5, 0.25, 0.75, 0, 1)

Names = Sequence[tuple[float, float]]  # the stem and the width of each, as shares of the plot's width


class Flag(NamedTuple):
    """A name at the top of a stem. Lane 0 is the highest."""

    stem: float
    lane: int
    left: float
    right: float

    def covers(self, other: "Flag") -> bool:
        return self.lane == other.lane and self.left < other.right and other.left < self.right

    def crosses(self, other: "Flag") -> bool:
        """Whether the higher one's stem runs through the lower one's name."""
        upper, lower = (self, other) if self.lane < other.lane else (other, self)
        return self.lane != other.lane and lower.left <= upper.stem <= lower.right


def place_flags(names: Names, lanes: int) -> dict[int, Flag]:
    """Flags for the names that fit, by their place in the list. The first ones get the room."""
    flags: dict[int, Flag] = {}
    for number in range(len(names)):
        flags = (
            _extended(flags, [number], names, lanes)
            or (number < MOST_REARRANGED and _rearranged([*flags, number], names, lanes))
            or (number < ALWAYS_NAMED and _extended(flags, [number], names, lanes, may_cross=True))
            or flags
        )
    return flags


def _rearranged(numbers: list[int], names: Names, lanes: int) -> dict[int, Flag] | None:
    """All laid out again as stairs, which lead down to some point of the plot, or else up to it."""
    for sign, point in product((-1, 1), TURNING_POINTS):
        order = sorted((sign * abs(names[number][0] - point), number) for number in numbers)
        if flags := _extended({}, [number for _, number in order], names, lanes, leftward=sign * point):
            return flags
    return None


def _extended(
    flags: dict[int, Flag], numbers: list[int], names: Names, lanes: int, may_cross: bool = False, leftward: float = 0
) -> dict[int, Flag] | None:
    """A name tries the right of its stem first, unless the stem is before `leftward`."""
    for number in numbers:
        stem, width = names[number]
        sides = (stem - width, stem) if stem < leftward else (stem, stem - width)
        # A name too wide for either side lies over its stem.
        lefts = [left for left in sides if left >= 0 and left + width <= 1] or [(1 - width) / 2]
        for flag in (Flag(stem, lane, left, left + width) for lane in range(lanes) for left in lefts):
            if not any(flag.covers(other) or (flag.crosses(other) and not may_cross) for other in flags.values()):
                flags = flags | {number: flag}
                break
        else:
            return None
    return flags

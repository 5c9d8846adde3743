"""Room for names above a picture's chart. The web page's `flags.js` does the same at each zoom, by the same tests."""

from collections.abc import Sequence
from typing import NamedTuple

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
    """Flags for the names that fit, by their place in the list. The first ones get the room.

    As many names as there are lanes always get one, even if a stem must pass behind it.
    """
    flags: dict[int, Flag] = {}
    for number in range(len(names)):
        # Where one more does not fit, all are laid out again as stairs down from the edges.
        outermost_first = sorted([*flags, number], key=lambda n: (-abs(names[n][0] - 0.5), n))
        flags = (
            _extended(flags, [number], names, lanes)
            or _extended({}, outermost_first, names, lanes)
            or (number < lanes and _extended(flags, [number], names, lanes, may_cross=True))
            or flags
        )
    return flags


def _extended(
    flags: dict[int, Flag], numbers: list[int], names: Names, lanes: int, may_cross: bool = False
) -> dict[int, Flag] | None:
    for number in numbers:
        stem, width = names[number]
        # Right of the stem or left of it; a name too wide for either lies over it.
        lefts = [left for left in (stem, stem - width) if left >= 0 and left + width <= 1] or [(1 - width) / 2]
        for flag in (Flag(stem, lane, left, left + width) for lane in range(lanes) for left in lefts):
            if not any(flag.covers(other) or (flag.crosses(other) and not may_cross) for other in flags.values()):
                flags = flags | {number: flag}
                break
        else:
            return None
    return flags

"""Room for names above a picture's chart. The web page does the same at each zoom, in `page/flags.js`."""

from typing import NamedTuple

LANES = 8
OVERHANG = 0.02  # how far a name may reach past the plot


class Flag(NamedTuple):
    """A name at the top of a stem. Positions are shares of the plot's width, and lane 0 is the highest."""

    stem: float
    lane: int
    left: float
    right: float

    def clashes(self, other: "Flag") -> bool:
        if self.lane == other.lane:
            return self.left < other.right and other.left < self.right
        upper, lower = (self, other) if self.lane < other.lane else (other, self)
        return lower.left <= upper.stem <= lower.right


def place_flags(names: list[tuple[float, float]]) -> dict[int, Flag]:
    """Flags for the (stem, width) pairs that fit, by their place in the list. The first ones get the room."""
    flags: dict[int, Flag] = {}
    for number in range(len(names)):
        # Where one more does not fit, all are laid out again as stairs down from the edges.
        outermost_first = sorted([*flags, number], key=lambda n: -abs(names[n][0] - 0.5))
        flags = _extended(flags, [number], names) or _extended({}, outermost_first, names) or flags
    return flags


def _extended(flags: dict[int, Flag], numbers: list[int], names: list[tuple[float, float]]) -> dict[int, Flag] | None:
    for number in numbers:
        stem, width = names[number]
        sides = [
            (a, b) for a, b in ((stem, stem + width), (stem - width, stem)) if a >= -OVERHANG and b <= 1 + OVERHANG
        ]
        for flag in (Flag(stem, lane, *side) for lane in range(LANES) for side in sides):
            if not any(map(flag.clashes, flags.values())):
                flags = flags | {number: flag}
                break
        else:
            return None
    return flags

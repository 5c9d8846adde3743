"""A stretch's volume, at the resolution that a chart has room for."""

from datetime import datetime
from itertools import pairwise

from fastsum.summary import Stretch

BARS = "▁▂▃▄▅▆▇█"


def levels(stretch: Stretch, columns: int) -> list[float]:
    """Mean volume in at most `columns` equal parts, as shares of the highest."""
    volume = stretch.volume
    if not volume:
        return []
    columns = min(columns, len(volume))
    edges = [column * len(volume) // columns for column in range(columns + 1)]
    means = [sum(volume[start:end]) / (end - start) for start, end in pairwise(edges)]
    highest = max(means) or 1
    return [mean / highest for mean in means]


def sparkline(stretch: Stretch, columns: int) -> str:
    return "".join([BARS[round(level * (len(BARS) - 1))] for level in levels(stretch, columns)])


def column_of(time: datetime, stretch: Stretch, columns: int) -> int:
    """Which of the `columns` parts that `levels` gave holds this time."""
    step = int((time - stretch.start).total_seconds() // stretch.step)
    return min(max(((step + 1) * columns - 1) // len(stretch.volume), 0), columns - 1)

"""How much of the default method's score comes from tuning: choose constants on nine recordings, score the tenth.

python benchmarks/held_out.py [TRIES]
"""

import random
import statistics
import sys
from unittest.mock import patch

from recordings import print_table, recordings

import fastsum
from fastsum.evaluate import score_events
from fastsum.moments import bursts
from fastsum.sentences import profile

CONSTANTS = {
    bursts: ["LEVEL", "THREAD_VOLUME", "VOLUME_UNIT", "VOLUME_PAST", "RECENT", "WINDOW_POSTS", "TELLING_POSTS"],
    profile: ["FLATTENING", "NAME_BONUS", "NAME_CREDIT", "STRAY_WORTH", "RECURRING_CREDIT"],
}
SPREAD = 0.25
SPORTS = {sport: recordings(sport) for sport in ("football", "cricket")}


def nearby(chooser: random.Random) -> dict[str, tuple]:
    """Every recording's moments, with each constant moved at random by up to SPREAD."""
    moved = [
        {name: type(value := getattr(module, name))(value * chooser.uniform(1 - SPREAD, 1 + SPREAD)) for name in names}
        for module, names in CONSTANTS.items()
    ]
    with patch.multiple(bursts, **moved[0]), patch.multiple(profile, **moved[1]):
        return {one.name: fastsum.summarize(one.posts).moments for group in SPORTS.values() for one in group}


def f1(moments: dict[str, tuple], sport: str, without: str = "") -> float:
    return score_events((moments[one.name], one.events) for one in SPORTS[sport] if one.name != without).f1


if __name__ == "__main__":
    chooser = random.Random(0)
    tries = [nearby(chooser) for _ in range(int(sys.argv[1]) if sys.argv[1:] else 60)]
    held_out = {name: max(tries, key=lambda t: sum(f1(t, sport, name) for sport in SPORTS))[name] for name in tries[0]}
    rows = []
    for sport in SPORTS:
        low, *_, high = statistics.quantiles(scores := [f1(moments, sport) for moments in tries], n=10)
        rows.append(
            [sport, f"{statistics.median(scores):.2f}", f"{low:.2f} to {high:.2f}", f"{f1(held_out, sport):.2f}"]
        )
    print_table("Tuning", ["F1", "Median of the tries", "Middle 80%", "Each match held out"], rows)

"""The real recordings in ../shared, which are not part of this repository."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from fastsum.evaluate import KnownEvent, load_events
from fastsum.read import ReadLog, ReadOptions, read_posts

SHARED = Path(__file__).resolve().parents[2] / "shared"
SPORTS = ("football", "cricket", "baseball")


@dataclass(frozen=True)
class Recording:
    name: str
    posts: pa.Table
    events: tuple[KnownEvent, ...]

    def thinned(self, posts: int, seed: int) -> "Recording":
        rows = np.sort(np.random.default_rng(seed).permutation(len(self.posts))[:posts])
        return Recording(self.name, self.posts.take(rows), self.events)

    def at_random_times(self, posts: int, seed: int) -> pa.Table:
        """Its posts, drawn with replacement if need be, spread evenly at random over two hours."""
        random = np.random.default_rng(seed)
        rows = random.choice(len(self.posts), posts, replace=posts > len(self.posts))
        times = pa.array(1_700_000_000_000 + random.integers(7200, size=posts) * 1000, pa.timestamp("ms", "UTC"))
        return self.posts.take(rows).set_column(0, "time", times)


@cache
def recordings(sport: str) -> list[Recording]:
    if not SHARED.is_dir():
        sys.exit(f"The recordings are not at {SHARED}.")
    found = []
    for events in sorted((SHARED / "matches").glob(f"{sport}-*.events.json")):
        name = events.name.removesuffix(".events.json")
        (path,) = (path for path in events.parent.glob(f"{name}.*") if path != events)
        options = ReadOptions(timezone="America/New_York" if sport == "baseball" else "UTC")
        tables = [
            pa.table(
                {"time": pa.array(batch.time, pa.timestamp("ms", "UTC")), "text": batch.text}
                | ({} if batch.author is None else {"author": batch.author})
            )
            for batch in read_posts(path, options, ReadLog())
        ]
        found.append(Recording(name, pa.concat_tables(tables).sort_by("time"), load_events(events)))
    return found


def print_table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """As Markdown, ready for the docs."""
    header = list(header)
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)

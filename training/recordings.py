"""The labelled recordings in ../shared, which are other people's and not part of this repository."""

import json
import re
import sys
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import fastsum
from fastsum.clock import HOUR
from fastsum.evaluate import KnownEvent, load_events
from fastsum.read import ReadLog, ReadOptions, read_posts

SHARED = Path(__file__).resolve().parents[2] / "shared"
KINDS = ("football", "cricket", "keynote", "broadcast", "story", "languages", "baseball")
TIME = pa.timestamp("ms", "UTC")


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    kind: str
    number: int  # among those of its kind
    posts: pa.Table
    events: tuple[KnownEvent, ...]
    may_train: bool  # whether its licence allows that

    @property
    def times(self) -> np.ndarray:
        return self.posts["time"].cast(pa.int64()).to_numpy()

    def with_times(self, times: np.ndarray) -> "Recording":
        return replace(self, posts=self.posts.set_column(0, "time", pa.array(times, TIME)))

    def thinned(self, posts: int, seed: int) -> "Recording":
        rows = np.sort(np.random.default_rng(seed).permutation(len(self.posts))[:posts])
        return replace(self, posts=self.posts.take(rows))

    def without_hashtags(self) -> "Recording":
        return replace(self, posts=self.posts.set_column(1, "text", pc.replace_substring(self.posts["text"], "#", "")))

    def after_quiet_talk(self, other: "Recording", seed: int) -> "Recording":
        """With some of another's posts in the days before it, ever more often, as when a collection begins early."""
        random = np.random.default_rng([self.number, seed])
        talk = other.thinned((15, 60)[seed] + random.integers(30), self.number)
        hours = np.sort(48 * random.random(len(talk.posts)) ** 3)[::-1]
        talk = talk.with_times(self.times[0] - (hours * HOUR).astype(np.int64))
        # They were collected by the same words.
        names = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}", " ".join(self.posts["text"][:300].to_pylist())))
        texts = [f"{text} {' '.join(dict(names.most_common(2)))}" for text in talk.posts["text"].to_pylist()]
        talk = replace(talk, posts=talk.posts.set_column(1, "text", pa.array(texts, pa.large_string())))
        return replace(self, posts=pa.concat_tables([talk.posts.select(self.posts.column_names), self.posts]))

    def at_random_times(self, posts: int, seed: int) -> "Recording":
        """Its posts, drawn with replacement if need be, spread evenly at random over two hours."""
        random = np.random.default_rng(seed)
        rows = random.choice(len(self.posts), posts, replace=posts > len(self.posts))
        shuffled = replace(self, posts=self.posts.take(rows), events=())
        return shuffled.with_times(1_700_000_000_000 + np.sort(random.integers(7200, size=posts)) * 1000)


@cache
def recordings(kind: str) -> list[Recording]:
    if not SHARED.is_dir():
        sys.exit(f"The recordings are not at {SHARED}.")
    listed = sorted((SHARED / "corpus" / kind).glob("*.events.json")) or sorted(
        SHARED.glob(f"matches/{kind}-*.events.json")
    )
    options, found = ReadOptions(timezone="America/New_York" if kind == "baseball" else "UTC"), []
    for number, path in enumerate(listed):
        about = json.loads(path.read_text(encoding="utf-8"))
        tables = [
            pa.table(
                {"time": pa.array(batch.time, TIME), "text": batch.text.cast(pa.large_string())}
                | ({} if batch.author is None else {"author": batch.author})
            )
            for batch in read_posts(path.with_name(about["posts"]), options, ReadLog())
        ]
        name, posts = path.name.removesuffix(".events.json"), pa.concat_tables(tables).sort_by("time")
        found.append(Recording(name, kind, number, posts, load_events(path), "-NC" not in about.get("licence", "")))
    return found


@cache
def simulated() -> list[Recording]:
    """Invented events, whose labels are exact: however many ways people word an event, it is one moment."""
    made = [fastsum.simulate(kind=kind, seed=seed) for seed in (101, 102) for kind in ("match", "thread", "story")]
    return [
        Recording(
            f"simulated-{number}",
            "simulated",
            number,
            one.posts.select(["created_at", "text", "author"]).rename_columns(["time", "text", "author"]),
            tuple(KnownEvent(**event | {"time": datetime.fromisoformat(event["time"])}) for event in one.events),
            True,
        )
        for number, one in enumerate(made)
    ]


def all_recordings() -> list[Recording]:
    return [recording for kind in KINDS for recording in recordings(kind)]

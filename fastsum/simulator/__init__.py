"""Seeded posts about invented events, for the demo, the tests and benchmarks."""

from datetime import datetime

from fastsum.errors import InputError
from fastsum.simulator.match import MATCH_POSTS, simulate_match
from fastsum.simulator.scenario import simulate_scenario
from fastsum.simulator.simulation import START, Simulation

USUAL_POSTS = {"match": MATCH_POSTS, "thread": 8000, "story": 4000}


def simulate(posts: int | None = None, seed: int = 1, start: datetime = START, *, kind: str = "match") -> Simulation:
    """Invented posts, with the events that a summary of them should tell.

    `kind` is "match" (two hours of tweets about football), "thread" (a forum's comments on a keynote) or "story"
    (a week of tweets about a disaster).
    """
    if kind not in USUAL_POSTS:
        raise InputError(f"kind cannot be {kind!r}: use one of {', '.join(USUAL_POSTS)}")
    posts = USUAL_POSTS[kind] if posts is None else posts
    return simulate_match(posts, seed, start) if kind == "match" else simulate_scenario(kind, posts, seed, start)

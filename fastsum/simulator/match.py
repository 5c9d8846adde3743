"""Builds the posts of a simulated match, and the list of what happened in it."""

from datetime import datetime
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fastsum.clock import HOUR, MINUTE, SECOND, from_datetime, to_datetime
from fastsum.kernels.arrays import Int64s, strings, to_arrow
from fastsum.simulator import phrases
from fastsum.simulator.phrases import AWAY, HOME
from fastsum.simulator.simulation import START, Simulation

LENGTH = 130 * MINUTE
MATCH_POSTS = 40_000
# (minute of the recording, kind, team, share of all posts)
SCRIPT = [
    (10, "kick_off", HOME, 0.012),
    (27, "goal", HOME, 0.05),
    (41, "yellow_card", AWAY, 0.002),
    (56, "half_time", HOME, 0.012),
    (84, "goal", AWAY, 0.05),
    (99, "red_card", AWAY, 0.025),
    (113, "goal", HOME, 0.07),
    (121, "full_time", HOME, 0.04),
]
REPOST_SHARE, SPAM_SHARE, FOREIGN_SHARE = 0.2, 0.03, 0.08


def _pick(random: np.random.Generator, choices: list[str], size: int) -> pa.Array:
    return strings(choices).take(to_arrow(random.integers(len(choices), size=size)))


def _joined(*parts: pa.Array, between: str = " ") -> pa.Array:
    return pc.binary_join_element_wise(*parts, strings([between])[0])


def _chatter(random: np.random.Generator, size: int, grammar: list[str] = phrases.CHATTER) -> pa.Array:
    return _joined(*(_pick(random, words.split(), size) for words in grammar))


def _cheers(random: np.random.Generator, size: int) -> pa.Array:
    """Up to five, so that two people who report the same thing seldom write the same post."""
    cheers = [cheer + "! " for cheer in phrases.CHEERS.split()]
    return _joined(*(_pick(random, cheers + [""] * len(cheers), size) for _ in range(5)), between="")


def _labels(prefix: str, numbers: Int64s) -> pa.Array:
    return _joined(strings([prefix])[0], to_arrow(numbers).cast(pa.large_string()), between="")


def simulate_match(posts: int = MATCH_POSTS, seed: int = 1, start: datetime = START) -> Simulation:
    """About two hours of posts, with goals, cards and whistles at known times among chatter, reposts and spam."""
    random = np.random.default_rng(seed)
    squads = {team: list(random.permutation(players)) for team, players in phrases.PLAYERS.items()}
    finishes = list(random.permutation(phrases.FINISHES))
    goals = {HOME: 0, AWAY: 0}
    times, texts, events = [], [], []
    for minute, kind, team, share in SCRIPT:
        goals[team] += kind == "goal"
        fields = {
            "player": squads[team].pop(),
            "team": team,
            "rival": AWAY if team == HOME else HOME,
            "finish": finishes.pop() if kind == "goal" else "",
            "score": f"{goals[HOME]}-{goals[AWAY]}",
            "result": f"{HOME} {goals[HOME]}-{goals[AWAY]} {AWAY}",
        }
        words, shouts, reports = ([text.format(**fields) for text in part] for part in phrases.KINDS[kind])
        at, size = minute * MINUTE + int(random.integers(50)) * SECOND, int(posts * share / 2)
        times += [at + random.gamma(1.5, 15 * SECOND, size), at + random.gamma(1.5, 30 * SECOND, size)]
        reported = _joined(_pick(random, reports, size), _chatter(random, size))
        texts += [_joined(_cheers(random, size), said, between="") for said in (_pick(random, shouts, size), reported)]
        happened = to_datetime(from_datetime(start) + at).isoformat()
        events.append({"time": happened, "kind": kind, "label": reports[0], "words": [word.lower() for word in words]})

    reposts, spam, foreign = (int(posts * share) for share in (REPOST_SHARE, SPAM_SHARE, FOREIGN_SHARE))
    chatter = posts - reposts - spam - foreign - sum(map(len, times))
    texts += [_chatter(random, chatter), _chatter(random, foreign, phrases.FOREIGN_CHATTER)]
    texts += [
        _joined(_pick(random, phrases.SPAM, spam), _labels("https://example.com/", random.integers(9999, size=spam)))
    ]
    times += [random.uniform(0, LENGTH, chatter + foreign), random.normal(70 * MINUTE, MINUTE, spam)]  # spam is a flood
    time = np.concatenate(times).astype(np.int64)
    text = _joined(pa.concat_arrays(texts), _pick(random, [phrases.TAG], len(time)))

    original = random.integers(len(time), size=reposts)
    author = random.integers(posts, size=posts)
    time = np.append(time, time[original] + random.exponential(2 * MINUTE, reposts)).astype(np.int64) % LENGTH
    quoted = _joined(_labels("RT @fan", author[original]), text.take(to_arrow(original)), between=": ")
    order = np.argsort(time, kind="stable")
    table = {
        "id": to_arrow(np.arange(posts) + seed % 1000 * 10**9),
        "created_at": to_arrow(time[order] + from_datetime(start)).view(pa.timestamp("ms", "UTC")),
        "author": _labels("fan", author[order]),
        "text": pa.concat_arrays([text, quoted]).take(to_arrow(order)),
    }
    return Simulation("match", pa.table(table), events)


def save_season(path: Path, posts: int) -> Path:
    """Write a CSV of one match every three hours, a match at a time so that memory stays small."""
    with pyarrow.csv.CSVWriter(path, simulate_match(1000).posts.schema) as writer:
        for number, done in zip(count(), range(0, posts, MATCH_POSTS)):
            start = to_datetime(from_datetime(START) + number * 3 * HOUR)
            writer.write(simulate_match(seed=number, start=start).posts.slice(0, posts - done))
    return path

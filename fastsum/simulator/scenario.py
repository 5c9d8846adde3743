"""Builds the posts of a thread or a story from its file in scenarios/.

In a scenario's texts, `[a|b|]` is one of the choices, `<name>` is any entry of that list under `slots`, and
`{name}` is an entry under `cast`, the same throughout a simulation. Every name there is invented.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from random import Random
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from fastsum.clock import HOUR, MINUTE, SECOND, from_datetime, to_datetime
from fastsum.kernels.arrays import Float64s, Int64s, strings, to_arrow
from fastsum.simulator.simulation import Simulation

STEPS = 4000  # of time, within each of which posts fall evenly
BANTER = -1  # the subject of a post that is about no event
POSTS_AN_AUTHOR = 3
REPOST_REACH = 25  # posts back, on average, to the one that is reposted
LOWER_CASE_SHARE, TYPO_SHARE = 0.2, 0.06
_CHOICE = re.compile(r"<(\w+)>|\[([^\[\]]*)\]")


@dataclass(frozen=True)
class Development:
    minute: float
    kind: str
    label: str
    words: list[str]
    turns: float  # the share of the usual posts that turn to it, at its height
    draws: float  # the posts that it adds, as a multiple of the usual
    reports: list[str]
    remarks: list[str]
    shouts: list[str]


@dataclass(frozen=True)
class Scenario:
    volume: list[tuple[float, float]]  # (minute, usual volume then)
    night: float  # the volume at the quietest hour of the day, as a share of that at the busiest
    rise_minutes: float  # from a development to the height of the talk about it
    early_s: int
    late_s: int
    repost_share: float
    report_share: float  # of the posts about a development
    shout_share: float
    banter: list[str]
    developments: list[Development]
    cast: dict[str, list[str]]
    slots: dict[str, list[str]]


class _Writer:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario, self._random = scenario, Random(seed)
        self._cast = {role: self._random.choice(names) for role, names in scenario.cast.items()}

    def named(self, text: str) -> str:
        return text.format_map(self._cast)

    def post(self, subject: int) -> str:
        scenario, random = self._scenario, self._random
        if subject == BANTER:
            return self._typed(self._filled(random.choice(scenario.banter)))
        development, draw = scenario.developments[subject], random.random()
        if draw < scenario.report_share:
            return self._filled(f"<before_report>{random.choice(development.reports)}<after_report>")
        if draw < scenario.report_share + scenario.shout_share:
            return self._filled(random.choice(development.shouts) + "[||!|!!|!!!]")
        return self._typed(self._filled(f"<before_remark>{random.choice(development.remarks)}<after_remark>"))

    def _filled(self, text: str) -> str:
        def choose(found: re.Match[str]) -> str:
            return self._random.choice(self._scenario.slots[found[1]] if found[1] else found[2].split("|"))

        while _CHOICE.search(text):
            text = _CHOICE.sub(choose, text)
        text = re.sub(r" (?=[.,])", "", " ".join(self.named(text).split()))
        return re.sub(r"(?:^|[.?!] )(?!http)[a-z]", lambda start: start[0].upper(), text)

    def _typed(self, text: str) -> str:
        """As people type in a hurry."""
        if self._random.random() < TYPO_SHARE and text[place := self._random.randrange(len(text))].islower():
            text = text[:place] + text[place + 1 :]
        return text.lower() if self._random.random() < LOWER_CASE_SHARE else text


def simulate_scenario(kind: str, posts: int, seed: int, start: datetime) -> Simulation:
    scenario = msgspec.toml.decode((files(__package__) / "scenarios" / f"{kind}.toml").read_bytes(), type=Scenario)
    random, writer = np.random.default_rng(seed), _Writer(scenario, seed)
    minutes = np.array([development.minute for development in scenario.developments])
    minutes += random.uniform(0, 2 * scenario.rise_minutes, len(minutes))
    times, subjects = _draw_posts(scenario, minutes, posts, random)

    authors = [f"user{number}" for number in random.integers(posts // POSTS_AN_AUTHOR + 1, size=posts)]
    originals = np.arange(posts) - random.geometric(1 / REPOST_REACH, posts)
    reposts = (random.random(posts) < scenario.repost_share) & (originals >= 0)
    texts: list[str] = []
    for subject, is_repost, original in zip(subjects, reposts, originals, strict=True):
        if is_repost:
            texts.append(texts[original] if reposts[original] else f"RT @{authors[original]}: {texts[original]}")
        else:
            texts.append(writer.post(subject))

    events: list[dict[str, Any]] = [
        {
            "time": to_datetime(from_datetime(start) + int(minute * 60) * SECOND).isoformat(),
            "kind": development.kind,
            "label": writer.named(development.label),
            "words": [writer.named(word).lower() for word in development.words],
            "early_s": scenario.early_s,
            "late_s": scenario.late_s,
        }
        for minute, development in zip(minutes, scenario.developments, strict=True)
    ]
    table = {
        "id": to_arrow(np.arange(posts) + seed % 1000 * 10**9),
        "created_at": to_arrow(times // SECOND * SECOND + from_datetime(start)).view(pa.timestamp("ms", "UTC")),
        "author": strings(authors),
        "text": strings(texts),
    }
    return Simulation(kind, pa.table(table), events)


def _draw_posts(
    scenario: Scenario, happened: Float64s, posts: int, random: np.random.Generator
) -> tuple[Int64s, Int64s]:
    """Each post's time from the start, in order, and its subject: a development's number, or BANTER."""
    corners, levels = zip(*scenario.volume, strict=True)
    minutes, step = np.linspace(0, corners[-1], STEPS, endpoint=False, retstep=True)
    daylight = (1 + np.cos(2 * np.pi * minutes * MINUTE / (24 * HOUR))) / 2  # it starts at the busiest hour
    usual = np.interp(minutes, corners, levels) * (scenario.night + (1 - scenario.night) * daylight)
    age = np.maximum(minutes - happened[:, None], 0) / scenario.rise_minutes
    attention = (2 * age / (1 + age**2)) ** 2 / np.maximum(age, 1)  # 1 at its height, with a long tail
    turns, draws = np.array([(each.turns, each.draws) for each in scenario.developments]).T[:, :, None]
    shares = np.vstack([np.maximum(1 - (turns * attention).sum(axis=0), 0), (turns + draws) * attention])
    weights = (shares * usual).ravel()
    rows, steps = np.divmod(random.choice(len(weights), posts, p=weights / weights.sum()), STEPS)
    times = ((steps + random.random(posts)) * step * MINUTE).astype(np.int64)
    order = np.argsort(times, kind="stable")
    return times[order], rows[order] + BANTER

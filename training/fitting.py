"""Fits a model's networks in the order in which each needs the last, and then its thresholds."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastsum.evaluate.timed import f_measure
from fastsum.models import Model
from fastsum.models.network import Network, as_rows
from fastsum.moments.bursts import confidence, judge, screen, with_details
from fastsum.moments.bursts.choice import PAIR_FEATURES, REACH, choose, describe_pairs, gists_of
from fastsum.moments.bursts.closer_look import describe_reports, profiles_of
from fastsum.moments.bursts.evidence import describe
from fastsum.moments.keywords import describe_words, find_keywords
from fastsum.moments.reports.form import describe_form
from fastsum.moments.reports.passages import EDGE, MOMENT, find_passages, score_passages
from fastsum.text.posts import Posts
from training.examples import LIVE_CANDIDATES, Example, graded_posts, sampled
from training.networks import fit_network
from training.recordings import Recording

ROLE_SHARES = {"whole": 1.0, "altered": 0.5, "live": 0.4, "chance": 0.2}
# Weight decay and steps, by network.
TRAINING = {
    "form": (1e-3, 400),
    "keyword": (1e-4, 1200),
    "passage": (1e-4, 1200),
    "screen": (3e-3, 600),
    "moment": (8e-3, 800),
    "importance": (1e-3, 500),
    "repeat": (5e-5, 1200),
}
ASTRAY_WEIGHT = 0.3  # of the passages of a candidate that tells nothing, which teach little about the order of passages
UNPROMISING_WEIGHT = 0.2  # of a candidate that the screen lets go, which the product never judges
INCIDENT_POSTS = 30
OUTSET_POSTS, OUTSET_WEIGHT = 12, 6
LEAST_RIVAL = 0.08  # the value from which a candidate may be chosen at some threshold
AS_GOOD = 0.996  # of the best score: among thresholds that reach it, the highest gives the shortest timelines
THRESHOLDS = np.arange(0.15, 0.96, 0.025)
# How much an editor cares about each kind of event in the labels. A kind that is not listed gets KEY_IMPORTANCE.
IMPORTANCE = {"incident": 1.0, "other": 0.1} | dict.fromkeys(
    ("goal", "red_card", "disallowed_goal", "full_time", "final", "home_run", "arrest", "toll"), 0.55
)
KEY_IMPORTANCE = 0.35

WeightsOf = Callable[[Recording, Posts], np.ndarray]  # a table of word weights that was not learned from that recording
Lesson = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows of features, their targets, and their weights


@dataclass(eq=False)
class Trial:
    """An example under one model, each stage worked out when the networks that it needs are there."""

    example: Example

    @cached_property
    def keywords(self):
        return find_keywords(self.example.stream, self.example.candidates.focus, self.example.counts)

    @cached_property
    def profiles(self):
        return profiles_of(self.example.stream, self.example.candidates.focus, self.keywords)

    @cached_property
    def passages(self):
        return find_passages(self.profiles)

    @cached_property
    def scores(self) -> np.ndarray:
        return score_passages(self.profiles, self.passages)

    @cached_property
    def told(self) -> list[tuple[set[int], set[int]]]:
        """For each candidate, the events that its best passage tells, and that the best of three posts do."""
        moment, told = self.passages.table[:, MOMENT], []
        order, edges = np.lexsort((-self.scores, moment)), moment.searchsorted(np.arange(len(self.rows) + 1))
        for candidate, on_time in enumerate(self.example.on_time):
            events, best = np.flatnonzero(on_time).tolist(), {}
            for span in self.passages.spans[order[edges[candidate] : edges[candidate + 1]][:8]].tolist() * bool(events):
                best.setdefault(span[0], span)
            spans = list(best.values())
            told.append(tuple({e for e in events if self.example.tells(spans[:count], e)} for count in (1, 3)))
        return told

    @cached_property
    def rows(self) -> np.ndarray:
        return as_rows(describe(self.example.stream, self.example.candidates, self.example.surroundings))

    @cached_property
    def promising(self) -> np.ndarray:
        return screen(self.example.stream, self.rows)

    @cached_property
    def reports(self):
        return describe_reports(self.profiles, self.passages, self.scores)

    @cached_property
    def closer_rows(self) -> np.ndarray:
        return with_details(self.rows, self.example.candidates, self.keywords, self.reports)

    @cached_property
    def judged(self):
        stream, candidates = self.example.stream, self.example.candidates
        value, importance = judge(stream, self.closer_rows, self.keywords, self.reports)
        value *= self.promising
        return gists_of(stream, candidates, self.keywords, self.reports, value), value, importance

    def value(self, events: set[int]) -> float:
        return max((self.example.values[event] for event in events), default=0.0)

    def keyword_lesson(self) -> Lesson:
        example, held = self.example, self.example.counts.words > 0
        rows = as_rows(describe_words(example.stream, example.candidates.focus, example.counts))[held]
        return rows, example.subjects[1][held], np.ones(len(rows))

    def passage_lesson(self) -> Lesson:
        example, passages, moment = self.example, self.passages, self.passages.table[:, MOMENT]
        targets, places = np.zeros(len(moment)), example.stream.rows.searchsorted(passages.spans[:, 0])
        for one, event in np.argwhere(example.matches[places] & example.on_time[moment]).tolist():
            if example.tells([passages.spans[one].tolist()], event):
                is_subject = event == example.subjects[0][moment[one]]
                targets[one] = max(targets[one], example.values[event] * (1 if is_subject else 0.5))
        telling = np.bincount(moment, targets)[moment] > 0
        return as_rows(passages.features), targets, np.where(telling, 1, ASTRAY_WEIGHT)

    def screen_lesson(self) -> Lesson:
        targets = np.array([(self.value(first) + self.value(three)) / 2 for first, three in self.told])
        return self.rows, targets, np.where(self.at_outset, OUTSET_WEIGHT, 1.0)

    @cached_property
    def at_outset(self) -> np.ndarray:
        """The few candidates from which to learn whether a collection begins with its incident or before it."""
        return (self.example.candidates.first < OUTSET_POSTS) & any(
            event.kind == "incident" for event in self.example.recording.events[:1]
        )

    def moment_lesson(self) -> Lesson:
        weights = np.where(self.promising, 1, UNPROMISING_WEIGHT) * np.where(self.at_outset, OUTSET_WEIGHT, 1)
        return self.closer_rows, self.screen_lesson()[1], weights

    def importance_lesson(self) -> Lesson:
        """Half from an event's kind, and half from how many people told it."""
        matches, tellers = self.example.matches, self.example.matches.sum(0)
        kinds = np.array([IMPORTANCE.get(event.kind, KEY_IMPORTANCE) for event in self.example.recording.events])
        # Only an incident's first reports are the incident.
        is_late = (kinds == 1) & (self.example.candidates.first[:, None] > matches.argmax(0) + INCIDENT_POSTS)
        grades = kinds * (1 + np.sqrt(tellers / max(tellers.max(), 1))) / np.where(is_late, 4, 2)
        targets = np.array([row[list(three)].max(initial=0) for row, (_, three) in zip(grades, self.told, strict=True)])
        weights = np.where(self.at_outset | (targets > IMPORTANCE["goal"]), OUTSET_WEIGHT, targets > 0)
        return self.closer_rows[weights > 0], targets[weights > 0], weights[weights > 0]

    def repeat_lesson(self) -> Lesson:
        """For a candidate that tells something, and one that is chosen before it: how much of it that one tells."""
        gists, value, importance = self.judged
        rivals = np.flatnonzero(value > LEAST_RIVAL)
        rivals = rivals[np.lexsort((-(value * importance)[rivals], self.example.candidates.sure[rivals]))]
        near = abs(gists.first[rivals, None] - gists.first[rivals]) < REACH
        new, old = rivals[
            np.argwhere(np.tril(near, -1) & np.array([bool(self.told[one][1]) for one in rivals], bool)[:, None])
        ].T.copy()
        rows = np.empty((len(new), PAIR_FEATURES), np.float32)
        describe_pairs(gists, new, old, rows)
        told, subjects = [three for _, three in self.told], self.example.subjects[0]
        pairs = zip(new.tolist(), old.tolist(), strict=True)
        targets = np.array([1 - self.value(told[a] - told[b]) / self.value(told[a]) for a, b in pairs])
        # One event is one moment, even if the first does not tell it well.
        targets = np.maximum(targets, (subjects[new] == subjects[old]) & (subjects[new] >= 0))
        return rows, targets, value[new] * value[old]

    def outcomes(self) -> np.ndarray:
        """By threshold: moments, key events, and for one and for three sentences the useful moments and events told."""
        example, (gists, value, importance) = self.example, self.judged
        network, steps = example.stream.model.networks["repeat"], example.candidates.sure
        scale = 1 if example.role == "live" else confidence(value)
        choices = [choose(gists, network, steps, importance, threshold * scale)[0] for threshold in THRESHOLDS]
        table = np.zeros((len(THRESHOLDS), 6))
        for row, chosen in zip(table, choices, strict=True):
            row[:2] = len(chosen), np.count_nonzero(example.values == 1)
            for count in 0, 1:
                seen: set[int] = set()
                for candidate in chosen[example.candidates.second[chosen].argsort()].tolist():
                    row[2 + 2 * count] += bool(self.told[candidate][count] - seen)
                    seen |= self.told[candidate][count]
                row[3 + 2 * count] = sum(example.values[event] == 1 for event in seen)
        return table


def _fit(
    name: str, groups: list[tuple[str, str]], lessons: list[Lesson], shares: dict[str, float], seed: int
) -> Network:
    """Each kind and role gets its share of the weight, and within it a recording the root of its size."""
    totals, weights = Counter[tuple[str, str]](), []
    for group, (rows, _, _) in zip(groups, lessons, strict=True):
        totals[group] += len(rows) ** 0.5
    for (kind, role), (rows, _, own) in zip(groups, lessons, strict=True):
        weights.append(own * shares[kind] * ROLE_SHARES[role] / max(totals[kind, role] * len(rows) ** 0.5, 1))
    rows, targets, _ = map(np.concatenate, zip(*lessons, strict=True))
    return fit_network(rows, targets, np.concatenate(weights), *TRAINING[name], seed)


def fit_form(recordings: list[Recording], weights_of: WeightsOf, shares: dict[str, float], seed: int) -> Network:
    groups, lessons = [], []
    for recording in filter(graded_posts, recordings):
        posts, grades = graded_posts(recording)
        spans = []
        for post in range(len(posts)):  # as a passage would be cut
            first, end = posts.tokens.firsts[post : post + 2]
            if len(shown := first + np.flatnonzero(posts.tokens.marks[first:end] & EDGE == 0)):
                spans.append((post, shown[0], shown[-1] + 1))
        spans = np.array(spans)
        rows = as_rows(describe_form(posts.tokens, spans, weights_of(recording, posts)))
        groups.append((recording.kind, "whole"))
        lessons.append((rows, grades[spans[:, 0]], np.ones(len(rows))))
    return _fit("form", groups, lessons, shares, seed)


def _trials(examples: list[Example], model: Model, weights_of: WeightsOf) -> list[Trial]:
    for example in examples:
        example.stream.weighed = model, weights_of(example.recording, example.stream.posts)
    return list(map(Trial, examples))


def _teaches(example: Example, network: str) -> bool:
    if example.recording.kind == "simulated":  # its words are nobody's, so it says nothing about which to quote
        return network in ("moment", "importance", "repeat")
    return example.role != "chance" or network in ("screen", "moment")


def _fit_networks(
    examples: list[Example], form: Network, weights_of: WeightsOf, shares: dict[str, float], seed: int
) -> Model:
    model = Model({"form": form}, 0, 0)
    trials = _trials(list(map(_learned_from, examples)), model, weights_of)
    for name in "keyword", "passage", "screen", "moment", "importance", "repeat":
        taught = [trial for trial in trials if _teaches(trial.example, name)]
        groups = [(trial.example.recording.kind, trial.example.role) for trial in taught]
        model.networks[name] = _fit(
            name, groups, [getattr(trial, f"{name}_lesson")() for trial in taught], shares, seed
        )
    return model


def fit_model(
    examples: list[Example],
    folds: list[int],
    kinds: Collection[str],
    form: Network,
    weights_of: WeightsOf,
    shares: dict[str, float],
    seed: int,
) -> Model:
    """Its thresholds suit these kinds. They are chosen on each fold of the examples in turn, under networks that were
    fitted without it, since networks are too sure of what they have seen."""
    outcomes: dict[str, dict[str, np.ndarray]] = {"whole": {}, "live": {}}
    for fold in sorted(set(folds)):
        seen, unseen = (
            [one for one, own in zip(examples, folds, strict=True) if (own == fold) == same] for same in (0, 1)
        )
        unseen = [one for one in unseen if one.role in outcomes and one.recording.kind in kinds]
        for trial in _trials(unseen, _fit_networks(seen, form, weights_of, shares, seed), weights_of):
            pooled, kind = outcomes[trial.example.role], trial.example.recording.kind
            pooled[kind] = pooled.get(kind, 0) + trial.outcomes()
    model = _fit_networks(examples, form, weights_of, shares, seed)
    model.threshold, model.live_threshold = (_best_threshold(pooled, shares) for pooled in outcomes.values())
    return model


_SAMPLES: dict[Example, Example] = {}


def _learned_from(example: Example) -> Example:
    if example.role == "live" and example not in _SAMPLES:
        _SAMPLES[example] = sampled(example, LIVE_CANDIDATES)
    return _SAMPLES.get(example, example)


def _best_threshold(pooled: dict[str, np.ndarray], shares: dict[str, float]) -> float:
    """For F1 and first F1 over the kinds, smoothed, since a few events decide where the very best lies."""
    scores = sum(
        shares[kind]
        * np.array([sum(f_measure(row[n] / max(row[0], 1), row[n + 1] / row[1]) for n in (2, 4)) for row in table])
        for kind, table in pooled.items()
    )
    smoothed = np.convolve(np.pad(scores, 4, "edge"), [1, 2, 3, 4, 5, 4, 3, 2, 1], "valid")
    return round(float(THRESHOLDS[smoothed >= AS_GOOD * smoothed.max()][-1]), 3)

"""Learns when a kind of event among a user's terms has really happened, from the sports whose events are all listed."""

import numpy as np

from fastsum.job.method import Method
from fastsum.job.telling import find_scene
from fastsum.models.network import Network, as_rows
from fastsum.sentences.labels import describe_labels
from fastsum.settings import Settings
from training.examples import alterations, slice_of, window_of
from training.networks import fit_network
from training.recordings import Recording

# The terms' kinds of which a recording lists every event, with the weight of that sport.
LISTED = {
    "football": (1.0, ("goal", "penalty", "red card", "yellow card", "kick-off", "half time", "full time")),
    "cricket": (0.05, ("wicket",)),
}
SENSITIVITY = 3  # so that there are calls for cards and penalties to learn from
DECAY, STEPS = 1e-3, 1000


def _lesson(recording: Recording) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    weight, listed = LISTED[recording.kind]
    part = slice_of(recording, terms=recording.kind)
    scene, _ = find_scene(Method(Settings(terms=recording.kind, sensitivity=SENSITIVITY)), part)
    scene.narrowed = scene.rows
    moments, kinds, features = describe_labels(scene)
    targets, weights = [], []
    for moment, kind in zip(moments, (part.lexicon.kinds[kind] for kind in kinds), strict=True):
        name, time = kind.replace(" ", "_").replace("-", "_"), scene.events[moment].time
        windows = [window_of(event) for event in recording.events if event.kind == name]
        targets.append(any(earliest <= time <= latest for earliest, latest in windows))
        weights.append(weight * (kind in listed or targets[-1]))
    return as_rows(features), np.array(targets), np.array(weights)


def fit_labels(recordings: list[Recording], seed: int) -> Network:
    """On the moments that the product finds with its present models."""
    sports = [
        one for recording in recordings if recording.kind in LISTED for one in (recording, *alterations(recording))
    ]
    return fit_network(*map(np.concatenate, zip(*map(_lesson, sports), strict=True)), DECAY, STEPS, seed)

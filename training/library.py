"""Trains the general model and one for each familiar kind of event, and writes them as a folder of JSON."""

from collections.abc import Collection
from pathlib import Path

import msgspec
import numpy as np

from fastsum.models import GENERAL, HUNDREDTHS, Model, StoredModel, StoredWords
from fastsum.text.posts import Posts
from training.examples import Example, examples_of
from training.fitting import WeightsOf, fit_form, fit_model
from training.held_out import left_out_sets, using
from training.labels import fit_labels
from training.recordings import Recording, all_recordings, simulated
from training.vocabulary import ordinary_words
from training.word_weights import event_weights, listing_of, report_weights, signature

# Each kind's share of the general model. Those with a model of their own, or with few events, get less.
SHARES = {
    "football": 0.6,
    "cricket": 0.4,
    "keynote": 1,
    "broadcast": 0.6,
    "story": 1.2,
    "languages": 1.2,
    "baseball": 0.2,
    "simulated": 0.3,
}
FAMILIAR = ("football", "cricket")  # kinds whose events come from a short list, with words of their own
OTHERS_SHARE = 0.03  # of each other kind in a familiar kind's model, so that it does not fail on a near relation
INVENTED_SHARE = 0.1  # of the simulated events in it
OWN_WORDS_SHARE = 0.8  # of its EVENT weights, beside the general ones
FOLDS = 3
LEAST_EVENT_WEIGHT = 0.1  # in a familiar kind's table; less is left out, to keep its file small


def _tables(report: list[np.ndarray], event: list[np.ndarray], recordings: list[Recording]) -> WeightsOf:
    def weights_of(recording: Recording, posts: Posts) -> np.ndarray:
        fold, (places, commonness) = _fold(recording, recordings), listing_of(posts)
        columns = [np.append(column[fold], 0)[places] for column in (report, event)]
        return np.stack([*columns, commonness], 1, dtype=np.float32)

    return weights_of


def _fold(recording: Recording, recordings: list[Recording]) -> int:
    return [one.name for one in (*recordings, *simulated())].index(recording.name) % FOLDS


def train(recordings: list[Recording], folder: Path, seed: int = 0) -> None:
    recordings = [recording for recording in recordings if recording.may_train]
    # The networks learn from word weights that were fitted without the recording at hand, as they will be in use.
    # The last of these sets has every recording, for the weights that are shipped.
    sets = [[one for one in recordings if _fold(one, recordings) != fold] for fold in range(FOLDS + 1)]
    report, event = list(map(report_weights, sets)), list(map(event_weights, sets))
    weights_of = _tables(report, event, recordings)
    form = fit_form(recordings, weights_of, SHARES, seed)
    examples = [example for recording in recordings for example in examples_of(recording)]
    invented = [one for recording in simulated() for one in examples_of(recording) if one.role in ("whole", "live")]

    def fit(some: list[Example], kinds: Collection[str], weights_of: WeightsOf, shares: dict[str, float]) -> Model:
        return fit_model(
            some, [_fold(one.recording, recordings) for one in some], kinds, form, weights_of, shares, seed
        )

    models = {GENERAL: fit(examples + invented, SHARES.keys() - {*FAMILIAR, "simulated"}, weights_of, SHARES)}

    spellings, english = ordinary_words().spellings, np.array(ordinary_words().by_language["en"])
    for kind in (kind for kind in FAMILIAR if any(recording.kind == kind for recording in recordings)):
        own = [event_weights([one for one in some if one.kind == kind]) for some in sets]
        own = [OWN_WORDS_SHARE * a + (1 - OWN_WORDS_SHARE) * b for a, b in zip(own, event, strict=True)]
        own = [weights * (weights >= LEAST_EVENT_WEIGHT) * np.isin(np.arange(len(weights)), english) for weights in own]
        related = [
            one for one in examples if one.recording.kind == kind or (one.recording.number < 2 and one.role == "whole")
        ]
        shares = dict.fromkeys(SHARES, OTHERS_SHARE) | {kind: 1, "simulated": INVENTED_SHARE}
        models[kind] = model = fit(related + invented, [kind], _tables(report, own, recordings), shares)
        words, model.least_share = signature(
            *([one for one in recordings if (one.kind == kind) == same] for same in (True, False))
        )
        model.signature = [spellings[word] for word in words]
        model.event_words = {spellings[word]: own[-1][word] for word in np.flatnonzero(own[-1])}
    _write(folder, models, report[-1], event[-1])
    with using(folder):
        label = fit_labels(recordings, seed)
    for model in models.values():
        model.networks["label"] = label
    _write(folder, models, report[-1], event[-1])


def train_without(folder: Path, seed: int, name: str) -> str:
    """One of the sets of recordings that are left out, into a subfolder of that name."""
    train([recording for recording in all_recordings() if recording not in left_out_sets()[name]], folder / name, seed)
    return name


def _write(folder: Path, models: dict[str, Model], report: np.ndarray, event: np.ndarray) -> None:
    (folder / "words").mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("**/*.json"):
        stale.unlink()
    words = ordinary_words()
    for language, places in words.by_language.items():
        columns = np.round(HUNDREDTHS * np.array([report[places], event[places], words.commonness(language)])).astype(
            int
        )
        stored = StoredWords(" ".join(words.spellings[place] for place in places), columns.tolist())
        (folder / "words" / f"{language}.json").write_bytes(msgspec.json.encode(stored) + b"\n")
    for name, model in models.items():
        networks = {
            part: [layer.astype(float).round(4).tolist() for layer in network]
            for part, network in model.networks.items()
        }
        event_words = {word: round(HUNDREDTHS * weight) for word, weight in model.event_words.items()}
        about = model.threshold, model.live_threshold, model.signature, round(model.least_share, 4), event_words
        (folder / f"{name}.json").write_bytes(msgspec.json.encode(StoredModel(networks, *about)) + b"\n")

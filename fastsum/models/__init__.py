"""The default method's learned weights, which `python -m training` makes. docs/method.md says what each weighs."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from fastsum.kernels.arrays import Float32s
from fastsum.models.network import Network, network_of
from fastsum.models.word_weights import COLUMNS, EVENT, WordWeights
from fastsum.text.lexicon import shared_lexicon

GENERAL = "general"
HUNDREDTHS = 100  # word weights are stored as whole numbers of these


class StoredWords(msgspec.Struct):
    """The file `words/LANGUAGE.json`."""

    words: str  # separated by spaces
    columns: list[list[int]]


class StoredModel(msgspec.Struct):
    """The file `NAME.json`."""

    networks: dict[str, tuple[list[list[float]], list[float]]]
    threshold: float
    live_threshold: float
    signature: list[str] = []
    least_share: float = 0.0
    event_words: dict[str, int] = {}


@dataclass(eq=False)
class Model:
    """The general model, or one for a kind of event that is known by its vocabulary."""

    networks: dict[str, Network]
    threshold: float  # a moment's value must be above it
    live_threshold: float
    signature: list[str] = field(default_factory=list)  # words of its kind of event
    least_share: float = 0.0  # their uses for each post, from which a stream is of that kind
    event_words: dict[str, float] = field(default_factory=dict)  # in place of the general EVENT weights


@dataclass(eq=False)
class Library:
    """A folder of models and word weights, each read when first needed."""

    folder: Path

    def __post_init__(self) -> None:
        self.models = {path.stem: _read_model(path) for path in sorted(self.folder.glob("*.json"))}
        self.word_weights = cache(self._word_weights)

    def _word_weights(self, language: str) -> WordWeights:
        """Those of English too, whose words turn up in every stream.

        After the general columns come two for each model: its EVENT weights, and whether a word is in its signature.
        """
        words, tables = [], []
        for code in dict.fromkeys(["en", language]):
            if (path := self.folder / "words" / f"{code}.json").exists():
                stored = msgspec.json.decode(path.read_bytes(), type=StoredWords)
                words += stored.words.split(" ")
                tables.append(np.array(stored.columns, np.float32).T / HUNDREDTHS)
        general, places = np.concatenate(tables), {word: place for place, word in enumerate(words)}
        table = np.zeros((len(words), COLUMNS + 2 * len(self.models)), np.float32)
        table[:, :COLUMNS] = general
        for column, model in zip(range(COLUMNS, table.shape[1], 2), self.models.values(), strict=True):
            table[[places[word] for word in model.event_words], column] = list(model.event_words.values())
            table[[places[word] for word in model.signature], column + 1] = 1
        return WordWeights(words, table, shared_lexicon("en").vocabulary(len(words)))

    def choose(self, table: Float32s, shares: Float32s) -> tuple[Model, Float32s]:
        """The model for a stream, and its word weights. `shares` are each word's uses for each post."""
        for column, model in zip(range(COLUMNS, table.shape[1], 2), self.models.values(), strict=True):
            if model.signature and shares[table[:, column + 1] > 0].sum() > model.least_share:
                return model, table.take([column if own == EVENT else own for own in range(COLUMNS)], axis=1)
        return self.models[GENERAL], table.take(range(COLUMNS), axis=1)


def _read_model(path: Path) -> Model:
    stored = msgspec.json.decode(path.read_bytes(), type=StoredModel)
    networks = {name: network_of(*layers) for name, layers in stored.networks.items()}
    event_words = {word: weight / HUNDREDTHS for word, weight in stored.event_words.items()}
    return Model(networks, stored.threshold, stored.live_threshold, stored.signature, stored.least_share, event_words)


@cache
def shipped() -> Library:
    return Library(Path(__file__).parent)

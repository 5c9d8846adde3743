"""The keyword arguments of the public functions, for editors and type checkers. `settings.py` explains each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

from fastsum.settings import Location

Time = str | datetime
Words = str | Sequence[str]


class SummaryOptions(TypedDict, total=False):
    """The fields of `Settings`."""

    method: Literal["bursts", "nichols", "ltc"] | None
    keywords: Words | None
    since: Time | None
    until: Time | None
    moments: int | None
    sentences: int | None
    language: str | None
    tone: Literal["any", "neutral"] | None
    sides: Words | None
    terms: Location | Mapping[str, Sequence[str]] | None
    title: str | None
    detector: Literal["bursts", "spikes", "peaks", "interval"] | Callable[..., Iterable[Any]] | None
    ranker: (
        Literal["coverage", "phrase-graph", "centroid", "hybrid-tfidf", "phrase-reinforcement"]
        | Callable[..., Iterable[Any]]
        | None
    )
    spam: Words | None
    language_model: Location | None
    max_rate: int | None
    threads: int | None
    sensitivity: float | None
    threshold: Literal["3-median", "median-2sd", "mean-sd"] | None
    threshold_factor: float | None
    threshold_window: int | None
    snr: float | None
    signal_share: float | None
    keyword_filter: int | None
    keyword_corpus: Location | Sequence[Location] | None
    cluster: Literal["kmeans", "em"] | None
    distance_penalty: bool | None
    edge_weights: Literal["none", "all", "content"] | None
    distance: Literal["euclidean", "cosine", "manhattan"] | None
    frequency_cut: int | None
    time_scale: float | None
    minimum_length: int | None
    similarity: float | None
    log_base: float | None


class Options(SummaryOptions, total=False):
    """With the fields of `ReadOptions`."""

    time_column: str | None
    text_column: str | None
    author_column: str | None
    where: str | Sequence[str] | Mapping[str, object] | None
    timezone: str | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    encoding: str | None

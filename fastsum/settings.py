"""Every option of a run, once: the API's keyword arguments and the command line's options both come from here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from fastsum.errors import InputError
from fastsum.languages import AUTO, CHOICES
from fastsum.methods import DETECTORS, METHODS, RANKERS

Location = str | PathLike[str]


@dataclass(frozen=True)
class Option:
    help: str
    kind: type = str
    choices: Sequence[str] = ()
    least: float | None = None
    most: float | None = None
    repeated: str | None = None  # the option's name in the singular
    metavar: str | None = None
    variant: bool = False  # kept out of the short help


def _option(default: Any, help: str, kind: type = str, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(help, kind, **details)})


def _variant(default: Any, help: str, kind: type = str, **details: Any) -> Any:
    return _option(default, help, kind, variant=True, **details)


@dataclass(frozen=True, kw_only=True)
class Settings:
    method: str = _option("bursts", "How to find and tell the moments; the last two are from papers.", choices=METHODS)
    keywords: Sequence[str] = _option(
        (), "Keep only posts with this word or phrase.", repeated="keyword", metavar="WORD"
    )
    since: str | datetime | None = _option(
        None, "Keep only posts from this time on, such as 2024-03-16T19:55.", metavar="TIME"
    )
    until: str | datetime | None = _option(None, "Keep only posts before this time.", metavar="TIME")
    moments: int | None = _option(None, "Keep the N strongest moments.", int, least=1)
    sentences: int | None = _option(
        None, "Quote up to N sentences for each moment: by default 3, or 2 with ltc.", int, least=1, most=100
    )
    language: str = _option(
        AUTO,
        "Language to quote: auto (the posts' main one), a code such as es, or any.",
        choices=CHOICES,
        metavar="CODE",
    )
    tone: str = _option("any", "With neutral, prefer reports to opinions.", choices=("any", "neutral"))
    sides: Sequence[str] = _option(
        (), "Quote only people who use this word, such as a team's hashtag.", repeated="side", metavar="WORD"
    )
    terms: Location | Mapping[str, Sequence[str]] | None = _option(
        None,
        "Label moments by kind of event, from a file of their words, or football, cricket or baseball.",
        metavar="FILE",
    )
    title: str | None = _option(None, "Title of the summary.", metavar="TEXT")

    detector: str | Callable[..., Any] | None = _variant(
        None, "Find the moments with this detector instead of the method's own.", choices=DETECTORS
    )
    ranker: str | Callable[..., Any] | None = _variant(
        None, "Choose the sentences with this ranker instead of the method's own.", choices=RANKERS
    )
    spam: Sequence[str] = _variant((), "Also drop posts with this phrase as spam.", repeated="spam", metavar="PHRASE")
    language_model: Location | None = _variant(
        None, "Detect languages with fastText's lid.176 model, kept in this folder.", metavar="FOLDER"
    )
    max_rate: int = _variant(
        10_000, "Read the text of at most about N posts a minute; bursts reads 120 at most.", int, least=100
    )
    threads: int | None = _variant(
        None, "Threads to use: by default one for each core, up to 8.", int, least=1, most=256
    )
    sensitivity: float = _variant(
        1.0, "For bursts: above 1 finds more moments, below 1 fewer.", float, least=0.1, most=10
    )
    threshold: str | None = _variant(
        None,
        "For spikes and peaks: the level that a moment must pass. 3-median is 3 x the median (default for spikes); "
        "median-2sd adds 2 standard deviations to it; mean-sd adds 1 to the mean (default for peaks).",
        choices=("3-median", "median-2sd", "mean-sd"),
    )
    threshold_factor: float | None = _variant(
        None, "Use this number in place of the threshold's 3, 2 or 1.", float, least=0.01
    )
    threshold_window: int | None = _variant(
        None,
        "Take the threshold from the last N minutes, not from the whole stretch. Live, 30 by default.",
        int,
        least=5,
        most=1440,
    )
    snr: float = _variant(
        0.7,
        "For spikes: of the posts that tell a moment, at least this share must be above the usual volume.",
        float,
        least=0,
        most=1,
    )
    signal_share: float = _variant(
        0.6, "For spikes: those posts must hold at least this share of the spike's rise.", float, least=0, most=1
    )
    keyword_filter: int | None = _variant(
        None, "Quote only posts with one of a moment's top N words by TF-IDF; 0 for no filter.", int, least=0
    )
    keyword_corpus: Sequence[Location] = _variant(
        (),
        "For that filter, judge how rare a word is from this earlier event's posts.",
        repeated="keyword-corpus",
        metavar="PATH",
    )
    cluster: str | None = _variant(
        None,
        "For phrase-graph: cluster a moment's posts, and quote one sentence from each cluster.",
        choices=("kmeans", "em"),
    )
    distance_penalty: bool = _variant(
        False, "For phrase-graph: a word counts less the further it is from the top word.", bool
    )
    edge_weights: str = _variant(
        "none",
        "For phrase-graph: also score pairs of adjacent words; content leaves out stop words.",
        choices=("none", "all", "content"),
    )
    distance: str = _variant(
        "euclidean",
        "For centroid: how to measure the distance between posts.",
        choices=("euclidean", "cosine", "manhattan"),
    )
    frequency_cut: int | None = _variant(
        None, "For centroid: ignore words used fewer than N times. By default N grows with the posts.", int, least=1
    )
    time_scale: float = _variant(
        5.0, "For centroid: so many minutes apart count as much as different words.", float, least=0.01
    )
    minimum_length: int = _variant(11, "For hybrid-tfidf: score a shorter post as if it had N words.", int, least=1)
    similarity: float = _variant(
        0.77, "For hybrid-tfidf: skip a post whose cosine with a chosen one is above this.", float, least=0, most=1
    )
    log_base: float = _variant(
        100.0,
        "For phrase-reinforcement and the distance penalty: a higher base makes distance cost less.",
        float,
        least=1.01,
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            object.__setattr__(self, name, getattr(Settings, name) if value is None else _checked(name, option, value))

    def described(self) -> dict[str, Any]:
        """As JSON values, without what cannot change the moments and without folder names."""
        described = {
            name: _describe(getattr(self, name))
            for name in OPTIONS
            if name not in ("threads", "language_model", "title")
        }
        described["keyword_corpus"] = [Path(path).name for path in self.keyword_corpus]
        if isinstance(self.terms, str):
            described["terms"] = Path(self.terms).name
        return described


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Settings)}


def _checked(name: str, option: Option, value: Any) -> Any:
    if option.repeated:
        values = tuple([value] if isinstance(value, str | PathLike) else value)
        if not all(isinstance(one, str | PathLike) for one in values):
            raise InputError(f"{name} must be a string or a list of strings")
        return values
    if option.choices and not (name in ("detector", "ranker") and callable(value)):
        if not isinstance(value, str) or value.lower() not in option.choices:
            raise InputError(f"{name} cannot be {value!r}: use one of {', '.join(option.choices)}")
        return value.lower()
    if option.least is not None:
        kind, noun = (Integral, "a whole number") if option.kind is int else (Real, "a number")
        if not isinstance(value, kind) or not option.least <= value <= (option.most or 1e9):  # type: ignore[operator]
            raise InputError(
                f"{name} cannot be {value!r}: use {noun} from {option.least:g} to {option.most or 1e9:,.0f}"
            )
        return option.kind(value)
    return value


def _describe(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _describe(entry) for key, entry in value.items()}
    if isinstance(value, tuple | list | set):
        return [_describe(entry) for entry in value]
    if isinstance(value, PathLike):
        return Path(value).name
    if callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return value if isinstance(value, str | int | float | None) else str(value)

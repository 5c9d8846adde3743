"""Each named method is a recipe: a detector, a post filter and a ranker. Parts are named here and imported on use."""

from typing import Any, NamedTuple

# To add a part, write a module with a function `detect` or `rank`, and list it here.
DETECTORS = {
    "bursts": "fastsum.moments.bursts",
    "spikes": "fastsum.moments.papers.spikes",
    "peaks": "fastsum.moments.papers.peaks",
    "interval": "fastsum.moments.interval",
}
RANKERS = {
    "coverage": "fastsum.sentences.coverage",
    "phrase-graph": "fastsum.sentences.papers.phrase_graph",
    "centroid": "fastsum.sentences.papers.centroid",
    "hybrid-tfidf": "fastsum.sentences.papers.hybrid_tfidf",
    "phrase-reinforcement": "fastsum.sentences.papers.phrase_reinforcement",
}


class Recipe(NamedTuple):
    detector: str
    drops: tuple[str, ...]  # kinds of post, from `fastsum.text.noise.filters`
    ranker: str
    sentences: int


METHODS = {
    "bursts": Recipe("bursts", ("repost", "spam", "copy", "language"), "coverage", 3),
    "nichols": Recipe("spikes", ("spam", "reply", "link", "language"), "phrase-graph", 3),
    "ltc": Recipe("peaks", ("repost", "link", "mention", "language", "repeated"), "centroid", 2),
}

_TABLE_8: dict[str, dict[str, Any]] = {
    "distance penalty, all edges": {"distance_penalty": True, "edge_weights": "all"},
    "distance penalty": {"distance_penalty": True},
    "distance penalty, content edges": {"distance_penalty": True, "edge_weights": "content"},
    "all edges": {"edge_weights": "all"},
    "content edges": {"edge_weights": "content"},
}
_NICHOLS: dict[str, dict[str, Any]] = {
    "median + 2 sd": {"threshold": "median-2sd"},
    "moving window": {"threshold_window": 30},
    "keyword filter": {"keyword_filter": 10},
    "k-means": {"cluster": "kmeans"},
    "EM": {"cluster": "em"},
    **_TABLE_8,
    "hybrid-tfidf": {"ranker": "hybrid-tfidf"},
    "hybrid-tfidf, no keyword filter": {"ranker": "hybrid-tfidf", "keyword_filter": 0},
    "phrase-reinforcement": {"ranker": "phrase-reinforcement"},
}
_LTC = {
    "3 x median": {"threshold": "3-median"},
    "median + 2 sd": {"threshold": "median-2sd"},
    "cosine": {"distance": "cosine"},
    "Manhattan": {"distance": "manhattan"},
    "hybrid-tfidf": {"ranker": "hybrid-tfidf"},
    "phrase-reinforcement": {"ranker": "phrase-reinforcement"},
}
# What `compare` runs unless told otherwise.
VARIANTS: dict[str, dict[str, Any]] = {
    "bursts": {"method": "bursts"},
    "nichols": {"method": "nichols"},
    **{f"nichols, {name}": {"method": "nichols", **options} for name, options in _NICHOLS.items()},
    "ltc": {"method": "ltc"},
    **{f"ltc, {name}": {"method": "ltc", **options} for name, options in _LTC.items()},
    "every five minutes": {"method": "nichols", "detector": "interval"},
}
# These decide what is read and how it is tokenized, so compared methods must share them.
SHARED_OPTIONS = frozenset({"keywords", "since", "until", "language", "sides", "terms", "spam", "max_rate"})

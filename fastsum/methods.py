"""Each named method is a recipe: a detector, a post filter and a ranker. Parts are named here and imported on use."""

from typing import Any, NamedTuple


class Margins(NamedTuple):
    """Sampled posts either side of a slice. They reach into other stretches, but never across a hard silence."""

    before: int
    after: int


class Part(NamedTuple):
    """A detector or a ranker: its module, which has a function `detect` or `rank`, and what it needs of the job."""

    module: str
    all_posts: bool = False  # it reads the text of posts outside the moments
    flagged_posts: bool = False  # it reads replies and posts with links, even if the method never quotes them
    keyword_filter: int = 0  # its default for that option
    sample_rate: int | None = None  # a detector's: `Slice.posts` has about so many a minute, if `max_rate` is not lower
    repost_rate: int | None = None  # a detector's: and so many reposts besides, even if the method never quotes them
    margins: Margins | None = None  # a detector's, if it counts in posts; otherwise they are minutes of its stretch


USERS_DETECTOR = Part("", flagged_posts=True)
USERS_RANKER = Part("")
DETECTORS = {
    "bursts": Part(
        "fastsum.moments.bursts",
        all_posts=True,
        flagged_posts=True,
        sample_rate=120,
        repost_rate=15,
        margins=Margins(4000, 2000),
    ),
    "spikes": Part("fastsum.moments.papers.spikes"),
    "peaks": Part("fastsum.moments.papers.peaks"),
    "interval": Part("fastsum.moments.interval"),
}
KEYWORD_FILTER = 10  # the first paper's, for Hybrid TF-IDF and for a corpus of earlier events
RANKERS = {
    "coverage": Part("fastsum.sentences.coverage", all_posts=True, flagged_posts=True),
    "phrase-graph": Part("fastsum.sentences.papers.phrase_graph"),
    "centroid": Part("fastsum.sentences.papers.centroid"),
    "hybrid-tfidf": Part("fastsum.sentences.papers.hybrid_tfidf", keyword_filter=KEYWORD_FILTER),
    "phrase-reinforcement": Part("fastsum.sentences.papers.phrase_reinforcement"),
}


class Recipe(NamedTuple):
    detector: str
    drops: tuple[str, ...]  # kinds of post, from `fastsum.text.noise.filters`
    ranker: str
    sentences: int


METHODS = {
    "bursts": Recipe("bursts", ("spam", "copy", "language"), "coverage", 3),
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

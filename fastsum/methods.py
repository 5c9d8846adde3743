"""Each named method is a recipe: a detector, a post filter and a ranker. Parts are named here and imported on use."""

from typing import NamedTuple

# To add a part, write a module with a function `detect` or `rank`, and list it here.
DETECTORS = {
    "bursts": "fastsum.moments.bursts",
    "spikes": "fastsum.moments.spikes",
    "peaks": "fastsum.moments.peaks",
    "interval": "fastsum.moments.interval",
}
RANKERS = {
    "coverage": "fastsum.sentences.coverage",
    "phrase-graph": "fastsum.sentences.phrase_graph",
    "centroid": "fastsum.sentences.centroid",
    "hybrid-tfidf": "fastsum.sentences.hybrid_tfidf",
    "phrase-reinforcement": "fastsum.sentences.phrase_reinforcement",
}


class Recipe(NamedTuple):
    detector: str
    drops: tuple[str, ...]  # kinds of post, from `fastsum.sentences.noise`
    ranker: str
    sentences: int


METHODS = {
    "bursts": Recipe("bursts", ("repost", "spam", "copy", "language"), "coverage", 3),
    "nichols": Recipe("spikes", ("spam", "reply", "link", "language"), "phrase-graph", 3),
    "ltc": Recipe("peaks", ("repost", "link", "mention", "language", "repeated"), "centroid", 2),
}

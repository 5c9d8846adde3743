"""A closer look at the candidates that may be moments: how well their best posts tell them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsum.kernels.arrays import Float32s, Int64s, ranges
from fastsum.models.network import Features
from fastsum.moments.keywords import Focus, Keywords
from fastsum.moments.reports.passages import MOMENT, POST_RANK, WORDING, Passages, find_passages, score_passages
from fastsum.moments.reports.profiles import BEST_POSTS, Profiles, profile
from fastsum.moments.stream import Stream

LEAD_FEATURES = ("grade", "best event word", "name", "echoes", "place", "all keywords", "second keyword", "numbers")


class Reports(NamedTuple):
    features: Features
    lead: Int64s  # the WORDING of each candidate's best passage, or 0


def profiles_of(stream: Stream, focus: Focus, keywords: Keywords) -> Profiles:
    quotable = np.flatnonzero(stream.native)
    firsts, ends = quotable.searchsorted([focus.first, focus.end])
    return profile(stream, focus, keywords, stream.rows[quotable[ranges(firsts, ends)]], ends - firsts)


def describe_reports(profiles: Profiles, passages: Passages, scores: Float32s) -> Reports:
    count, moment = len(profiles.focus.first), passages.table[:, MOMENT]
    by_post = np.zeros((count, BEST_POSTS), np.float32)
    np.maximum.at(by_post.reshape(-1), moment * BEST_POSTS + passages.table[:, POST_RANK], scores)
    by_post.sort(axis=1)
    leads = np.flatnonzero(scores == by_post[moment, -1])[::-1]  # so that the first of equals is written last

    def of_lead(column: NDArray[Any]) -> NDArray[Any]:
        values = np.zeros(count, column.dtype)
        values[moment[leads]] = column[leads]
        return values

    features: Features = {
        **{f"post {rank}": np.log(by_post[:, -rank] + 0.01) for rank in (1, 2, 3, 6)},
        "best post": by_post[:, -1],
        "all posts": np.log(by_post.sum(1) + 0.01),
        **{f"lead's {name}": of_lead(passages.features[name]) for name in LEAD_FEATURES},
    }
    return Reports(features, of_lead(passages.table[:, WORDING]))


def look_closer(stream: Stream, focus: Focus, keywords: Keywords) -> Reports:
    profiles = profiles_of(stream, focus, keywords)
    passages = find_passages(profiles)
    return describe_reports(profiles, passages, score_passages(profiles, passages))

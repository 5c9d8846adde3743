"""The default detector: a moment begins where people's own posts suddenly grow in number or change their words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastsum.clock import MINUTE, SECOND
from fastsum.kernels.arrays import Floats, Ints
from fastsum.moments.bins import Bins, choose_bins, recorded_since
from fastsum.moments.evidence import (
    LISTED,
    OPEN_SHARE,
    TOP_WORDS,
    Stream,
    Windows,
    reduce_posts,
    volume_evidence,
    word_evidence,
)
from fastsum.moments.slices import Event, Slice
from fastsum.settings import Settings
from fastsum.text.noise.copies import OWN, TEMPLATE
from fastsum.text.posts import Posts
from fastsum.text.tokenizer import marks

# docs/method.md explains these, and how they were chosen.
WINDOW_POSTS = 45  # in the window that opens at each bin, within the limits below
SHORTEST_WINDOW = 40 * SECOND
SHORTEST_LIVE_WINDOW = 30 * SECOND
LONGEST_WINDOW = 90 * SECOND
RECENT = 150 * SECOND  # words must rise against this much of the past
PAST = 10 * MINUTE  # and against this much
VOLUME_PAST, VOLUME_POSTS = 2 * MINUTE, 30  # volume must rise against this long, or longer to hold so many
WARM_UP = MINUTE  # after the start of a recording or a gap, before anything can be compared

FEELING_WEIGHT, NUMBER_WEIGHT, TERM_WEIGHT = 0.3, 0.5, 2.5
RANK_WEIGHTS = np.array([1, 0.8, 0.64, 0])  # of a bin's top words
LEVEL, LEVEL_POWER, LEAST_LEVEL = 1.35, 0.45, 2.0  # ordinary word evidence, as a power of the posts in a window
VOLUME_UNIT = 5.0
CROWD = 350  # posts in a window, above which evidence is per post: in a large enough crowd any ripple is significant
THREAD_BANTER = 8.0  # in a thread, word evidence up to this is ignored
THREAD_WORDS, THREAD_VOLUME = 0.5, 1.7  # weights in a thread, against 1 on an open network
THRESHOLD = 2.8
PROOF = 1.5  # weaker moments are believed only in a stream that has one this strong

LEAD, SETTLE = 40 * SECOND, 45 * SECOND  # a peak tops the evidence for this long before and after
LIVE_SETTLE = 15 * SECOND
CLOSE, ECHO = MINUTE, 2 * MINUTE
SHADOW = 0.15  # of a close peak's strength, below which other words do not set a peak apart

TELLING_POSTS = 200  # that a moment is told from, within the limits below
TELLING_LEAD, SHORTEST_TELLING, LONGEST_TELLING = 10 * SECOND, 70 * SECOND, 150 * SECOND


class Evidence(NamedTuple):
    strength: Floats  # for each bin, as a multiple of the threshold
    words: Ints  # hashes of its top words
    scores: Floats  # and theirs
    window_end: Ints
    posts: Ints  # running total of people's own


def detect(part: Slice, settings: Settings) -> Iterator[Event]:
    bins = choose_bins(part.posts.time, part.start, part.end)
    if bins.size == 0 or not len(part.posts):
        return
    evidence = weigh(part, bins)
    strength = evidence.strength * settings.sensitivity
    lead, settle = (max(span // bins.width, 1) for span in (LEAD, LIVE_SETTLE if part.live else SETTLE))
    highest = sliding_window_view(np.pad(strength, (lead, settle)), lead + settle + 1).max(axis=1)
    peaks = np.flatnonzero((strength > 1) & (strength == highest) & (np.diff(strength, prepend=0) > 0)).tolist()
    onsets = [peak for peak in peaks if not any(_is_part_of(peak, other, evidence, bins, part.live) for other in peaks)]

    proof = part.strongest if part.live else max(strength[onsets], default=0)
    for onset, following in zip(onsets, [*onsets[1:], bins.size], strict=False):
        if part.live:
            end = evidence.window_end[onset + settle] if onset + settle < bins.size else bins.size + 1
        else:
            enough = np.searchsorted(evidence.posts, evidence.posts[onset] + TELLING_POSTS) - onset
            length = min(max(enough, bins.spanning(SHORTEST_TELLING)), bins.spanning(LONGEST_TELLING))
            end = min(onset + length, following)
        proof = max(proof, strength[onset]) if bins.time(end) > part.after else proof
        if proof < PROOF:
            continue
        time = bins.time(onset)
        yield Event(time, time - TELLING_LEAD // bins.width * bins.width, bins.time(end), float(strength[onset]))


def weigh(part: Slice, bins: Bins) -> Evidence:
    posts = part.posts
    places = bins.of(posts.time[: posts.time.searchsorted(bins.time(bins.size))])
    weights, hashes, kinds = _word_weights(posts)
    counts = np.zeros((len(weights), LISTED + 1), np.int32)
    stream = _reduce(posts, places, kinds, bins)

    now = np.arange(bins.size)
    since = recorded_since(bins, places[~posts.reposts[: len(places)]])
    past = np.maximum(now - bins.spanning(PAST), since)
    before = stream.posts[now] - stream.posts[past]
    rate = (before + 1) / np.maximum(now - past, 1)
    shortest = bins.spanning(SHORTEST_LIVE_WINDOW if part.live else SHORTEST_WINDOW)
    length = np.clip(np.ceil(WINDOW_POSTS / rate).astype(np.int64), shortest, bins.spanning(LONGEST_WINDOW))
    length[now - since < bins.spanning(WARM_UP)] = shortest
    window_end = np.maximum.accumulate(now + length)
    windows = Windows(np.minimum(window_end, bins.size), np.maximum(now - bins.spanning(RECENT), since), past)

    scores, words = np.zeros((bins.size, TOP_WORDS)), np.zeros((bins.size, TOP_WORDS), np.int64)
    listed, bounds = np.empty((2, len(weights) + 1), np.int32), np.empty(len(weights) + 1)
    word_evidence(stream, windows, weights, hashes, counts, listed, bounds, scores, words)
    per_bin = part.standing_for(bins.start + now * bins.width, bins.width, np.diff(stream.posts))
    running, by_volume = np.append(0, np.cumsum(per_bin)), np.empty(bins.size)
    look_back = np.maximum(bins.spanning(VOLUME_PAST), (VOLUME_POSTS / rate).astype(np.int64))
    volume_since = np.maximum(now - look_back, past)
    volume_evidence(running, windows.end, volume_since, by_volume)

    usual = np.maximum(rate * length, 1)
    level = np.maximum(LEVEL * usual**LEVEL_POWER, LEAST_LEVEL) * np.maximum(usual / CROWD, 1) ** (1 - LEVEL_POWER)
    crowd = (running[now] - running[volume_since]) / np.maximum(now - volume_since, 1) * length / CROWD
    strength = _mix(
        by_words=(scores * RANK_WEIGHTS).sum(1) / level,
        by_volume=by_volume / VOLUME_UNIT / np.maximum(crowd, 1),
        tagged=(stream.tagged[now] - stream.tagged[past]) / (before + 1),
    )
    strength[(now - since < bins.spanning(WARM_UP)) | (before == 0) | (since[windows.end - 1] > since)] = 0
    return Evidence(strength, words, scores, window_end, stream.posts)


def _mix(by_words: Floats, by_volume: Floats, tagged: Floats) -> Floats:
    """On an open network people tell others what happened, so their words are the better sign. In a thread all watch
    together and talk to each other: jokes burst like events, and only the size of the reaction tells them apart.
    """
    openness = np.minimum(tagged / OPEN_SHARE, 1)
    in_thread = THREAD_WORDS * np.maximum(by_words - THREAD_BANTER, 0) + THREAD_VOLUME * by_volume
    return (openness * (by_words + by_volume) + (1 - openness) * in_thread) / THRESHOLD


def _word_weights(posts: Posts) -> tuple[Floats, Ints, Ints]:
    """Weights and hashes of the words, with the user's kinds of event as further words; and each post's kind."""
    size, extra = len(posts.vocabulary), len(posts.lexicon.kinds)
    traits = posts.vocabulary.table.traits[:size]
    weights = np.append(np.ones(size), np.full(extra, TERM_WEIGHT))
    weights[:size][traits & (marks.OPINION | marks.ABUSE) != 0] = FEELING_WEIGHT
    weights[:size][traits & (marks.NUMBER | marks.SCORE) == marks.NUMBER] = NUMBER_WEIGHT
    hashes = np.append(posts.word_hashes, np.arange(1, extra + 1))
    return weights, hashes, np.where(posts.kinds >= 0, posts.kinds + size, 0)


def _reduce(posts: Posts, places: Ints, kinds: Ints, bins: Bins) -> Stream:
    verdicts = np.where(posts.spam & (posts.copies == OWN), np.uint8(TEMPLATE), posts.copies)
    totals = np.zeros((3, bins.size + 1), np.int64)
    stream = Stream(np.empty(posts.content.firsts[-1] + len(posts) + 1, np.int32), *totals)
    reduce_posts(posts.content, posts.tokens.post_marks, places, verdicts, kinds, stream)
    np.cumsum(totals, axis=1, out=totals)
    return stream


def _is_part_of(peak: int, other: int, evidence: Evidence, bins: Bins, live: bool) -> bool:
    """Whether a peak is an echo of another, or the first stirring of it. Live, the earlier has been reported."""
    distance = (peak - other) * bins.width
    if distance == 0 or not (0 if live else -CLOSE) <= distance <= ECHO:
        return False
    share = evidence.strength[peak] / evidence.strength[other]
    alike = _alike(max(peak, other), min(peak, other), evidence)
    if distance < 0:
        return share < (1 if alike else SHADOW)
    if distance <= CLOSE:
        return (live or share < 1) if alike else share < SHADOW
    return alike and share < 1


def _alike(later: int, earlier: int, evidence: Evidence) -> bool:
    """Whether most of the later peak's word evidence is for the earlier one's words."""
    known, scores = evidence.words[earlier].tolist(), evidence.scores[later]
    return 2 * scores[[word in known for word in evidence.words[later].tolist()]].sum() > scores.sum()

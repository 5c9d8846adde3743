"""Kernels that weigh, for each bin of time, the evidence that something began in it.

Counts slide over flat lists of words, so time is linear in the tokens and no table of bins by words exists.
"""

import math
from typing import NamedTuple

import numpy as np

from fastsum.kernels.arrays import Floats, Ints
from fastsum.kernels.jit import kernel, step, unsigned, wide
from fastsum.text.content import WAY_BITS, Content, is_tag
from fastsum.text.noise.copies import COPY, OWN
from fastsum.text.tokenizer.marks import HASHTAG

TOP_WORDS = 4
LEAST_SCORE = 1.5  # a word that rose less is noise
MOST_HASHTAGS = 4  # a post with more different ones is after attention, not about the event
OPEN_SHARE = 0.3  # of posts with a hashtag, from which a stream is wholly an open network and not a thread
UNSEEN = 0.5  # posts, credited to every word's past so that a new one is not infinitely surprising
RECENT_TRUST = 10  # the recent past counts as if it held this many times its posts: it only has to veto
TEMPLATE_DOUBT = 0.3  # each templated post with a word raises what is expected of it by this much
NOW, TEMPLATED, RECENT, PAST, LISTED = range(5)
X_LOG_X = np.append(0, np.arange(1, 2048) / 2 * np.log(np.arange(1, 2048) / 2))  # in steps of UNSEEN


class Stream(NamedTuple):
    """Posts reduced to their distinct content words. Bin b has the entries from starts[b] to starts[b + 1]."""

    entries: Ints  # twice a word's id, plus one if its post was templated
    starts: Ints
    posts: Ints  # people's own, before each bin
    tagged: Ints  # those of them with a hashtag


class Windows(NamedTuple):
    """For each bin: the window that opens there ends at `end`, and is compared with the bins since the other two."""

    end: Ints
    recent: Ints
    past: Ints


@step
def excess(count: float, exposure: float, count_before: float, exposure_before: float) -> float:
    """The log-likelihood ratio of two Poisson rates against one, or 0 unless the rate has risen."""
    if count * exposure_before <= count_before * exposure:
        return 0.0
    rate = (count + count_before) / (exposure + exposure_before)
    before = count_before * math.log(count_before / (exposure_before * rate)) if count_before > 0 else 0.0
    return count * math.log(count / (exposure * rate)) + before


@kernel
def reduce_posts(content: Content, post_marks: Ints, bins: Ints, verdicts: Ints, kinds: Ints, stream: Stream) -> None:
    """Fill in `stream` with totals per bin. `kinds` gives a post one more word, if it is above 0."""
    written = 0
    for post in range(len(bins)):
        if verdicts[post] == COPY:
            continue
        first, tags, templated = written, 0, verdicts[post] != OWN
        for place in range(content.firsts[post], content.firsts[post + 1]):
            entry = content.entries[unsigned(place)]
            stream.entries[unsigned(written)] = 2 * (entry >> WAY_BITS) + templated
            written += not is_tag(entry)
            tags += is_tag(entry)
        if kinds[post] > 0:
            stream.entries[written] = 2 * kinds[post] + templated
            written += 1
        after = bins[post] + 1
        if verdicts[post] == OWN and tags <= MOST_HASHTAGS:
            stream.posts[after] += 1
            stream.tagged[after] += post_marks[post] & HASHTAG != 0
        elif not templated:
            for entry in range(first, written):
                stream.entries[entry] |= 1
        stream.starts[after] += written - first


@step
def _forget(stream: Stream, first: int, end: int, counts: Ints, column: int) -> None:
    for entry in stream.entries[stream.starts[first] : stream.starts[end]]:
        counts[unsigned(entry >> 1), column] -= 1 - (entry & 1)


@kernel
def word_evidence(
    stream: Stream,
    windows: Windows,
    weights: Floats,
    hashes: Ints,
    counts: Ints,
    listed: Ints,
    bounds: Floats,
    top: Floats,
    top_words: Ints,
) -> None:
    """For each bin, the words whose share rose most against both the recent and the longer past, best first."""
    entries, starts, posts = stream.entries, stream.starts, stream.posts
    end = recent = past = active = wide(0)
    for now in range(len(top)):
        for entry in entries[starts[end] : starts[windows.end[now]]]:
            word = unsigned(entry >> 1)
            counts[word, unsigned(entry & 1)] += 1
            joins = (counts[word, NOW] > 1) & (counts[word, LISTED] == 0)
            counts[word, LISTED] += joins
            listed[0, unsigned(active)] = word
            active += joins
        _forget(stream, recent, windows.recent[now], counts, RECENT)
        _forget(stream, past, windows.past[now], counts, PAST)
        end, recent, past = windows.end[now], windows.recent[now], windows.past[now]
        size = float(posts[end] - posts[now])
        recent_size = RECENT_TRUST * float(posts[now] - posts[recent]) + 1
        past_size = float(posts[now] - posts[past]) + 1
        now_surprise, past_surprise = math.log(1 + past_size / size) / 2, math.log(1 + size / past_size) / 2

        # Without branches: drop the words that have left the window, and note those that may matter.
        kept = likely = 0
        for place in range(active):
            word = unsigned(listed[0, unsigned(place)])
            twice, before = 2 * counts[word, NOW], 2 * counts[word, PAST] + 1
            # An upper bound on its score, with no templates and no veto, from a table in place of logarithms.
            both = min(twice + before, len(X_LOG_X) - 1)
            mixing = (
                X_LOG_X[unsigned(min(twice, both))] + X_LOG_X[unsigned(min(before, both))] - X_LOG_X[unsigned(both)]
            )
            bound = weights[word] * (mixing + twice * now_surprise + before * past_surprise)
            stays, rose = twice > 2, twice * past_size > before * size
            counts[word, LISTED] = stays
            listed[0, unsigned(kept)] = listed[1, unsigned(likely)] = word
            bounds[unsigned(likely)] = np.inf if both < twice + before else bound
            kept += stays
            likely += stays & rose & (bounds[unsigned(likely)] >= LEAST_SCORE)
        active = kept

        for place in range(likely):
            if bounds[place] < top[now, TOP_WORDS - 1] - 1e-9:
                continue
            word = unsigned(listed[1, place])
            count = float(counts[word, NOW])
            doubt = TEMPLATE_DOUBT * counts[word, TEMPLATED] / size
            in_past = counts[word, PAST] + UNSEEN + doubt * past_size
            in_recent = RECENT_TRUST * counts[word, RECENT] + doubt * recent_size
            score = weights[word] * min(
                excess(count, size, in_past, past_size), excess(count, size, in_recent, recent_size)
            )
            name = hashes[word]
            for rank in range(TOP_WORDS if score >= LEAST_SCORE else 0):
                if score > top[now, rank] or (0 < score == top[now, rank] and name > top_words[now, rank]):
                    score, top[now, rank] = top[now, rank], score
                    name, top_words[now, rank] = top_words[now, rank], name

        for entry in entries[starts[now] : starts[now + 1]]:
            word = unsigned(entry >> 1)
            counts[word, unsigned(entry & 1)] -= 1
            counts[word, RECENT] += 1 - (entry & 1)
            counts[word, PAST] += 1 - (entry & 1)


@kernel
def volume_evidence(posts: Floats, end: Ints, since: Ints, evidence: Floats) -> None:
    """For each bin, how far the rate of posts up to `end` exceeds that from `since`. `posts` is a running total."""
    for now in range(len(evidence)):
        ahead, behind = posts[end[now]] - posts[now], posts[now] - posts[since[now]]
        evidence[now] = excess(ahead, float(end[now] - now), behind, float(now - since[now]))

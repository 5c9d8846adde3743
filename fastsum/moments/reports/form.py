"""How a passage reads: as a report, or as a joke, a wish, a question or a complaint. The same in every language."""

import numpy as np

from fastsum.kernels.arrays import Float32s, Int64s
from fastsum.kernels.jit import kernel, unsigned
from fastsum.models.network import Features, as_rows, predict
from fastsum.models.word_weights import REPORT
from fastsum.moments.stream import Stream
from fastsum.text.tokenizer import marks as m
from fastsum.text.tokenizer.tokens import Tokens

# Each kind of token is counted: those whose marks, of the first set, are exactly the second.
KINDS = {
    "words": (m.NOT_PROSE | m.NUMBER | m.HASHTAG, 0),
    "shouts": (m.SHOUTED | m.HASHTAG, m.SHOUTED),
    "names": (m.CAPITAL | m.SHOUTED | m.HASHTAG | m.OPENS, m.CAPITAL),
    "stop words": (m.STOP, m.STOP),
    "hashtags": (m.HASHTAG, m.HASHTAG),
    "mentions": (m.MENTION, m.MENTION),
    "symbols": (m.SYMBOL, m.SYMBOL),
    "numbers": (m.NUMBER | m.SCORE, m.NUMBER),
    "scores": (m.SCORE, m.SCORE),
    "sentences": (m.OPENS, m.OPENS),
    "questions": (m.ASKS, m.ASKS),
    "ellipses": (m.TRAILS, m.TRAILS),
    "abuse": (m.ABUSE, m.ABUSE),
    "laughter": (m.LAUGHTER, m.LAUGHTER),
}
_MASKS, _VALUES = np.array(list(KINDS.values()), np.int32).T.copy()
TOTAL, LOWEST, HIGHEST = range(len(KINDS), len(KINDS) + 3)  # of its words' REPORT weights
MOST_COUNTED = 3  # more of a kind say nothing new


@kernel
def _count(tokens: Tokens, spans: Int64s, weights: Float32s, counts: Float32s) -> None:
    for span in range(len(spans)):
        row = counts[span]
        for token in range(spans[span, 1], spans[span, 2]):
            mark, report = tokens.marks[unsigned(token)], weights[unsigned(tokens.ids[unsigned(token)]), REPORT]
            for kind in range(len(_MASKS)):
                row[kind] += np.float32(mark & _MASKS[kind] == _VALUES[kind])
            row[TOTAL], row[LOWEST], row[HIGHEST] = (
                row[TOTAL] + report,
                min(row[LOWEST], report),
                max(row[HIGHEST], report),
            )


def describe_form(tokens: Tokens, spans: Int64s, weights: Float32s) -> Features:
    """`spans` has rows of (post, first token, end), none of them empty."""
    table = np.zeros((len(spans), HIGHEST + 1), np.float32)
    _count(tokens, spans, weights, table)
    counts, (post, first, end) = dict(zip(KINDS, table.T, strict=False)), spans.T
    words, size = counts.pop("words") + 1, (end - first).astype(np.float32)
    return {
        "tokens": np.log1p(size),
        "bytes": np.log((tokens.positions[end - 1] - tokens.positions[first] + 6).astype(np.float32)),
        "words": np.log(words),
        **{f"share of {kind}": counts[kind] / words for kind in ("shouts", "names", "stop words")},
        **{kind: np.minimum(count, MOST_COUNTED) for kind, count in counts.items() if kind != "stop words"},
        "capital": tokens.marks[first] & (m.CAPITAL | m.NUMBER | m.HASHTAG) != 0,
        "link": tokens.post_marks[post] & m.LINK != 0,
        "report weight": table[:, TOTAL] / np.sqrt(size + 3),
        "lowest report weight": table[:, LOWEST],
        "highest report weight": table[:, HIGHEST],
    }


def grade(stream: Stream, form: Features) -> Float32s:
    """From 0 to 1, which is a clean report."""
    return predict(stream.model.networks["form"], as_rows(form))

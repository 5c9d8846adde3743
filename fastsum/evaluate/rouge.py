"""ROUGE-1, ROUGE-2 and ROUGE-SU (Lin, 2004), counted as the ROUGE-1.5.5 script counts them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from fastsum.errors import InputError
from fastsum.evaluate.references import Passage, Reference, text_of
from fastsum.evaluate.timed import f_measure, is_on_time
from fastsum.summary import Moment, Summary

SKIP = 4  # the most words between the two of a skip bigram, as in ROUGE-SU4
Grams = Counter[str | tuple[str, str]]


@dataclass(frozen=True)
class Overlap:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class RougeScore:
    rouge_1: Overlap
    rouge_2: Overlap
    rouge_su: Overlap
    moments_scored: int | None = None  # with timed references: the moments that the scores are means of
    passages_missed: int | None = None  # and the passages with no moment at their time

    def by_name(self) -> dict[str, Overlap]:
        return {"ROUGE-1": self.rouge_1, "ROUGE-2": self.rouge_2, "ROUGE-SU": self.rouge_su}


def score_rouge(
    summary: Summary | Sequence[Moment], references: Reference | Sequence[Reference], *, stem: bool = False
) -> RougeScore:
    """Score moment by moment if every reference is timed, and otherwise whole. `stem` compares Porter stems."""
    moments = summary.moments if isinstance(summary, Summary) else summary
    if not references:
        raise InputError("there is no reference to score against; give at least one")
    listed = _listed(references)
    if any(isinstance(reference, str) for reference in listed):
        texts = [r if isinstance(r, str) else " ".join(passage.text for passage in r) for r in listed]
        return RougeScore(*_overlaps(" ".join(map(text_of, moments)), texts, stem))
    return _score_by_moment(moments, [r for r in listed if not isinstance(r, str)], stem)


def _listed(references: Reference | Sequence[Reference]) -> list[Reference]:
    if isinstance(references, str):
        return [references]
    passages = tuple(item for item in references if isinstance(item, Passage))
    return [passages] if passages else [item for item in references if not isinstance(item, Passage)]


def _score_by_moment(moments: Sequence[Moment], references: list[tuple[Passage, ...]], stem: bool) -> RougeScore:
    """Each passage goes to the nearest moment that is on time for it."""
    texts: defaultdict[int, defaultdict[int, str]] = defaultdict(lambda: defaultdict(str))  # by moment and reference
    missed = 0
    for writer, reference in enumerate(references):
        for passage in reference:
            near = [(abs(m.time - passage.time), n) for n, m in enumerate(moments) if is_on_time(m.time, passage.time)]
            if near:
                texts[min(near)[1]][writer] += " " + passage.text
            else:
                missed += 1
    scores = [_overlaps(text_of(moments[n]), list(written.values()), stem) for n, written in texts.items()]
    one, two, skip = (_mean([score[measure] for score in scores]) for measure in range(3))
    return RougeScore(one, two, skip, moments_scored=len(scores), passages_missed=missed)


def _mean(overlaps: list[Overlap]) -> Overlap:
    if not overlaps:
        return Overlap(0.0, 0.0, 0.0)
    return Overlap(
        fmean(o.precision for o in overlaps), fmean(o.recall for o in overlaps), fmean(o.f1 for o in overlaps)
    )


def _overlaps(text: str, references: list[str], stem: bool) -> tuple[Overlap, Overlap, Overlap]:
    ours, theirs = _words(text, stem), [_words(reference, stem) for reference in references]

    def overlap(grams_of: Callable[[list[str]], Grams]) -> Overlap:
        """Counts are pooled over the references."""
        found, wanted = grams_of(ours), [grams_of(words) for words in theirs]
        shared = sum((found & grams).total() for grams in wanted)
        if not shared:
            return Overlap(0.0, 0.0, 0.0)
        precision, recall = shared / (found.total() * len(wanted)), shared / sum(grams.total() for grams in wanted)
        return Overlap(precision, recall, f_measure(precision, recall))

    return overlap(Counter), overlap(lambda words: Counter(pairwise(words))), overlap(_skip_grams)


def _skip_grams(words: list[str]) -> Grams:
    # The original script leaves out the last word's unigram, and published scores come from it.
    grams: Grams = Counter(words[:-1])
    for distance in range(1, SKIP + 2):
        grams.update(zip(words, words[distance:], strict=False))
    return grams


def _words(text: str, stem: bool) -> list[str]:
    text = unicodedata.normalize("NFC", text).lower()
    # `\w` would cut words of Indic scripts at their vowel signs.
    signs = "".join(c for c in set(text) if unicodedata.category(c).startswith("M"))
    words = re.findall(rf"\w[\w{signs}]*", text.replace("_", " "))
    if not stem:
        return words
    import Stemmer

    return Stemmer.Stemmer("porter").stemWords(words)

from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

from fastsum.serve.answers import Answers
from fastsum.serve.questions import Question


def test_half_a_season_is_cut_from_the_whole_and_one_match_is_summarized_once(season):
    whole, asked = season(12), []
    answers = Answers(SimpleNamespace(summarize=lambda **options: asked.append(options) or whole))
    since = whole.stretches[2].start + timedelta(hours=1)
    half = answers.to(Question(since, whole.stretches[8].end))
    assert (half.stretches, asked) == (whole.stretches[2:9], [{}])
    assert [(m.time, m.stretch + 2) for m in half.moments] == [(m.time, m.stretch) for m in whole.moments[62:225]]
    assert answers.to(Question(since, whole.stretches[8].end), with_all_counts=True).counts == whole.counts

    for moments in (5, "all"):
        answers.to(Question(since, whole.stretches[2].end, moments=moments, curves=("goal",)))
    assert asked[2:] == [{"since": since, "until": whole.stretches[2].end}]


def test_zooming_in_on_a_moment_never_loses_it(archive):
    answers = Answers(archive)
    for moment in answers.whole.moments:
        assert answers.to(Question(moment.time, moment.time + timedelta(minutes=2))).moments


def test_a_span_keeps_the_moments_that_it_misses_and_tells_none_twice(season):
    whole = season(1)
    missed, found, later = whole.moments[:3]
    # Found again a little later, with a long window that happens to hold the missed one.
    slow = replace(found, time=found.time + timedelta(seconds=20), start=whole.stretches[0].start, sentences=())
    fresh = replace(whole, moments=(slow,))
    answers = Answers(SimpleNamespace(summarize=lambda **options: fresh if options else whole))
    assert answers.to(Question(missed.start, later.start)).moments == (missed, slow)

from dataclasses import astuple
from random import Random

import pytest
from pytest import approx

from fastsum import InputError
from fastsum.evaluate import Passage, load_reference, score_rouge


def test_worked_case(moment):
    score = score_rouge([moment(0, "Okafor scores,"), moment(9, "again!")], ["Okafor scores once again"])
    assert astuple(score.rouge_1) == approx((3 / 3, 3 / 4, 6 / 7))
    assert astuple(score.rouge_2) == approx((1 / 2, 1 / 3, 2 / 5))
    # 3 pairs and 2 unigrams, all among the reference's 6 pairs and 3 unigrams.
    assert astuple(score.rouge_su) == approx((5 / 5, 5 / 9, 5 / 7))


def test_references_are_pooled_and_repeats_are_clipped(moment):
    score = score_rouge([moment(0, "goal goal goal")], ["goal", "a goal a goal"])
    assert (score.rouge_1.precision, score.rouge_1.recall) == (3 / 6, 3 / 5)


def test_stems_and_other_scripts(moment):
    assert score_rouge([moment(0, "scoring")], "scores").rouge_1.f1 == 0
    assert score_rouge([moment(0, "scoring")], "scores", stem=True).rouge_1.f1 == 1
    assert score_rouge([moment(0, "विकेट गिरा")], "विकेट").rouge_1.precision == 1 / 2


def test_timed_references_score_each_moment_against_its_own_passages(at, moment):
    moments = [moment(0, "red card"), moment(100, "late goal"), moment(5000, "nobody wrote of this")]
    reference = (Passage(at(10), "red card"), Passage(at(90), "red goal"), Passage(at(900), "half time"))
    score = score_rouge(moments, [reference])
    assert (score.rouge_1.f1, score.rouge_2.f1, score.moments_scored, score.passages_missed) == (0.75, 0.5, 2, 1)
    assert score_rouge(moments, reference) == score
    assert score_rouge(moments, [reference, "a plain one"]).moments_scored is None
    assert score_rouge([], [reference]).rouge_1.f1 == 0


@pytest.mark.filterwarnings("ignore")
def test_agrees_with_rouge_metric(moment):
    peer = pytest.importorskip("rouge_metric").PyRouge(rouge_n=(1, 2), rouge_l=False, rouge_su=True, skip_gap=4)
    random = Random(0)
    for _ in range(100):
        texts = [" ".join(random.choices("abcdefg", k=random.randint(1, 30))) for _ in range(random.randint(2, 4))]
        ours, theirs = score_rouge([moment(0, texts[0])], texts[1:]), peer.evaluate(texts[:1], [texts[1:]])
        for name, overlap in {"rouge-1": ours.rouge_1, "rouge-2": ours.rouge_2, "rouge-su4": ours.rouge_su}.items():
            assert astuple(overlap) == approx([theirs[name][part] for part in "prf"])


def test_loads_plain_and_timed_references(tmp_path, at):
    (tmp_path / "a.txt").write_text("Café wins.\n", encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "a.json").write_text('[{"time": "2024-03-16T19:00:00Z", "text": "Kick-off"}]')
    (tmp_path / "empty.txt").write_text("\n")
    assert load_reference(tmp_path / "a.txt") == "Café wins."
    assert load_reference(tmp_path / "a.json") == (Passage(at(0), "Kick-off"),)
    with pytest.raises(InputError, match="is empty"):
        load_reference(tmp_path / "empty.txt")

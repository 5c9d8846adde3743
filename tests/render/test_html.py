from dataclasses import replace

from fastsum.render.page import saved
from fastsum.summary import Counts


def test_a_season_fits_whole_in_two_megabytes(season):
    page = season(70).render("html")
    assert len(page.encode()) < 2_000_000
    assert page.count("<details id=") == 1750
    assert "To stay small" not in page


def test_a_page_past_the_limit_keeps_the_strongest_and_says_so(season, monkeypatch):
    monkeypatch.setattr(saved, "LARGEST_PAGE", 160_000)
    summary = season(9)
    page = summary.render("html")
    assert len(page.encode()) <= 160_000
    assert f"shows the strongest {page.count('<details id=')} moments" in page
    assert summary.strongest(1).moments[0].sentences[0].text in page


def test_the_sentences_can_be_read_without_scripts(summary):
    page = summary.render("html")
    assert all(sentence.text in page for moment in summary.moments for sentence in moment.sentences)


def test_a_keywords_posts_are_counted_without_rows_that_were_never_searched(summary):
    held = sum(stretch.posts for stretch in summary.stretches)
    counts = Counts(held + 5310, {"keyword": 5000, "deleted": 300, "outside_stretches": 10})
    assert f"<b>{held + 10:,} posts</b>" in replace(summary, counts=counts).render("html")

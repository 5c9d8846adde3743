"""The workbench in a browser, against the real server."""

import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import fastsum
from tests.render.browsing import OPEN, PHONE, accessibility_faults, chromium_only, expect, fragment, zoom

MOMENTS = "#timeline details"


@pytest.fixture
def page(browse, client):
    page = browse(client.address)
    expect(page.locator(".dot").first).to_be_visible()
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def ask(page, words, button):
    page.locator("#words").fill(words)
    press(page, button)


def open_the_strongest(page):
    """Which is a goal, whatever else the models find."""
    page.locator(".flag").first.click()


def name_it(page, title):
    page.locator("#name").fill(title)
    page.keyboard.press("Enter")


def test_zooming_summarizes_again_and_the_address_holds_the_view(page):
    whole = page.locator(".kicker").inner_text()
    zoom(page, 0.55, 0.99)
    expect(page.locator(".kicker")).to_contain_text(re.compile(r"20:0\d–2"))
    page.locator(MOMENTS).last.click()
    opened = page.locator(OPEN).get_attribute("id")
    page.reload()
    expect(page.locator(OPEN)).to_have_id(opened)
    expect(page.locator(".kicker")).to_contain_text(re.compile(r"20:0\d–2"))
    page.evaluate("history.back()")
    expect(page.locator(".kicker")).to_have_text(whole, use_inner_text=True)
    expect(page.locator(OPEN)).to_have_count(0)


def test_a_keyword_narrows_and_a_curve_is_drawn(page, archive):
    ask(page, "goal", "Summarize")
    expect(page.locator(".standfirst")).to_contain_text(f"{archive.posts(keywords=['goal']).total:,} posts with “goal”")
    ask(page, "card, whistle", "Draw")
    expect(page.locator(".chip")).to_have_text(["goal", "card", "whistle"])
    assert fragment(page) == "#keyword=goal&curve=card&curve=whistle"
    press(page, "Remove the keyword goal")
    expect(page.locator(".standfirst")).to_contain_text("40,000 posts")
    page.locator(".u-over").hover()
    expect(page.locator("#readout")).to_contain_text("whistle")


def test_a_keyword_that_no_post_has_can_be_taken_back(page):
    ask(page, "xylophone", "Summarize")
    expect(page.locator(".empty")).to_contain_text("No post was left")
    press(page, "Remove the keyword xylophone")
    expect(page.locator(".dot").first).to_be_visible()


def test_the_posts_of_a_moment_are_searched_paged_and_quoted(page):
    open_the_strongest(page)
    press(page, "Read its posts")
    expect(page.locator("#post-count")).to_contain_text("1–50 of")
    page.locator("#search").fill("BRAvSOL")
    expect(page.locator("#post-list li:has(mark)")).to_have_count(50)
    press(page, "Later →")
    expect(page.locator("#post-count")).to_contain_text("51–100 of")
    page.reload()
    expect(page.locator("#post-count")).to_contain_text("51–100 of")
    text = page.locator("#post-list q").first.inner_text()
    page.locator("#post-list button").first.click()
    expect(page.locator(f"{OPEN} q").first).to_have_text(text)
    expect(page.locator("#posts")).to_be_hidden()
    expect(page.locator(f"{OPEN} summary")).to_be_focused()


def test_each_edit_survives_a_reload_and_can_be_undone(page):
    before = page.locator(f"{MOMENTS} summary").all_inner_texts()
    press(page, "Set title")
    name_it(page, "Cup <b>final</b>")
    expect(page.locator("h1")).to_have_text("Cup <b>final</b>")
    page.locator(MOMENTS).first.click()
    press(page, "Rename")
    name_it(page, "They are off")
    expect(page.locator(".flag.chosen")).to_contain_text("They are off")
    press(page, "Merge with next")
    expect(page.locator(MOMENTS)).to_have_count(len(before) - 1)
    press(page, "Drop")
    expect(page.locator(MOMENTS)).to_have_count(len(before) - 2)
    press(page, "Posts")
    press(page, "Add as a moment")
    name_it(page, "Waiting")
    expect(page.locator(f"{OPEN} summary b")).to_have_text("Waiting")

    page.reload()
    expect(page.locator(MOMENTS)).to_have_count(len(before) - 1)
    expect(page.locator("#undo")).to_be_enabled()
    for undone in ("added", "dropped", "merged", "renamed", "set"):
        page.keyboard.press("Control+z")
        expect(page.locator("#toast")).to_contain_text(f"Undone: {undone}")
    expect(page.locator("#undo")).to_be_disabled()
    assert page.locator(f"{MOMENTS} summary").all_inner_texts() == before


@chromium_only
def test_export_downloads_the_view(page):
    page.locator("#limit").select_option("10")
    page.locator("#export summary").click()
    page.locator("#anonymize").check()
    with page.expect_download() as download:
        page.locator("#export [value=json]").click()
    exported = json.loads(Path(download.value.path()).read_bytes())
    assert (download.value.suggested_filename, exported["settings"]["moments"], exported["sources"]) == (
        "timeline.json",
        10,
        [],
    )


def test_a_server_that_has_gone_is_reported_and_the_page_recovers(page):
    page.route("**/view?*", lambda route: route.abort())
    ask(page, "goal", "Summarize")
    expect(page.locator("#toast")).to_contain_text("fastsum does not answer")
    page.unroute("**/view?*")
    ask(page, "goal", "Summarize")
    expect(page.locator(".standfirst")).to_contain_text("with “goal”")


def test_posts_stay_text(browse, start):
    text = "</script><img src=x onerror=alert(1)> {{ 1 }} goal"
    times = [datetime(2024, 3, 16, tzinfo=UTC) + timedelta(seconds=30 * number) for number in range(60)]
    with fastsum.open((times, [text] * 60)) as archive:
        page = browse(start(archive).address)
        expect(page.locator("canvas")).to_be_visible()
        press(page, "Posts")
        expect(page.locator("#post-list q").first).to_have_text(text)
        press(page, "Add as a moment")
        name_it(page, text)
        expect(page.locator(f"{OPEN} q")).to_have_text(text)
        ask(page, "<img src=x>", "Draw")
        expect(page.locator(".chip")).to_have_text("<img src=x>")
        expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark"} | PHONE])
def test_accessibility_and_fit(browse, client, options):
    page = browse(client.address + "#curve=goal", **options)
    expect(page.locator(".chip")).to_have_count(1)
    open_the_strongest(page)
    page.locator("#export summary").click()
    assert accessibility_faults(page) == []
    assert page.locator(".menu").bounding_box()["x"] >= 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(page, "Read its posts")
    expect(page.locator("#post-list li")).to_have_count(50)
    assert accessibility_faults(page) == []

"""The page of a live run in a browser. The test plays the run, so that it knows when each moment comes."""

from dataclasses import replace

import pytest

from fastsum.serve.live import LiveRun
from fastsum.serve.routes import live_app
from tests.render.browsing import OPEN, accessibility_faults, expect

MOMENTS = "#timeline details"


class Stage:
    def __init__(self, match):
        self.match, self.latest = match, replace(match, moments=(), stretches=())
        self.run = LiveRun(lambda: self.latest)

    def show(self, first, end):
        self.latest = replace(self.match, moments=self.match.moments[first:end])


@pytest.fixture
def stage(season):
    return Stage(season(1))


@pytest.fixture
def page(browse, serve, stage):
    page = browse(serve(live_app(stage.run, print)).address)
    expect(page.locator("#connection")).to_have_text("Live")
    return page


def test_moments_come_without_moving_what_is_being_read(page, stage):
    expect(page.locator(".empty")).to_contain_text("No moment yet")
    stage.show(0, 15)
    expect(page.locator(".dot")).to_have_count(15)
    page.locator(MOMENTS).nth(6).click()
    page.evaluate(f"getSelection().selectAllChildren(document.querySelector('{OPEN} .behind q'))")
    place, selected = page.locator(OPEN).bounding_box(), page.evaluate("String(getSelection())")

    stage.show(3, 22)  # the oldest go as new ones come
    expect(page.locator(MOMENTS)).to_have_count(19)
    assert page.locator(OPEN).bounding_box() == pytest.approx(place, abs=1)
    assert page.evaluate("String(getSelection())") == selected != ""
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="Show").click()
    expect(page.locator(f"{OPEN} q").first).not_to_have_text(stage.match.moments[6].sentences[0].text)


def test_the_page_catches_up_after_a_lost_connection(page, stage):
    page.route("**/view?*", lambda route: route.abort())
    expect(page.locator("#connection")).to_have_text("Reconnecting…")
    stage.show(0, 9)
    stage.run.has_ended = True
    page.unroute("**/view?*")
    expect(page.locator(MOMENTS)).to_have_count(9)
    expect(page.locator("#connection")).to_have_text("Ended")

"""The report, as a reader uses it in Chromium."""

import shutil
from dataclasses import replace

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no chromium on the PATH")
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
CHART_IMAGE = "document.querySelector('canvas').toDataURL()"


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, and fails the test on any error, breach of the page's policy, or request."""
    faults = []

    def open_page(html, fragment="", **options):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def test_choosing_on_the_chart_opens_the_moment_and_its_evidence(visit, summary):
    page = visit(summary.render("html", timezone="Europe/Paris"))
    page.locator(".flag", has_text="Okafor").click()
    opened = page.locator("article details[open]")
    expect(opened).to_contain_text("410 posts from 20:04:00 to 20:06:00, at 6.5× the threshold")
    expect(opened.locator("tr").nth(1).locator("td")).to_have_text(["Okafor", "", "212", "1.5"])
    expect(opened).to_contain_text("did you see that?")
    expect(opened.locator("a").first).to_have_attribute("href", summary.moments[0].sentences[0].url)
    dot = page.locator(".dot.chosen").bounding_box()
    page.mouse.move(dot["x"] + dot["width"] / 2, dot["y"] + 60)
    expect(page.locator("#readout")).to_have_text("280 at 20:04, 16 Mar")


def test_choosing_on_the_timeline_shows_it_on_the_chart(visit, summary):
    page = visit(summary.render("html"), "#m0")
    expect(page.locator(".flag.chosen")).to_contain_text("Okafor")
    page.get_by_text("Lindqvist saves").click()
    expect(page.locator(".flag.chosen")).to_have_text("15:02 penalty")
    expect(page.locator("article details[open]")).to_have_count(1)
    assert page.url.endswith("#m2")
    page.get_by_text("Lindqvist saves").click()
    expect(page.locator(".flag.chosen")).to_have_count(0)


def test_keyboard(visit, summary):
    page = visit(summary.render("html"))
    for key in ("ArrowRight", "ArrowRight", "+", "+", "+"):
        page.locator("#chart").press(key)
    expect(page.locator(".flag")).to_have_text(["19:09 Brandt, yellow"])
    page.keyboard.press("0")
    expect(page.locator(".dot")).to_have_count(3)
    page.locator("#m2 summary").press("Enter")
    expect(page.locator(".flag.chosen")).to_contain_text("penalty")


def test_a_season_zooms_to_a_match(visit, season):
    summary = season(12)
    page = visit(summary.render("html"))
    page.locator("#stretch").select_option("7")
    expect(page.locator(".dot")).to_have_count(25)
    expect(page.get_by_role("heading", name="Game 7")).to_be_in_viewport()
    box = page.locator(".u-over").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.2, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.4, box["y"] + 5, steps=3)
    page.mouse.up()
    expect(page.locator(".dot")).to_have_count(5)
    page.locator("#m30 summary").click()
    expect(page.locator("#stretch")).to_have_value("1")
    expect(page.locator("#m30 q:visible")).to_have_text(
        [s.text for s in summary.moments[30].sentences + summary.moments[30].more]
    )


def test_on_a_phone_nothing_overflows_or_hides_under_the_chart(visit, season):
    page = visit(season(2).render("html"), **PHONE)
    page.locator(".flag").first.tap()
    opened = page.locator("article details[open] summary")
    expect(opened).to_be_in_viewport()
    chart = page.locator("#overview").bounding_box()
    assert opened.bounding_box()["y"] >= chart["y"] + chart["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dark_mode_prints_light(visit, summary):
    images = []
    for scheme, paper in (("light", "rgb(251, 249, 244)"), ("dark", "rgb(21, 23, 26)")):
        page = visit(summary.render("html"), color_scheme=scheme)
        expect(page.locator(".dot")).to_have_count(3)
        expect(page.locator("body")).to_have_css("background-color", paper)
        page.evaluate(f"addEventListener('beforeprint', () => window.printed = {CHART_IMAGE})")
        on_screen = page.evaluate(CHART_IMAGE)
        page.pdf()
        images.append((on_screen, page.evaluate("window.printed")))
    (light, printed_light), (dark, printed_dark) = images
    assert light != dark
    assert printed_light == printed_dark != light


@pytest.mark.parametrize("text", ['</script></title>"><img src=x onerror=alert(1)><!-- {{ 1 }}', "javascript:alert(1)"])
def test_posts_stay_text(visit, saying, text):
    page = visit(saying(text).render("html"))
    page.locator(".dot").click()
    expect(page.locator("#m0 q:visible")).to_have_text([text] * 3)
    expect(page.locator("img, #m0 a")).to_have_count(0)
    assert page.title() == text


def test_no_moments_still_shows_the_volume(visit, summary):
    page = visit(replace(summary, moments=()).render("html"))
    expect(page.locator("canvas")).to_be_visible()
    page.locator("#chart").press("ArrowRight")
    expect(page.get_by_text("Nothing stood out.")).to_be_visible()


def test_in_a_notebook(visit, summary):
    frame = visit(summary._repr_html_()).frame_locator("iframe")
    frame.locator(".flag", has_text="Okafor").click()
    expect(frame.locator("details[open]")).to_contain_text("Why it was picked")

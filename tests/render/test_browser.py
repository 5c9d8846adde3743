"""The saved report, as a reader uses it in a browser."""

import json
from dataclasses import replace
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

import pytest

from tests.render.browsing import OPEN, PHONE, accessibility_faults, chromium_only, drag, expect, fragment, middle, zoom

CHART_IMAGE = "document.querySelector('canvas').toDataURL()"


@pytest.fixture
def visit(browse, tmp_path):
    def open_page(html, fragment="", **options):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        return browse(path.as_uri() + fragment, **options)

    return open_page


@pytest.fixture
def crowded(season):
    """A match in which weak moments follow strong ones by a minute and a half, on a level volume with one peak."""
    match = season(1)
    strong = [replace(moment, strength=9.0) for moment in match.moments[2:20:3]]
    later = timedelta(seconds=90)
    weak = [replace(moment, strength=1.0, time=moment.time + later, start=moment.start + later) for moment in strong]
    volume = (100,) * 14 + (2000,) + (100,) * 110
    moments = tuple(sorted(strong + weak, key=lambda moment: moment.time))
    return replace(match, moments=moments, stretches=(replace(match.stretches[0], volume=volume),))


def axis_labels(page):
    """What the chart writes under itself when it is next drawn."""
    page.evaluate("""() => {
        const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;
        window.written = [];
        const clear = pen.clearRect;
        pen.clearRect = function (...area) { written.length = 0; clear.apply(this, area); };
        pen.fillText = function (text, ...place) { written.push(text); write.call(this, text, ...place); };
    }""")
    size = page.viewport_size
    page.set_viewport_size(size | {"width": size["width"] + 1})
    page.wait_for_timeout(100)
    return [text for text in page.evaluate("written") if ":" in text or " " in text]


def test_choosing_on_the_chart_opens_the_moment_and_its_evidence(visit, summary):
    page = visit(summary.render("html", timezone="Europe/Paris"))
    page.locator(".flag", has_text="Okafor").click()
    opened = page.locator(OPEN)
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
    expect(page.locator(OPEN)).to_have_count(1)
    assert fragment(page) == "#m2"
    page.get_by_text("Lindqvist saves").click()
    expect(page.locator(".flag.chosen")).to_have_count(0)
    assert fragment(page) == "#s1"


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
    expect(page.locator("#s7 h2")).to_be_in_viewport()
    zoom(page, 0.2, 0.4)
    expect(page.locator(".dot")).to_have_count(5)
    page.locator("#m30 summary").click()
    expect(page.locator("#stretch")).to_have_value("1")
    expect(page.locator("#m30 q:visible")).to_have_text(
        [s.text for s in summary.moments[30].sentences + summary.moments[30].more]
    )


@chromium_only
def test_on_a_phone_nothing_overflows_or_hides_under_the_chart(visit, season):
    page = visit(season(2).render("html"), **PHONE)
    page.locator(".flag").first.tap()
    opened = page.locator("article details[open] summary")
    expect(opened).to_be_in_viewport()
    chart = page.locator("#overview").bounding_box()
    assert opened.bounding_box()["y"] >= chart["y"] + chart["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@chromium_only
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


@pytest.mark.parametrize("by_touch", [False, pytest.param(True, marks=chromium_only)])
def test_the_middle_of_any_dot_opens_its_own_moment(visit, crowded, by_touch):
    page = visit(crowded.render("html"), **(PHONE if by_touch else {}))
    expect(page.locator(".dot")).to_have_count(len(crowded.moments))
    for number in range(len(crowded.moments)):
        places = sorted(middle(dot) for dot in page.locator(".dot").all())
        (page.touchscreen.tap if by_touch else page.mouse.click)(*places[number])
        expect(page.locator(OPEN)).to_have_id(f"m{number}")


@pytest.mark.parametrize(("minute", "depth", "opened"), [(14.5, 0.06, "m1"), (13.2, 0.5, "m0"), (19, 0.5, "m1")])
def test_a_click_on_the_chart_opens_the_moment_it_is_in_or_else_the_nearest(visit, crowded, minute, depth, opened):
    page = visit(crowded.render("html"))
    expect(page.locator(".dot")).to_have_count(len(crowded.moments))
    box = page.locator(".u-over").bounding_box()
    page.mouse.click(box["x"] + box["width"] * minute / 125, box["y"] + box["height"] * depth)
    expect(page.locator(OPEN)).to_have_id(opened)


def test_a_moment_just_before_a_peak_has_its_dot_on_the_peak(visit, crowded):
    onset = replace(crowded.moments[0], time=crowded.stretches[0].start + timedelta(minutes=13, seconds=57))
    page = visit(replace(crowded, moments=(onset,)).render("html"))
    expect(page.locator(".dot")).to_have_count(1)
    box = page.locator(".u-over").bounding_box()
    assert middle(page.locator(".dot"))[1] < box["y"] + box["height"] * 0.1


def test_address_chart_menu_timeline_and_keys_agree(visit, season):
    def shows(address, match, opened):
        expect(page.locator("#stretch")).to_have_value(str(match))
        expect(page.locator(OPEN)).to_have_count(opened)
        expect(page.locator(".flag.chosen")).to_have_count(opened)
        expect(page.locator(f"#s{match}")).to_be_in_viewport()
        assert fragment(page) == address

    page = visit(season(6).render("html"), "#m30")
    shows("#m30", 1, 1)
    page.locator("#stretch").select_option("4")
    shows("#s4", 4, 0)
    page.reload()
    shows("#s4", 4, 0)
    page.locator("#chart").press("ArrowRight")
    shows("#m100", 4, 1)
    page.locator("#m100 summary").click()
    shows("#s4", 4, 0)
    page.evaluate("history.back()")
    shows("#m30", 1, 1)
    page.locator("#zoom-all").click()
    expect(page.locator(OPEN)).to_have_count(0)
    assert (fragment(page), page.locator("#stretch").input_value()) == ("", "")


def test_a_zoom_is_in_the_address(visit, season):
    page = visit(season(1).render("html"))
    zoom(page, 0.2, 0.4)
    expect(page.locator(".dot")).to_have_count(5)
    expect(page.locator("#m5")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".dot")).to_have_count(5)


@pytest.mark.parametrize("address", ["#m999", "#s99", "#since=x&until=2", "#since=1900-01-01&until=1901-01-01", "#%"])
def test_an_address_that_leads_nowhere_still_shows_the_chart(visit, summary, address):
    expect(visit(summary.render("html"), address).locator("canvas")).to_be_visible()


def test_tab_leads_from_the_chart_to_the_open_moment_and_back(visit, season):
    page = visit(season(4).render("html"), "#m80")
    expect(page.locator(OPEN)).to_have_count(1)
    page.locator("#chart").press("Tab")
    expect(page.locator("#m80 summary")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#chart")).to_be_focused()


def test_selecting_a_quote_leaves_its_moment_open(visit, summary):
    page = visit(summary.render("html"), "#m0")
    expect(page.locator(OPEN)).to_have_count(1)
    box = page.locator("#m0 q").first.bounding_box()
    drag(page, (box["x"] + 1, box["y"] + 10), (box["x"] + 150, box["y"] + 10))
    assert page.evaluate("String(getSelection())").startswith("Okafor heads")
    expect(page.locator(OPEN)).to_have_count(1)


@chromium_only
def test_a_double_click_selects_a_word_and_leaves_its_moment_open(visit, summary):
    page = visit(summary.render("html"), "#m0")
    expect(page.locator(OPEN)).to_have_count(1)
    box = page.locator("#m0 q").first.bounding_box()
    page.mouse.dblclick(box["x"] + 20, box["y"] + 10)
    assert page.evaluate("String(getSelection())").strip() == "Okafor"
    page.wait_for_timeout(400)
    expect(page.locator(OPEN)).to_have_count(1)


@pytest.mark.parametrize("options", [PHONE, {"viewport": {"width": 1280, "height": 620}}])
def test_a_small_window_lists_and_names_the_five_strongest(visit, season, options):
    match = season(1)
    moments = [
        replace(moment, title=f"A longish title, number {number}") for number, moment in enumerate(match.moments)
    ]
    match = replace(match, moments=tuple(moments))
    page = visit(match.render("html"), **options)
    expect(page.locator("nav a:visible")).to_have_count(5)
    expect(page.locator(".flag").first).to_be_visible()
    assert {moment.title for moment in match.strongest(5).moments} <= set(page.locator(".flag bdi").all_inner_texts())


def test_on_a_phone_the_menu_has_room_and_the_chart_follows_the_timeline(visit, season):
    page = visit(season(5).render("html"), "#m0", **PHONE)
    expect(page.locator(OPEN)).to_have_count(1)
    assert page.locator("#stretch").bounding_box()["width"] > 300
    page.evaluate("document.getElementById('m85').scrollIntoView()")
    expect(page.locator("#stretch")).to_have_value("3")
    expect(page.locator("#m85")).to_be_in_viewport()
    assert fragment(page) == "#s3"
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#stretch")).to_have_value("")


def test_the_axis_gives_times_and_no_date_twice(visit, season):
    two = season(2)
    earlier = timedelta(hours=21)  # so that both are on one day
    second = replace(two.stretches[1], start=two.stretches[1].start - earlier, end=two.stretches[1].end - earlier)
    page = visit(replace(two, moments=two.moments[:25], stretches=(two.stretches[0], second)).render("html"), **PHONE)
    expect(page.locator(".dot")).to_have_count(25)
    labels = axis_labels(page)
    assert labels[:2] == ["19:00", "16 Mar"]
    assert len(set(labels)) == len(labels) >= 3


@chromium_only
def test_printing_while_zoomed_prints_the_whole_chart(visit, season):
    page = visit(season(1).render("html"))
    zoom(page, 0.2, 0.4)
    page.evaluate("addEventListener('beforeprint', () => window.printed = document.querySelectorAll('.dot').length)")
    page.pdf()
    assert page.evaluate("printed") == 25
    expect(page.locator(".dot")).to_have_count(5)


def test_a_drag_that_starts_on_a_dot_zooms(visit, season):
    page = visit(season(1).render("html"))
    expect(page.locator(".dot")).to_have_count(25)
    places = sorted(middle(dot) for dot in page.locator(".dot").all())
    drag(page, (places[3][0] - 2, places[3][1]), (places[6][0] + 4, places[3][1]))
    expect(page.locator(".dot")).to_have_count(4)
    expect(page.locator(OPEN)).to_have_count(0)


@chromium_only
def test_a_pinch_zooms_and_a_swipe_pans(visit, season):
    def touch(*steps):
        x, y = middle(page.locator(".u-over"))
        for number, xs in enumerate(steps):
            points = [{"x": x + offset, "y": y, "id": id} for id, offset in enumerate(xs)]
            screen.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if number else "touchStart", "touchPoints": points}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page = visit(season(1).render("html"), **PHONE)
    expect(page.locator(".dot")).to_have_count(25)
    screen = page.context.new_cdp_session(page)
    touch((-20, 20), (-50, 50), (-100, 100))
    expect(page.locator(".dot")).to_have_count(5)
    zoomed = fragment(page)
    touch((0,), (-40,), (-120,))
    expect(page.locator("#m12")).to_be_in_viewport()
    assert fragment(page) > zoomed


def test_the_zone_of_the_input_is_not_taken_for_that_of_the_page(visit, summary):
    page = visit(replace(summary, settings={"timezone": "UTC"}).render("html", timezone="Asia/Kolkata"))
    expect(page.locator("footer")).to_contain_text("Times are in Asia/Kolkata")
    expect(page.locator("footer details dt")).to_have_text("zone assumed for input times that name none")


def test_a_story_goes_by_the_day_and_the_hour(visit, story):
    page = visit(story.render("html"))
    expect(page.locator("#unit")).to_have_text("Posts an hour")
    expect(page.locator(".day")).to_have_text(["Sat 16 Mar 2024", "Sat 23 Mar 2024"])
    assert "20 Mar" in axis_labels(page) or "21 Mar" in axis_labels(page)


def test_a_video_goes_by_offsets(visit, replay):
    page = visit(replay.render("html", timezone="Asia/Tokyo"))
    expect(page.locator(".flag").first).to_contain_text("00:04:10")
    assert "00:04:00" in axis_labels(page)
    assert "1970" not in page.locator("body").inner_text()


def test_right_to_left_quotes_run_that_way_even_after_a_latin_name(visit, saying):
    page = visit(saying("Okafor يسجل الهدف الأول!").render("html"), "#m0")
    expect(page.locator("#m0 q:visible")).to_have_count(3)
    for quote in page.locator("#m0 q:visible").all():
        expect(quote).to_have_css("direction", "rtl")


def test_flags_are_placed_as_in_pictures(browse):
    page = browse("about:blank")
    script = files("fastsum.render.page").joinpath("chart/flags.js").read_text(encoding="utf-8")
    cases = json.loads(Path(__file__).with_name("flags.json").read_bytes())
    place = f"""cases => {{
        {script}
        const place = (flag) => (flag ? [flag.lane, Number(flag.left.toFixed(6))] : null);
        return cases.map(({{ names, lanes }}) => names.map((_, n) => place(placeFlags(names, lanes).get(n))));
    }}"""
    assert page.evaluate(place, cases) == [case["flags"] for case in cases]


@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark"} | PHONE])
def test_accessibility(visit, season, options):
    matches = season(2)
    moments = tuple(replace(moment, label="goal", title="A title", support=9) for moment in matches.moments[::6])
    page = visit(replace(matches, moments=moments).render("html"), "#m1", **options)
    expect(page.locator(OPEN)).to_have_count(1)
    assert accessibility_faults(page) == []


@pytest.mark.parametrize(
    ("settings", "support", "listed", "explained"),
    [
        ({"method": "bursts"}, 5, "9.0/10", "strength is 9.0 of 10"),
        ({"method": "nichols", "detector": "bursts"}, 5, "9.0/10", "strength is 9.0 of 10"),
        ({"method": "nichols"}, 5, "9.0×", "9.0× the threshold"),
        ({"method": "bursts", "detector": "peaks"}, 5, "9.0×", "9.0× the threshold"),
        ({"method": "bursts"}, None, "9.0×", "9.0× the threshold"),  # as format 1 stored it
    ],
)
def test_strength_is_given_on_its_detectors_scale(visit, crowded, settings, support, listed, explained):
    moments = tuple(replace(moment, support=support) for moment in crowded.moments)
    page = visit(replace(crowded, moments=moments, settings=settings).titled("Edited").render("html"), "#m0")
    expect(page.locator("nav a > b").first).to_have_text(listed)
    expect(page.locator(OPEN)).to_contain_text(explained)


def test_the_strongest_are_listed_by_title_and_every_quote_has_its_language(visit, season):
    match = season(1)
    moments = tuple(replace(moment, title="先制点") for moment in match.moments)
    stretches = (replace(match.stretches[0], language="ja"),)
    page = visit(replace(match, moments=moments, stretches=stretches).render("html"), "#m0")
    expect(page.locator("nav strong:lang(ja)")).to_have_text(["先制点"] * 5)
    expect(page.locator(f"{OPEN} .behind q:lang(ja)")).to_have_count(7)
    expect(page.locator(".flag.chosen bdi:lang(ja)")).to_have_count(1)

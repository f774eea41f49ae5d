"""Motion moves Plotly's own SVG, and carries on by the public API when that is not as expected."""

import re
import time

import pytest
from playwright.sync_api import expect
from plotly.offline import get_plotlyjs

from tests.pages.driver import beats, reaches, visit

GOOD = {"model": "lecture", "sentence": "the food is good"}
# A beat in which pulses travel and a number arrives.
ANSWERED = 6
# Names in Plotly's source that motion relies on, as another version might write them.
RENAMED = {
    "traces": ('"trace scatter trace"', '"trace scatter series"'),
    "points": (r'(?<=classed\(")point(?=")|(?<=path\.)point(?=")', "mark"),
    "texts": ("textpoint", "textmark"),
    "shapes": ("shapelayer", "pathlayer"),
}
# These two read the SVG by no name that is changed above.
TEXTS_IN_SIGHT = """() => [...document.querySelectorAll("#figure text")]
  .filter((text) => text.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
  .map((text) => text.textContent)"""
PATHS_IN_SIGHT = """() => [...document.querySelectorAll("#figure path")]
  .filter((path) => path.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
  .map((path) => {
    const { x, y, width, height } = path.getBoundingClientRect();
    return [x, y, width, height].map(Math.round).join();
  })"""


def serve_another_plotly(page, part):
    changed, count = re.subn(*RENAMED[part], get_plotlyjs())
    assert count
    page.route(
        "**/plotly.min.js",
        lambda route: route.fulfill(body=changed, content_type="text/javascript; charset=utf-8"),
    )


def in_sight(page):
    return page.evaluate(TEXTS_IN_SIGHT), page.evaluate(PATHS_IN_SIGHT)


def moves_by(page, way):
    expect(page.locator("#figure")).to_have_attribute("data-motion", way)


def asked_and_answered(page, way):
    """What is in sight while Predict asks, and once it has answered."""
    visit(page, beat=ANSWERED, predict=1, **GOOD)
    expect(page.locator("#caption")).to_contain_text("Predict")
    moves_by(page, way)
    asked = in_sight(page)
    page.keyboard.press("PageDown")
    expect(page.locator("#caption")).not_to_contain_text("Predict")
    return asked, in_sight(page)


@pytest.mark.parametrize(
    ("path", "model", "sentence"),
    [
        ("/", "lecture", "not good"),
        ("/", "reviews-lstm", "great"),
        ("/feedforward", "reviews-feedforward", "bad food"),
    ],
)
def test_the_installed_plotly_draws_what_motion_expects(page, path, model, sentence):
    page.emulate_media(reduced_motion="reduce")
    visit(page, path, model=model, sentence=sentence, backward=1, beat=0)
    moves_by(page, "svg")
    assert beats(page) > 1
    for number in range(1, beats(page)):
        page.keyboard.press("ArrowRight")
        reaches(page, number)
        assert page.get_attribute("#figure", "data-motion") == "svg"


@pytest.mark.parametrize("part", RENAMED)
def test_predict_hides_its_answer_with_another_plotly(page, part):
    page.emulate_media(reduced_motion="reduce")
    asked, answered = asked_and_answered(page, "svg")
    assert asked[0] != answered[0]
    serve_another_plotly(page, part)
    assert asked_and_answered(page, "redraw") == (asked, answered)


def test_pulses_travel_with_another_plotly(page):
    serve_another_plotly(page, "traces")
    visit(page, beat=ANSWERED, **GOOD)
    at_rest = page.evaluate(PATHS_IN_SIGHT)
    page.keyboard.press("ArrowLeft")
    reaches(page, ANSWERED - 1)
    page.clock.pause_at(time.time() + 60)
    page.keyboard.press("ArrowRight")
    reaches(page, ANSWERED)
    moves_by(page, "redraw")
    pulses = []
    for milliseconds in (150, 250):
        page.clock.run_for(milliseconds)
        pulses.append(set(page.evaluate(PATHS_IN_SIGHT)) - set(at_rest))
    early, later = pulses
    assert early
    assert later
    assert early.isdisjoint(later)
    page.clock.run_for(1000)
    assert page.evaluate(PATHS_IN_SIGHT) == at_rest


def test_a_heatmap_stays_while_pulses_travel(page):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, model="reviews-rnn", sentence="a lovely film " * 9, beat=51)
    page.keyboard.press("ArrowRight")
    page.wait_for_selector("#figure .tracepulses .point:visible")
    page.wait_for_selector("#figure .tracepulses .point:visible", state="detached")
    assert page.locator("#figure image").count() == 1


def test_a_result_is_written_when_its_pulses_have_arrived(page):
    visit(page, beat=ANSWERED - 1, arithmetic=1, **GOOD)
    page.clock.pause_at(time.time() + 60)
    page.keyboard.press("ArrowRight")
    reaches(page, ANSWERED)
    result, unwritten = page.locator("#working .cell.fresh").last, "rgba(0, 0, 0, 0)"
    expect(result).to_have_css("color", unwritten)
    page.clock.run_for(3000)
    expect(result).not_to_have_css("color", unwritten)


def test_a_cell_fades_as_its_step_closes_and_returns_in_the_next(page):
    visit(page, model="lecture-lstm", sentence="the food is good", beat=9)
    page.clock.pause_at(time.time() + 60)
    page.keyboard.press("ArrowRight")
    reaches(page, 10)
    seen = []
    for milliseconds in (50, 250, 2000):
        page.clock.run_for(milliseconds)
        seen.append("tanh" in page.evaluate(TEXTS_IN_SIGHT))
    assert seen == [True, False, True]


def test_play_gives_a_hurried_word_one_short_line_and_a_pause_gives_it_all(page):
    visit(page, model="reviews-rnn", sentence="the pasta was amazing but very cold", beat=13)
    page.clock.pause_at(time.time() + 60)
    page.keyboard.press("Space")
    expect(page.locator("#caption")).to_have_text(
        re.compile(r"^“amazing”: \d+% → \d+% positive *$")
    )
    page.keyboard.press("Space")
    expect(page.locator("#caption")).to_contain_text("its output weight is")

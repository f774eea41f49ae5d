"""Playing, stepping, seeking and presenting, on both network pages."""

import time

import pytest
from playwright.sync_api import expect

from tests.pages.driver import beat, beats, box, button, hold, link, reaches, run, visit

BOTH = pytest.mark.parametrize("path", ["/", "/feedforward"])
# Everything that can be seen on the stage, with its place and colours, and the working.
SEEN = """() => [...document.querySelectorAll("#figure :is(path, text)")]
  .filter((item) => item.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
  .map((item) => {
    const { fill, stroke, opacity } = getComputedStyle(item);
    const { x, y, width, height } = item.getBoundingClientRect();
    return [item.textContent, fill, stroke, opacity, [x, y, width, height].map(Math.round)].join();
  })
  .concat(document.querySelector(".explanation").innerHTML)"""
PULSES = """() => [...document.querySelectorAll(".tracepulses .point")]
  .filter((point) => point.checkVisibility({ visibilityProperty: true }))
  .map((point) => point.getBoundingClientRect()).map(({ x, y }) => `${x},${y}`)"""


def stop_clock(page):
    """From here, the page's time passes only when the test says so."""
    page.clock.pause_at(time.time() + 60)


@BOTH
def test_the_page_opens_playing_and_stops_at_the_end(page, path):
    visit(page, path)
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "The food is good.")
    expect(page.locator("#stage .js-plotly-plot")).to_be_visible()
    expect(page.locator("#caption")).to_have_attribute("aria-live", "polite")
    expect(button(page, "Pause")).to_be_visible()
    page.get_by_label("Speed").select_option("4")
    button(page, "Skip to verdict").click()
    button(page, "Play").click()
    reaches(page, beats(page) - 1)
    expect(button(page, "Play")).to_be_visible()


def test_the_first_picture_does_not_wait_for_plotly(page):
    page.route("**/plotly*.min*.js", lambda route: route.abort())
    page.goto("/")
    expect(page.locator("#poster svg").first).to_be_visible()
    expect(page.locator("#caption")).not_to_be_empty()


@BOTH
@pytest.mark.one_host
def test_a_first_visit_starts_at_the_start(page, path):
    page.add_init_script(
        """new MutationObserver(([{ target }]) => {
          window.firstDrawn ??= [target.dataset.beat, caption.textContent];
        }).observe(document, { subtree: true, attributeFilter: ["data-beat"] });"""
    )
    held = hold(page, "**/api/storyboard")
    with page.expect_request("**/api/storyboard"):
        page.goto(path)
    under_the_poster = page.text_content("#caption")
    held[0].continue_()
    page.wait_for_selector("#stage[data-beat]")
    assert page.evaluate("firstDrawn") == ["0", under_the_poster]


@BOTH
def test_buttons_keys_and_scrubber_move_through_the_beats(page, path):
    visit(page, path, beat=2)
    button(page, "Next").click()
    reaches(page, 3)
    button(page, "Back").click()
    reaches(page, 2)
    for key, number in [("ArrowRight", 3), ("PageDown", 4), ("ArrowLeft", 3), ("PageUp", 2)]:
        page.keyboard.press(key)
        reaches(page, number)
    page.keyboard.press("Space")
    expect(button(page, "Pause")).to_be_visible()
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    page.get_by_label("Timeline").fill("6")
    reaches(page, 6)
    button(page, "Skip to verdict").click()
    expect(page.locator("#caption")).to_contain_text("The verdict is positive")


def test_keys_in_the_box_only_type(page):
    visit(page, beat=2)
    box(page).fill("good")
    for key in ["Space", "ArrowLeft", "ArrowLeft", "ArrowRight"]:
        page.keyboard.press(key)
    expect(box(page)).to_have_value("good ")
    assert link(page)["beat"] == "2"


@BOTH
def test_enter_plays_unless_motion_is_reduced(page, path):
    for motion, shown in [("reduce", "Play"), ("no-preference", "Pause")]:
        page.emulate_media(reduced_motion=motion)
        visit(page, path, beat=4)
        expect(button(page, "Play")).to_be_visible()
        run(page, "Bad food!")
        expect(button(page, shown)).to_be_visible()


@pytest.mark.parametrize(("path", "start"), [("/", 8), ("/feedforward", 3)])
def test_pulses_travel_and_are_gone_at_rest(page, path, start):
    visit(page, path, beat=start)
    stop_clock(page)
    page.keyboard.press("ArrowRight")
    reaches(page, start + 1)
    places = []
    for milliseconds in (150, 250, 1000):
        page.clock.run_for(milliseconds)
        places.append(page.evaluate(PULSES))
    early, later, at_rest = places
    assert early
    assert all(a != b for a, b in zip(early, later, strict=True))
    assert at_rest == []


@pytest.mark.parametrize(
    ("path", "sentence", "start"),
    [("/", "good food", 5), ("/", "a truly great film " * 6, 30), ("/feedforward", "bad food", 2)],
)
def test_seeking_to_a_beat_looks_like_playing_to_it(page, path, sentence, start):
    page.clock.install()
    visit(page, path, sentence=sentence, beat=start, speed=4)
    button(page, "Play").click()
    page.wait_for_function(f"() => document.getElementById('stage').dataset.beat >= {start + 3}")
    button(page, "Pause").click()
    reaches(page, link(page)["beat"])
    stop_clock(page)
    page.clock.run_for(1000)
    played, number = page.evaluate(SEEN), beat(page)
    assert len(played) > 20
    page.clock.resume()
    page.reload()
    reaches(page, number)
    assert page.evaluate(SEEN) == played


def test_presenting_hides_the_controls_and_waits_for_a_key(page):
    visit(page)
    button(page, "Present").click()
    expect(page.locator("#open-models")).to_be_hidden()
    run(page, "bad food")
    expect(button(page, "Play")).to_be_visible()
    page.keyboard.press("PageDown")
    reaches(page, 1)
    page.keyboard.press("Escape")
    expect(page.locator("#open-models")).to_be_visible()


def test_after_run_space_pauses(page):
    visit(page, beat=2)
    box(page).fill("bad food")
    button(page, "Run").click()
    expect(page.locator("#stage")).to_be_focused()
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()


def test_after_choosing_a_speed_or_a_model_the_arrows_step(page):
    page.emulate_media(reduced_motion="reduce")
    visit(page, beat=2)
    page.focus("#speed")
    page.get_by_label("Speed").select_option("2")
    page.keyboard.press("ArrowRight")
    reaches(page, 3)
    page.click("#open-models")
    page.get_by_role("option", name="Five-word GRU").click()
    reaches(page, 0)
    page.keyboard.press("ArrowRight")
    reaches(page, 1)
    assert (link(page)["speed"], link(page)["model"]) == ("2", "lecture-gru")
    page.keyboard.press("Space")
    expect(button(page, "Pause")).to_be_visible()


def test_the_keyboard_goes_through_the_models_and_enter_settles_on_one(page):
    visit(page, beat=2)
    page.locator("#open-models").press("Enter")
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#parameters")).to_have_text("34 parameters")
    page.keyboard.press("Enter")
    expect(page.locator("#models")).to_be_hidden()
    expect(page.locator("#stage")).to_be_focused()

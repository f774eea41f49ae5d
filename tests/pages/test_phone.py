"""On a phone, upright or on its side, the stage, caption and player share the screen."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.pages.driver import PHONE, beats, button, from_menu, reaches, visit

SIZES = {
    "390x844": PHONE,
    "360x640": {"width": 360, "height": 640},
    "844x390": {"width": 844, "height": 390},
    "640x360": {"width": 640, "height": 360},
}
EVERY_SIZE = pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
PLACES = """() => [...document.querySelectorAll("#stage, #caption, #sheet, .timeline")]
  .filter((part) => part.checkVisibility())
  .map((part) => part.getBoundingClientRect())
  .map(({ left, top, right, bottom }) => [left, top, right, bottom].map(Math.round))"""


def overlap(one, other):
    (left, top, right, bottom), (left2, top2, right2, bottom2) = one, other
    return left < right2 and left2 < right and top < bottom2 and top2 < bottom


@EVERY_SIZE
@pytest.mark.parametrize("arithmetic", [False, True], ids=["closed", "open"])
def test_all_is_in_sight_and_nothing_moves_from_beat_to_beat(page, size, arithmetic):
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion="reduce")
    visit(page, sentence="not lovely", beat=0)
    if arithmetic:
        button(page, "Show the arithmetic").click()
    places = page.evaluate(PLACES)
    for left, top, right, bottom in places:
        assert 0 <= left < right <= size["width"]
        assert 0 <= top < bottom <= size["height"]
    assert not any(overlap(*pair) for pair in combinations(places, 2))
    for number in range(1, beats(page)):
        page.keyboard.press("ArrowRight")
        reaches(page, number)
        assert page.evaluate(PLACES) == places, number
        assert page.evaluate("caption.scrollHeight <= caption.clientHeight"), number


def is_uncovered(part):
    """Whether it is in sight, with nothing over its middle."""
    return part.evaluate(
        """(part) => {
          const { x, y, width, height } = part.getBoundingClientRect();
          return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def open_lesson(page, size, query):
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/?lesson={query}")
    page.wait_for_selector("#stage[data-beat]")
    expect(page.locator("#lesson-text")).not_to_be_empty()
    expect(page.locator("#stage")).to_be_in_viewport(ratio=0.99)


@EVERY_SIZE
@pytest.mark.parametrize("step", [1, 5], ids=["plain", "arithmetic"])
def test_a_lesson_leaves_the_caption_and_player_in_sight_and_can_be_read(page, size, step):
    open_lesson(page, size, f"1-feedforward&step={step}")
    for name in ("#headline", "#play", "#scrub", "#lesson-continue", "#lesson-leave"):
        expect(page.locator(name)).to_be_in_viewport(ratio=0.95)
        assert is_uncovered(page.locator(name)), name
    for name in ("#lesson", "#lesson-place", "#lesson-body"):
        assert page.locator(name).evaluate("part => part.scrollHeight <= part.clientHeight + 1")


@EVERY_SIZE
def test_the_player_can_be_reached_while_a_lesson_shows_a_panel(page, size):
    open_lesson(page, size, "4-parameters&step=2")
    assert is_uncovered(page.locator(".ledger-sum"))
    assert is_uncovered(page.locator("#stage"))
    page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
    assert is_uncovered(page.locator("#play"))


def test_the_stage_gets_the_height_that_there_is(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=0)
    assert page.locator("#stage").bounding_box()["height"] >= 400


@EVERY_SIZE
def test_no_example_is_cut_off(page, size):
    page.set_viewport_size(size)
    visit(page, "/feedforward", beat=0)
    button(page, "Try another").click()
    entries = page.locator("#examples :is(a, button):visible").all()
    assert len(entries) == 11
    for entry in entries:
        entry.scroll_into_view_if_needed()
        expect(entry).to_be_in_viewport(ratio=0.98)


@EVERY_SIZE
def test_a_weight_picked_in_the_drawer_can_be_edited(page, size):
    page.set_viewport_size(size)
    visit(page, beat=6)
    from_menu(page, "Count the parameters")
    page.locator("#ledger [data-address]").first.click()
    expect(page.locator("#drawer")).to_be_hidden()
    expect(page.locator("#weight")).to_be_in_viewport(ratio=1)

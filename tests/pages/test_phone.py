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
    assert len(entries) == 7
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

"""Presenting with a clicker."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAST,
    beat,
    beats,
    button,
    layout_faults,
    link,
    reaches,
    run,
    visit,
)

GOOD = {"sentence": "the food is good", "model": "lecture"}


def full_screen(page):
    page.wait_for_function("() => document.fullscreenElement")


def test_f5_presents_and_a_reload_returns_to_the_beat_and_then_to_full_screen(page):
    visit(page, beat=5, **GOOD)
    page.keyboard.press("F5")
    full_screen(page)
    page.wait_for_url("**/*present=1*")
    page.reload()
    reaches(page, 5)
    expect(page.locator("#open-models")).to_be_hidden()
    page.keyboard.press("PageDown")
    reaches(page, 6)
    full_screen(page)
    page.keyboard.press("Escape")
    expect(page.locator("#open-models")).to_be_visible()


def test_presses_are_kept_even_before_the_first_picture(page):
    held = []
    page.route("**/api/storyboard", lambda route: held.append(route), times=1)  # noqa: PLW0108
    with page.expect_request("**/api/storyboard"):
        page.goto("/#sentence=the+food+is+good&present=1&beat=2")
    for key in ["PageDown"] * 9 + ["PageUp"] * 2:
        page.keyboard.press(key)
    held[0].continue_()
    reaches(page, 9)
    assert link(page)["beat"] == "9"


def test_the_dot_blanks_the_screen_and_the_next_press_only_brings_it_back(page):
    visit(page, beat=4, present=1, **GOOD)
    page.keyboard.press(".")
    expect(page.locator("#blank")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator("#blank")).to_be_hidden()
    assert beat(page) == 4


def test_after_enter_the_keys_drive_the_player(page):
    visit(page, beat=4, present=1, **GOOD)
    run(page, "bad food")
    page.keyboard.press("ArrowRight")
    reaches(page, 1)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("blank the screen")


def test_the_letter_keys_work_as_capitals(page):
    visit(page, beat=4, present=1, **GOOD)
    page.keyboard.press("P")
    page.wait_for_url("**/*predict=1*")
    page.keyboard.press("B")
    expect(page.locator("#blank")).to_be_visible()


def test_tab_reaches_only_what_is_in_sight(page):
    visit(page, beat=4, present=1, **GOOD)
    for _ in range(14):
        page.keyboard.press("Tab")
        assert not page.evaluate("document.activeElement.closest('header')")


def test_an_update_shows_its_result(page):
    visit(page, beat=LAST, present=1, backward=1, target=0, **GOOD)
    button(page, "Update weights").click()
    expect(page.get_by_text(re.compile(r"Loss .+ → "))).to_be_in_viewport()


@pytest.mark.parametrize(
    ("size", "model"),
    [
        *product([(1024, 768), (1280, 720)], ["lecture-with-is", "reviews-feedforward"]),
        *product([(1024, 768), (1280, 720), (1920, 1080)], ["reviews-lstm"]),
    ],
    ids=str,
)
def test_every_beat_fits_the_projector_in_large_text(page, size, model):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.emulate_media(reduced_motion="reduce")
    visit(page, sentence="not good", model=model, present=1, arithmetic=1, backward=1, beat=0)
    assert page.evaluate("parseFloat(getComputedStyle(caption).fontSize)") >= 24
    assert beats(page) >= 18
    for number in range(beats(page)):
        reaches(page, number)
        assert not layout_faults(page, smallest=18), number
        page.evaluate("document.getElementById('next').click()")

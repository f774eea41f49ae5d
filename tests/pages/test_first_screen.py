"""The first screen is calm, and all the rest is a click away."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAPTOP,
    LAST,
    beat,
    beats,
    box,
    button,
    from_menu,
    link,
    reaches,
    run,
    visit,
)

GOOD = {"sentence": "the food is good", "model": "lecture"}
CONTROLS = ":is(button, a, input, select, textarea, summary):visible"


@pytest.fixture
def page(page):
    page.set_viewport_size(LAPTOP)
    return page


def stage_height(page):
    return page.locator("#stage").bounding_box()["height"]


@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_there_are_few_controls_and_the_stage_has_most_of_the_height(page, path):
    visit(page, path)
    assert page.locator(CONTROLS).count() <= 20
    assert stage_height(page) >= 430
    box(page).fill("good")
    assert page.locator(CONTROLS).count() <= 20
    button(page, "Present").click()
    expect(page.locator("#leave")).to_be_visible()
    assert page.locator(CONTROLS).count() <= 20
    assert stage_height(page) >= 0.55 * page.evaluate("innerHeight")


@pytest.mark.parametrize("mode", [{}, {"arithmetic": 1}, {"present": 1}], ids=str)
def test_the_stage_keeps_its_size_and_the_caption_fits(page, mode):
    page.emulate_media(reduced_motion="reduce")
    visit(page, sentence="not a lovely film", backward=1, beat=0, **mode)
    heights = set()
    for number in range(beats(page)):
        reaches(page, number)
        heights.add(stage_height(page))
        assert page.evaluate("caption.scrollHeight <= caption.clientHeight"), number
        page.keyboard.press("ArrowRight")
    (height,) = heights
    assert height >= 290


@pytest.mark.one_host
def test_the_captions_second_line_is_in_the_live_region(page):
    def with_detail(route):
        reply = route.fetch().json()
        for frame in reply["frames"]:
            frame["detail"] = "A quieter line."
        route.fulfill(json=reply)

    page.route("**/api/storyboard", with_detail, times=1)
    visit(page, beat=3)
    expect(page.locator("#caption[aria-live]")).to_contain_text("A quieter line.")


def test_the_arithmetic_is_one_click_away_and_is_remembered_either_way(page):
    working = page.locator("#working")
    visit(page, beat=6, **GOOD)
    expect(working).to_be_hidden()
    button(page, "Show the arithmetic").click()
    expect(working).to_contain_text("tanh")
    visit(page, "/feedforward")
    expect(working).to_be_visible()
    button(page, "Hide the arithmetic").click()
    visit(page)
    expect(working).to_be_hidden()


def test_picking_opens_the_arithmetic_for_this_visit_only(page):
    visit(page, beat=6, **GOOD)
    page.locator("#cursor").press("Enter")
    expect(page.locator(".picked #working")).to_be_visible()
    button(page, "Hide the arithmetic").click()
    expect(page.locator(".picked")).to_have_count(0)
    visit(page, beat=6, select="1.h.1.0.0", **GOOD)
    expect(page.locator("#working")).to_be_visible()
    visit(page, beat=6, **GOOD)
    expect(page.locator("#working")).to_be_hidden()


@pytest.mark.parametrize(("step", "open_"), [(1, False), (3, True)])
def test_a_lesson_opens_the_arithmetic_where_it_talks_about_it(page, step, open_):
    visit(page, f"/?lesson=3-loop&step={step}")
    expect(page.locator("#working")).to_be_visible(visible=open_)


def test_the_true_label_is_changed_with_the_arithmetic_closed(page):
    visit(page, sentence="book a flight", model="topics", beat=LAST)
    page.get_by_role("combobox", name="True label").select_option("2")
    page.wait_for_url("**target=2**")


def test_a_neuron_says_what_it_responds_to_when_focused_or_hovered(page):
    visit(page, beat=LAST, **GOOD)
    cursor, tooltip = page.locator("#cursor"), page.get_by_role("tooltip")
    cursor.evaluate("cursor => (cursor.dataset.address = '1.h.3.0.0')")
    cursor.focus()
    expect(tooltip).to_contain_text("Pushed")
    said, neuron = tooltip.inner_text(), cursor.bounding_box()
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()
    page.mouse.move(neuron["x"] + neuron["width"] / 2, neuron["y"] + neuron["height"] / 2)
    expect(tooltip).to_have_text(said)
    expect(tooltip).to_be_in_viewport(ratio=1)
    box(page).hover()
    expect(tooltip).to_be_hidden()


@pytest.mark.parametrize(("start", "backward"), [(3, False), (LAST, True)])
def test_a_click_on_a_words_column_goes_to_the_end_of_its_step(page, start, backward):
    page.emulate_media(reduced_motion="reduce")
    visit(page, sentence="lovely pasta but rude staff", backward=1, beat=start)
    before = beat(page)
    page.locator("#figure text:visible", has_text="rude").last.click(force=True)
    expect(page.locator("#stage")).not_to_have_attribute("data-beat", str(before))
    timeline, clicked = page.get_by_label("Timeline"), beat(page)
    expect(timeline).to_have_attribute("aria-valuetext", re.compile("rude"))
    page.keyboard.press("ArrowRight")
    expect(timeline).not_to_have_attribute("aria-valuetext", re.compile("rude"))
    page.keyboard.press("End")
    assert (clicked > timeline.evaluate("range => range.valueAsNumber")) == backward


def test_a_misspelling_is_mended_in_one_click(page):
    visit(page, sentence="The pasta was delicous!", beat=0)
    offer = button(page, "Did you mean “delicious”?")
    offer.click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "The pasta was delicious!")
    expect(box(page)).to_have_value("The pasta was delicious!")
    expect(offer).to_be_hidden()


def test_the_sentence_goes_along_to_the_other_pages(page):
    sentence = "Lovely staff & 100% fresh"
    visit(page, beat=0)
    run(page, sentence)
    page.get_by_role("link", name="Feedforward").click()
    page.wait_for_url("**/feedforward#*")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", sentence)
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#stage")).to_have_attribute("data-a", sentence)
    page.get_by_role("link", name="Train").click()
    page.wait_for_selector("[data-drawn=ready]")
    page.get_by_role("link", name="Recurrent").click()
    expect(box(page)).to_have_value(sentence)
    assert link(page)["sentence"] == sentence


def test_closing_a_panel_returns_to_the_menu_that_opened_it(page):
    visit(page, beat=0)
    from_menu(page, "Customise")
    page.keyboard.press("Escape")
    expect(page.locator("#open-models")).to_be_focused()

"""Picking numbers to explain, and editing weights."""

import math

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAPTOP,
    LAST,
    PHONE,
    button,
    choose_model,
    click_on,
    layout_faults,
    link,
    reaches,
    seek,
    text_box,
    visit,
)

GOOD = {"sentence": "the food is good", "model": "lecture"}


def picked(page):
    page.wait_for_selector(".explanation.picked")
    return link(page)["select"]


def test_clicking_a_neuron_shows_its_sum_and_curve_and_each_term_leads_on(page):
    visit(page, beat=LAST, **GOOD)
    click_on(page, text_box(page, "0.00"))
    assert picked(page) == "1.h.0.0.2"
    expect(page.locator("#caption")).to_contain_text("first state")
    page.keyboard.press("Escape")
    page.click('#working [data-address="2.a.0.0.0"]')
    expect(page.locator("#working .chart svg").first).to_be_visible()
    page.click('#working [data-address="1.h.3.0.0"]')
    expect(page.locator(".addend")).to_have_count(5)
    page.click('#working [data-address="0.x.3.0.2"]')
    expect(page.locator("#caption")).to_contain_text("word 3 is “good”")


def test_moving_on_lets_go_of_the_picked_number(page):
    visit(page, beat=5, select="1.h.1.0.0", **GOOD)
    expect(page.locator(".addend").first).to_be_visible()
    page.keyboard.press("PageDown")
    reaches(page, 6)
    page.keyboard.press("PageUp")
    reaches(page, 5)
    expect(page.locator(".addend")).to_have_count(0)
    assert "select" not in link(page)


def test_the_keyboard_reaches_neurons_and_matrix_cells(page):
    visit(page, beat=13, arithmetic=1, **GOOD)
    page.focus("#cursor")
    page.keyboard.press("ArrowLeft")
    wanted = page.get_attribute("#cursor", "data-address")
    page.keyboard.press("Enter")
    assert picked(page) == wanted
    page.keyboard.press("Escape")
    page.focus('#working [data-address="1.U.0.0.0"]')
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#caption")).to_contain_text("from unit 2 to itself")
    assert link(page)["beat"] == "13"


def test_clicking_a_heatmap_gives_the_numbers_there(page):
    visit(page, sentence="a lovely film", model="reviews-rnn", arithmetic=1, beat=8)
    heatmap = page.locator('[data-prefix="2.U.0"]')
    size = heatmap.bounding_box()
    heatmap.click(position={"x": size["width"] - 7, "y": 4})
    assert picked(page) == "2.U.0.0.11"
    expect(page.locator("#working [aria-current]")).to_be_visible()


def test_clicking_a_wire_edits_its_weight(page):
    visit(page, beat=LAST, **GOOD)
    # From the first state's last unit, straight on to the same unit of the next.
    click_on(page, text_box(page, "0.00"), across=2.8)
    assert picked(page) == "1.U.0.2.2"
    expect(page.get_by_label("Weight", exact=True)).to_be_visible()


def test_an_edit_changes_the_loss_travels_in_the_link_and_can_be_undone(page):
    visit(page, beat=LAST, select="2.b.0.0.0", edits="2.W.0.0.0:0;0;0", target=1, **GOOD)
    loss = page.locator("#working .cell.loss")
    before = loss.inner_text()
    page.get_by_label("Weight", exact=True).fill("-2,5")
    expect(loss).to_have_text(f"{math.log(1 + math.exp(2.5)):.3f}")
    page.reload()
    expect(loss).to_have_text("2.579")
    button(page, "Undo").first.click()
    expect(loss).to_have_text(before)
    button(page, "Reset").first.click()
    expect(page.locator("#badges")).to_be_empty()
    assert "edits" not in link(page)


def test_edits_survive_a_look_at_another_model(page):
    visit(page, beat=0, edits="1.b.0.0.0:3", **GOOD)
    for title, count in (("Reviews RNN", "391,177"), ("Five-word RNN", "31")):
        choose_model(page, label=title)
        expect(page.locator("#parameters")).to_have_text(f"{count} parameters")
        expect(page.locator("#badges")).to_be_empty()
    choose_model(page, label="Five-word RNN, 1 edit")
    expect(page.locator("#badges")).to_have_text("1 edit")


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_explanations_fit(page, size):
    page.set_viewport_size(size)
    visit(page, beat=0)
    for model, address, beat in [
        ("lecture", "1.h.3.0.1", 9),
        ("lecture", "1.W.0.2.1", 10),
        ("reviews-rnn", "2.h.3.0.4", 9),
        ("reviews-rnn", "2.U.0.5.5", 10),
    ]:
        seek(page, sentence="the food is good", model=model, beat=beat, select=address)
        assert picked(page) == address
        assert not layout_faults(page), address

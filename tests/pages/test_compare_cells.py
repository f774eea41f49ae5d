"""Three cells on the compare page, and the gates' heatmaps, in a browser."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, box, button, enter, layout_faults, link, visit
from tests.pages.test_panels import look


def open_cells(page, **state):
    page.goto(f"/compare#{urlencode(state)}")
    page.wait_for_selector("#gradients .scatterlayer .trace")


def test_the_switch_the_link_and_the_animation(page):
    page.goto("/compare#a=good+food")
    button(page, "RNN, GRU, LSTM").click()
    enter(page, "a lovely film")
    expect(page.locator("#cells")).to_have_attribute("data-sentence", "a lovely film")
    page.get_by_label("Third cell", exact=True).select_option("topics")
    page.wait_for_url("**third=topics")
    page.reload()
    expect(page.locator("#second-chart")).to_contain_text("lovely")
    button(page, "Two sentences").click()
    expect(page.locator("#left-caption")).to_contain_text("The counts of “the”, “bad” and “not”")
    button(page, "RNN, GRU, LSTM").click()
    page.get_by_role("link", name="Animate this run").nth(1).click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "a lovely film")
    assert link(page)["model"] == "reviews-gru"


def test_a_refusal_keeps_the_text_and_the_charts(page):
    open_cells(page, mode="cells")
    enter(page, "?!")
    expect(page.get_by_role("alert")).to_contain_text("There are no words")
    expect(box(page)).to_have_value("?!")
    expect(page.locator("#first-chart")).to_contain_text("food")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_300_words_fit(page, size):
    page.set_viewport_size(size)
    open_cells(page, mode="cells", sentence="extraordinarily good " * 75 + "so " * 150)
    expect(page.locator("#message")).to_be_empty()
    assert layout_faults(page) == []


@pytest.mark.parametrize("length", [1, 300])
def test_the_gates_panel(page, length):
    visit(page, sentence="good " * length, model="lecture-lstm", beat=0)
    panel = look(page, "Gates", "gates")
    expect(panel.locator(".hm image")).to_have_count(5)
    expect(panel).to_contain_text("Cell state, c")

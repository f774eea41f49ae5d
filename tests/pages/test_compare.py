"""The compare page in a browser."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, button, layout_faults, link
from tests.test_compare import BAD, HALVING


def visit(page, **state):
    page.goto(f"/compare#{urlencode(state)}")
    page.wait_for_selector("#stage[data-a]")


def enter(page, name, sentence):
    page.get_by_label(f"Sentence {name}").fill(sentence)
    page.get_by_label(f"Sentence {name}").press("Enter")


def test_it_opens_on_the_lesson_and_links_to_the_animations(page):
    visit(page)
    expect(page.locator("#left-caption")).to_contain_text("Cannot tell them apart")
    expect(page.locator("#right-caption")).to_contain_text("Tells them apart")
    page.get_by_role("link", name="Animate B").first.click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", BAD)
    assert "/feedforward#" in page.url
    assert link(page)["model"] == "lecture-feedforward"


def test_the_link_holds_the_state_and_text_stays_text(page):
    visit(page)
    enter(page, "A", "<b>lovely</b> food")
    page.get_by_label("First model", exact=True).select_option("reviews-rnn")
    page.wait_for_url("**left=reviews-rnn")
    page.reload()
    expect(page.locator("#left-figure")).to_contain_text("lovely")
    expect(page.get_by_label("Sentence A")).to_have_value("<b>lovely</b> food")
    expect(page.locator("#left-caption")).to_contain_text("states part at step 1")


def test_a_refusal_keeps_the_text_and_the_picture(page):
    visit(page)
    enter(page, "B", "?!")
    expect(page.get_by_role("alert")).to_contain_text("Sentence B: There are no words")
    expect(page.get_by_label("Sentence B")).to_have_value("?!")
    expect(page.locator("#right-figure")).to_contain_text("negative")
    button(page, "One more word").click()
    expect(page.locator("#left-caption")).to_contain_text("The counts of “not” differ")
    expect(page.locator("#message")).to_be_empty()


def test_a_broken_link_keeps_its_sentences(page):
    visit(page, a="good food", left="nothing")
    expect(page.get_by_role("alert")).to_contain_text("no model called “nothing”")
    expect(page.get_by_label("Sentence A")).to_have_value("good food")


def test_a_model_of_ones_own(page):
    visit(page, a="up down", b="down up")
    page.evaluate(
        """async (model) => {
          const { href } = document.querySelector('[href$="/models/library.js"]');
          await (await import(href)).keep(model, { listed: true });
        }""",
        HALVING | {"name": "Halving"},
    )
    page.get_by_label("Second model", exact=True).select_option(label="Halving")
    expect(page.locator("#right-caption")).to_contain_text("they end 1.00 apart")
    assert link(page)["right"].startswith("link:")


@pytest.mark.parametrize("size", [LAPTOP, PHONE, {"width": 1024, "height": 768}])
@pytest.mark.parametrize(
    "state",
    [{}, {"a": "extraordinarily good " * 75 + "so " * 150, "b": "book a flight", "left": "topics"}],
    ids=["opening", "300 words"],
)
def test_it_fits(page, size, state):
    page.set_viewport_size(size)
    visit(page, **state)
    expect(page.locator("#message")).to_be_empty()
    assert layout_faults(page) == []

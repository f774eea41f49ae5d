"""Whichever way someone's text runs, ours stays in its order around it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.models import COUNTER
from tests.pages.driver import LAST, from_menu, link, visit
from tests.pages.test_faults import open_model
from tests.pages.test_handouts import save

NAMES = {"override": "\u202eevil", "hebrew": "טוב מאוד", "arabic": "\u2069\u202bجيد"}
DISORDERED = Path(__file__).with_name("direction.js").read_text(encoding="utf-8")


def check_order(page, selector):
    found = page.evaluate(DISORDERED, selector)
    assert found["lines"]
    assert found["disordered"] == []


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_class_names_words_and_model_names_leave_our_text_in_order(page, name, tmp_path):
    visit(page, sentence="good אוכל", beat=0)
    vocabulary = ["אוכל", *COUNTER["vocabulary"][1:]]
    open_model(page, name=name, labels=["no", name], vocabulary=vocabulary)
    page.wait_for_url("**model=link:**")
    visit(page, **link(page) | {"beat": LAST, "arithmetic": 1})
    expect(page.locator("#caption")).to_contain_text("88%")
    check_order(page, "#caption, #figure text, #working button")
    from_menu(page, "Export")
    picture = page.context.new_page()
    picture.goto(save(page, "Download SVG", tmp_path).as_uri())
    check_order(picture, "text")
    page.goto(page.get_attribute("#open-slides", "href"))
    page.wait_for_selector(".slide")
    check_order(page, ".slide :is(header span, .caption, .note, .chip, .shape, text)")

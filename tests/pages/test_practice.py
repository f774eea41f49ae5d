"""The practice page and the worksheet, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, button, link


def ask(page, number):
    page.goto(f"/practice#seed=1&question={number}")
    page.wait_for_selector(f'#attempt[data-question="{number}"]')


def answer(page, *numbers):
    for unit, number in enumerate(numbers, 1):
        page.get_by_label(f"Unit {unit}").fill(number)
    page.keyboard.press("Enter")


def test_a_mistake_is_named_and_progress_survives_a_reload(page):
    ask(page, 10)
    answer(page, "2", "one")
    expect(page.get_by_role("status")).to_contain_text("“one” is not a finite number")
    answer(page, "2", "-1")
    expect(page.get_by_role("status")).to_contain_text("forgot the activation")
    answer(page, "0,96", "−0.76")
    expect(page.get_by_role("status")).to_contain_text("That’s it")
    page.reload()
    expect(page.get_by_label("Unit 1")).to_have_value("0,96")
    expect(button(page, "Question 10, solved")).to_be_visible()
    button(page, "Next question").click()
    expect(page.locator("#title")).to_be_focused()
    assert link(page) == {"seed": "1", "question": "11"}


def test_a_choice_and_a_broken_link(page):
    page.goto("/practice#seed=1&question=13")
    expect(page.locator("#message")).to_contain_text("link is broken")
    button(page, "Question 5").click()
    page.get_by_label("5 units with a softmax").check()
    button(page, "Check").click()
    expect(page.locator("#progress")).to_contain_text("1 of 12 solved")


@pytest.mark.parametrize(("number", "shown"), [(6, "0.18"), (10, "−0.76"), (12, "dW")])
def test_show_me_opens_the_same_numbers(page, number, shown):
    ask(page, number)
    page.goto(page.get_by_role("link", name="Show me").get_attribute("href"))
    page.wait_for_selector("#stage[data-beat]")
    expect(page.locator("#working:visible")).to_contain_text(shown)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_no_question_scrolls_sideways(page, size):
    page.set_viewport_size(size)
    for number in range(1, 13):
        ask(page, number)
        page.get_by_text("Worked answer").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_variant_prints_on_three_pages_and_its_key_on_one(page, paper):
    ask(page, 1)
    page.get_by_role("link", name="Worksheet").click()
    page.get_by_label("Variants").fill("2")
    button(page, "Update").click()
    expect(page.locator(".sheet")).to_have_count(4)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 8

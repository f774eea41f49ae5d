"""The practice page and the worksheet, in a browser."""

import re
import unicodedata

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, button, link
from webapp.practice.sets import KINDS, questions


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
    page.goto("/practice#seed=1&question=21")
    expect(page.locator("#message")).to_contain_text("link is broken")
    button(page, "Question 5").click()
    page.get_by_label("5 units with a softmax").check()
    button(page, "Check").click()
    expect(page.locator("#progress")).to_contain_text("1 of 20 solved")


def test_show_me_is_the_link_to_the_questions_network(page):
    ask(page, 13)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Show me").click()
    expect(opened.value.locator("#working")).to_contain_text("0.538")


def letters(text):
    """Maths as plain letters and digits, however it is typeset."""
    return re.sub(r"[^A-Za-z0-9′]", "", unicodedata.normalize("NFKC", text))


def assert_in_ledger(page, asked):
    if asked.form == "count":
        shown = page.locator(".ledger-sum b")
        expect(shown).to_have_text(str(asked.answer[0]))
    else:
        symbol = letters(re.search(r"is \$([^$]+)\$\?", asked.text)[1])
        rows = page.locator("#ledger tbody tr")
        expect(rows.first).to_be_visible()
        names = [letters(name) for name in rows.locator("button").all_text_contents()]
        shown = rows.nth(names.index(symbol))
        expect(shown).to_contain_text("{}×{}".format(*asked.answer))
    expect(shown).to_be_in_viewport()


def assert_in_arithmetic(page, asked):
    working = page.locator("#working")
    # On a phone a long equation scrolls, and its result comes first.
    expect(working.locator(".symbol").first).to_be_in_viewport()
    text = working.inner_text()
    if asked.form == "numbers":
        # A phone has no room for a picked number's activation, which its caption gives.
        text += " " + page.inner_text("#caption")
        shown = [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]
        for number in asked.answer:
            assert pytest.approx(number, abs=0.0051) in shown
    elif "$" in (right := asked.choices[asked.answer[0]]):
        symbols = [letters(symbol) for symbol in working.locator(".symbol").all_text_contents()]
        # Not x or f: the stage numbers a word by its sentence too, and names the activation.
        terms = re.findall(r"[A-Zob](?:[_^]\{.*?\})?′?", right)
        assert terms
        assert all(any(letters(term) in symbol for symbol in symbols) for term in terms)
    else:
        assert right.split()[-1] in page.inner_text("#caption")


@pytest.mark.parametrize(("seed", "size"), [(1, LAPTOP), (2, PHONE)])
def test_show_me_lands_on_the_answer(page, seed, size):
    page.set_viewport_size(size)
    assert len(questions(seed)) == 20
    for asked in questions(seed):
        page.goto("about:blank")
        page.goto(asked.scene.link)
        page.wait_for_selector("#stage[data-beat]")
        assert "untrained" not in page.inner_text("#caption")
        if asked.form in {"count", "shape"}:
            assert_in_ledger(page, asked)
        else:
            assert_in_arithmetic(page, asked)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_no_question_scrolls_sideways(page, size):
    page.set_viewport_size(size)
    for number in range(1, len(KINDS) + 1):
        ask(page, number)
        page.get_by_text("Worked answer").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize(("paper", "millimetres"), [("A4", 210), ("Letter", 216)])
def test_a_variant_fills_three_sheets_and_its_key_one(page, paper, millimetres):
    ask(page, 1)
    page.get_by_role("link", name="Worksheet").click()
    page.get_by_label("Variants").fill("10")
    button(page, "Update").click()
    # Each of these starts a page, so with as many pages as these, none runs over.
    expect(page.locator(".sheet-side")).to_have_count(80)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 80
    page.emulate_media(media="print")
    page.set_viewport_size({"width": int((millimetres - 2 * 14) / 25.4 * 96), "height": 900})
    spills = page.locator(".sheet-side").evaluate_all(
        "all => all.map((s) => s.scrollHeight > s.clientHeight || s.scrollWidth > s.clientWidth)"
    )
    assert spills == [False] * 80

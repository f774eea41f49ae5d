"""Taking a guided lesson."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, box, button, link, visit
from tests.servers import serving

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new Error("denied"); } });"""


def start(page, title):
    button(page, "Learn").click()
    page.get_by_role("link", name=title, exact=True).click()


def at_step(page, title):
    expect(page.locator("#lesson-title")).to_have_text(title)


def test_a_lesson_drives_the_stage_and_survives_a_reload(page):
    page.goto("/compare")
    start(page, "The loop")
    at_step(page, "One network, drawn twice")
    expect(box(page)).to_have_value("The food is not good")
    expect(page.locator("#lesson-answer")).to_be_hidden()
    page.get_by_text("Show the answer").click()
    expect(page.locator("#lesson-answer")).to_contain_text("A column")
    button(page, "Continue").click()
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text("“the food not” comes round the loop")
    page.reload()
    at_step(page, "The memory comes round")
    expect(page.locator("#caption")).to_contain_text("“the food not” comes round the loop")
    button(page, "Previous").click()
    at_step(page, "The first state")


def test_a_step_sets_all_of_a_writers_controls(page):
    page.goto("/?lesson=7a-writing&step=5")
    expect(box(page)).to_have_value("")
    expect(button(page, "Likeliest")).to_have_attribute("aria-pressed", "true")
    button(page, "Continue").click()
    expect(page.locator("#caption")).to_contain_text("You typed “not”")
    expect(button(page, "Score my text")).to_have_attribute("aria-pressed", "true")
    button(page, "Temperature").click()
    expect(box(page)).to_have_value("")
    expect(page.locator("#caption")).to_contain_text("the temperature, 2, flattens")


def test_an_edited_network_comes_back_from_another_page_without_storage(page):
    page.add_init_script(NO_STORAGE)
    visit(page, sentence="bad food", model="lecture", edits="1.U.0.0.1:2", beat=3)
    before = link(page)
    start(page, "The backward pass")
    button(page, "Continue").click()
    page.wait_for_url("**/feedforward?*")
    expect(page.locator("#caption")).to_contain_text("cached input")
    button(page, "Leave the lesson").click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "bad food")
    assert link(page) == before
    expect(page.locator("#lesson")).to_be_hidden()


def test_the_browsers_back_button_also_returns(page):
    visit(page, sentence="bad food", model="lecture", edits="1.U.0.0.1:2", beat=3)
    start(page, "Gates")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "The food is not good")
    page.go_back()
    expect(page.locator("#lesson")).to_be_hidden()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "bad food")
    assert link(page)["edits"] == "1.U.0.0.1:2"


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_stage_stays_clear_of_the_lesson_and_its_panel(page, size):
    page.set_viewport_size(size)
    page.goto("/?lesson=4-parameters&step=2")
    expect(page.locator(".ledger-sum")).to_be_in_viewport()
    expect(page.locator("#stage")).to_be_in_viewport(ratio=0.99)
    stage = page.locator("#stage").bounding_box()
    for other in (page.locator(name).bounding_box() for name in ("#lesson", "#drawer")):
        beside = other["x"] >= stage["x"] + stage["width"]
        assert beside or other["y"] >= stage["y"] + stage["height"] - 1
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_a_dot_draws_a_first_visitor_to_the_lessons_until_they_have_looked(page):
    dotted = page.locator(".offering #open-lessons")
    visit(page, beat=2)
    expect(dotted).to_have_count(0)
    visit(page)
    dotted.click()
    expect(dotted).to_have_count(0)
    visit(page)
    expect(dotted).to_have_count(0)


@pytest.mark.one_host
def test_a_mistake_in_a_teachers_folder_is_shown(page, tmp_path):
    (tmp_path / "mine.md").write_text("# Mine\n## One\n@sentence good\n@beat memry\n")
    with serving("--lessons", str(tmp_path)) as server:
        page.goto(server.url)
        start(page, "Mine")
        expect(page.locator("#lesson")).to_contain_text("mine.md, line 4")
        expect(page.locator("#lesson-list .mistake")).to_contain_text("mine.md, line 4")
        (tmp_path / "mine.md").write_text("# Mine\n## One\n@sentence good\n@beat memory\n")
        page.reload()
        at_step(page, "One")
        expect(page.locator("#stage")).to_have_attribute("data-sentence", "good")

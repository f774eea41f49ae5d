"""“Predict, then reveal”: no key or button runs through its answers."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import PHONE, beat, button, from_menu, link, reaches, visit
from tests.pages.test_handouts import save

GOOD = {"sentence": "the food is good", "model": "lecture"}
LAST_STATE = 14  # the beat on which “good” makes a new state


def asks(page):
    expect(page.locator("#caption")).to_contain_text("Predict")


def caption_of_last_state(page, path, **state):
    visit(page, path, beat=LAST_STATE, **state)
    if "predict" in state:
        page.keyboard.press("ArrowRight")
        expect(page.locator("#caption")).not_to_contain_text("Predict")
    return page.text_content("#caption")


def test_the_next_number_is_hidden_until_a_press_and_back_hides_it_again(page):
    visit(page, beat=5, **GOOD)
    page.keyboard.press("p")
    page.wait_for_url("**/*predict=1*")
    answer = page.locator("#figure text:visible", has_text="−0.98")
    for key, asking in (("PageDown", True), ("PageDown", False), ("PageUp", True)):
        page.keyboard.press(key)
        expect(page.locator("#caption", has_text="Predict")).to_be_visible(visible=asking)
        expect(answer.first).to_be_visible(visible=not asking)
        assert beat(page) == 6
    expect(page.locator("#working .fresh").first).to_have_css("color", "rgba(0, 0, 0, 0)")
    page.keyboard.press("PageUp")
    reaches(page, 5)


def test_space_reveals_one_answer_and_stops_at_the_next_question(page):
    visit(page, beat=5, predict=1, speed=4, **GOOD)
    asks(page)
    page.keyboard.press("Space")
    reaches(page, 6)
    asks(page)
    expect(button(page, "Play")).to_be_visible()
    assert beat(page) == 6


@pytest.mark.parametrize("way", ["End", "Skip to verdict"])
def test_going_to_the_verdict_asks_for_it(page, way):
    visit(page, beat=5, predict=1, **GOOD)
    if way == "End":
        page.keyboard.press(way)
    else:
        button(page, way).click()
    expect(page.locator("#caption")).to_contain_text("Predict: what will ŷ be")


def test_the_server_is_told_to_give_nothing_away(page):
    visit(page, beat=5, **GOOD)
    with page.expect_request(lambda request: '"predicting":true' in (request.post_data or "")):
        from_menu(page, "Predict, then reveal")


def test_a_phone_can_leave_it(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=6, predict=1, **GOOD)
    asks(page)
    button(page, "Predict").click()
    expect(page.locator("#caption")).not_to_contain_text("Predict")
    assert "predict" not in link(page)


def test_the_offline_copy_gives_no_more_away_than_the_page(page, tmp_path):
    visit(page, predict=1, beat=0, **GOOD)
    from_menu(page, "Export")
    copy = save(page, "Download HTML", tmp_path)
    guarded = caption_of_last_state(page, "/", predict=1, **GOOD)
    assert guarded != caption_of_last_state(page, "/", **GOOD)
    assert guarded == caption_of_last_state(page.context.new_page(), copy.as_uri(), predict=1)

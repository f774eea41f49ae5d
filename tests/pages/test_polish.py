"""What makes the pages clear: hints where they help, and nothing hidden, cut off or left over."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, LAST, PHONE, button, from_menu, layout_faults, visit

GOOD = {"sentence": "the food is good", "model": "lecture"}
NEW_STATE = 10  # the beat on which “food” makes a new state
SQUARE_PROJECTOR = {"width": 1024, "height": 768}


def hint(page):
    # Found and read in one call, as a new frame may replace the note between two.
    return page.evaluate(
        "note => getComputedStyle(document.querySelector(note), '::before').content",
        "#working .note",
    )


@pytest.mark.parametrize("path", ["/", "/feedforward", "/compare", "/train", "/practice"])
def test_the_list_of_lessons_shows_only_when_opened(page, path):
    page.goto(path)
    expect(page.locator("#lesson-menu")).to_be_hidden()
    button(page, "Learn").click()
    expect(page.locator("#lesson-menu")).to_be_visible()


def test_the_arithmetic_invites_picking_except_when_presenting(page):
    visit(page, beat=0, arithmetic=1)
    assert "Click a number" in hint(page)
    button(page, "Present").click()
    expect(page.locator("#open-models")).to_be_hidden()
    assert hint(page) == "none"


def test_models_are_grouped(page):
    visit(page, beat=0)
    expect(page.locator("#model > option")).to_have_count(1)
    expect(page.locator("#model [label='Trained on real reviews'] option")).to_have_text(
        ["Reviews RNN", "Reviews GRU", "Reviews LSTM"]
    )


@pytest.mark.parametrize(
    ("state", "numbers"), [({"beat": NEW_STATE}, 4 * 3), ({"beat": LAST, "backward": 1}, 4 * 2)]
)
def test_a_square_projector_shows_every_number_of_the_lecture(page, state, numbers):
    page.set_viewport_size(SQUARE_PROJECTOR)
    visit(page, present=1, arithmetic=1, **GOOD, **state)
    expect(page.locator("#working button.cell")).to_have_count(numbers)
    assert layout_faults(page, 18) == []


def test_on_a_phone_a_sign_stays_beside_what_follows_it(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=NEW_STATE, arithmetic=1, **GOOD)
    pieces = page.locator("#working :is(.sign, .term)").all()
    plus = [k for k, piece in enumerate(pieces) if piece.text_content() == "+"]
    assert len(plus) == 2
    for k in plus:
        assert pieces[k].bounding_box()["x"] < pieces[k + 1].bounding_box()["x"]


def test_on_a_phone_the_stage_stays_in_sight_above_the_drawer(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=0)
    from_menu(page, "Customise")
    stage, drawer = (page.locator(name).bounding_box() for name in ("#stage", "#drawer"))
    assert drawer["y"] - stage["y"] > 0.9 * stage["height"]


def test_on_a_phone_the_network_in_training_is_not_cut_off(page):
    page.set_viewport_size(PHONE)
    page.goto("/train")
    picture = page.locator("#figure .main-svg").first
    expect(picture).to_be_visible()
    assert picture.bounding_box()["height"] <= page.locator("#figure").bounding_box()["height"] + 1


def test_copied_stays_when_the_window_changes_size(page):
    page.context.grant_permissions(["clipboard-write"])
    page.set_viewport_size(LAPTOP)
    visit(page, beat=0)
    from_menu(page, "Export")
    expect(page.locator("#code pre:visible")).to_contain_text("import numpy")
    button(page, "Copy code").click()
    page.set_viewport_size({"width": 1050, "height": 720})
    expect(button(page, "Show folded")).to_be_visible()
    expect(page.locator("#code-status")).to_contain_text("Copied")


def test_slides_invite_no_clicks(page):
    page.goto("/slides#sentence=a+brilliant+lecture&backward=1")
    deck = page.locator("#deck")
    expect(deck).to_contain_text("steps against its gradient")
    for invitation in ("click", "Press", "change it"):
        expect(deck).not_to_contain_text(invitation)


def test_a_press_right_after_predict_asks_before_it_reveals(page):
    visit(page, beat=NEW_STATE - 1, **GOOD)
    page.evaluate(
        """() => {
            for (const key of ["p", "PageDown"]) {
                document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            }
        }"""
    )
    expect(page.locator("#caption")).to_contain_text("Predict: what will o₂ be")

"""The notations in the browser: a book's exercise from start to end, and how the symbols fit."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.books import BOOKS
from tests.frames import story_of
from tests.pages.driver import LAPTOP, PHONE, from_menu, layout_faults, link, seek, visit
from tests.pages.test_customise import choose, customise, paste, settle, type_in


def test_ngs_gru_is_entered_as_he_prints_it(page):
    (book,) = (book for book in BOOKS if book[:2] == ("ng", "gru"))
    rng = np.random.default_rng(1)
    weights = {name: rng.uniform(-2, 2, shape).round(1) for name, shape in book.shapes.items()}
    customise(page, "/", "weights", "notation")
    settle(page, page.get_by_label("Andrew Ng").check)
    settle(page, lambda: choose(page, "source", "numbers"))
    settle(page, lambda: type_in(page, "width", 3))
    settle(page, lambda: type_in(page, "units", 2))
    settle(page, lambda: choose(page, "cell", "gru"))
    for name, matrix in weights.items():
        option = page.locator("#paste-place option", has_text=f"{name} of layer")
        place = option.get_attribute("value")
        paste(page, place, repr(matrix))
    page.wait_for_function("last => location.hash.includes(last)", arg="b_n")
    visit(page, **link(page) | {"select": "1.z.3.0.1"})
    steps, _ = book.run(weights, np.eye(3), [[0, 0]])
    gate = steps[2]["Γ_u"][1, 0]
    expect(page.locator("#caption")).to_contain_text(f"update gate Γ_u⟨3⟩ is {gate:.3f}")


def test_a_weight_of_ngs_update_gate_is_typed_with_his_sign_and_stored_with_ours(page):
    visit(page, model="lecture-gru", notation="ng", select="1.U_z.0.0.1", edits="1.U_z.0.0.1:2")
    expect(page.locator("#weight")).to_have_value("-2")
    page.fill("#weight", "0.75")
    expect(page.locator("#caption")).to_contain_text("W_uc is 0.75")
    page.wait_for_url("**-0.75**")
    assert link(page)["edits"].endswith("1.U_z.0.0.1:-0.75")


def test_dive_into_deep_learning_travels_in_the_link(page):
    customise(page, "/", "notation")
    page.get_by_label("Dive into Deep Learning").check()
    page.wait_for_url("**notation=d2l**")
    visit(page, **link(page) | {"select": "1.U.0.0.1"})
    expect(page.locator("#caption")).to_contain_text("in W_hh is")


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize(
    ("name", "notation"),
    [("lecture", "goodfellow"), ("lecture-lstm", "ng"), ("lecture-gru", "d2l")],
)
def test_a_step_fits_the_screen_in_both_passes(page, size, name, notation):
    state = {"model": name, "sentence": "not good", "notation": notation}
    beats = story_of(backward=True, **state).beats
    numbers = [k for k, beat in enumerate(beats) if beat.step == 2]
    assert len(numbers) >= 8
    page.set_viewport_size(size)
    visit(page, backward=1, beat=0, **state)
    faults = {}
    for number in numbers:
        seek(page, backward=1, beat=number, **state)
        faults |= dict.fromkeys(layout_faults(page), number)
    assert not faults


def test_a_picked_sum_has_room_for_long_symbols(page):
    page.set_viewport_size(LAPTOP)
    state = {"model": "lecture-lstm", "sentence": "not good", "notation": "goodfellow"}
    for address in ("1.f.2.0.0", "1.c.2.0.0", "1.dh.1.0.0"):
        visit(page, select=address, backward=1, beat=8, **state)
        expect(page.locator(".addend").first).to_be_visible()
        assert not layout_faults(page), address


def test_slides_and_a_printed_page_invite_no_click(page):
    def invitations():
        return page.locator(".note").evaluate_all(
            """notes => notes.map(note => getComputedStyle(note, "::before"))
                .filter(style => style.content !== "none").length"""
        )

    visit(page, beat=0)
    assert invitations() == 1
    from_menu(page, "Export")
    slides = page.get_attribute("#open-slides", "href")
    page.emulate_media(media="print")
    assert invitations() == 0
    page.emulate_media(media="screen")
    page.goto(slides)
    page.wait_for_selector(".slide .note", state="attached")
    assert invitations() == 0

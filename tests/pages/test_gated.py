"""The GRU and the LSTM in a browser."""

import pytest
from playwright.sync_api import expect

from tests.frames import story_of
from tests.pages.driver import (
    LAPTOP,
    PHONE,
    button,
    click_on,
    from_menu,
    layout_faults,
    link,
    seek,
    text_box,
    visit,
)
from tests.pages.test_customise import choose, customise, settle
from tests.pages.test_train import reaches as training_reaches


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("name", ["lecture-gru", "lecture-lstm"])
def test_every_beat_of_a_step_fits_the_screen(page, name, size):
    page.set_viewport_size(size)
    story = story_of(model=name, sentence="not good", backward=True)
    numbers = [k for k, beat in enumerate(story.beats) if beat.step == 2]
    assert len(numbers) >= 11
    visit(page, beat=0)
    for number in numbers:
        seek(page, model=name, sentence="not good", backward=1, beat=number)
        assert not layout_faults(page), number


def test_a_click_on_a_gate_explains_it(page):
    visit(page, model="lecture-lstm", sentence="not good", beat=15)
    gate = story_of(model="lecture-lstm", sentence="not good").run.values[1, "f", 2].data[0, 1]
    click_on(page, text_box(page, f"{gate:.2f}"))
    expect(page.locator("#caption")).to_contain_text("Unit 2 of the forget gate")


def test_customise_offers_each_cell_and_the_link_keeps_the_form(page):
    customise(page)
    form, count = page.get_by_label("Form of the GRU"), page.locator("#parameters")
    expect(page.locator("#design [name=cell] option")).to_have_text(["Simple RNN", "GRU", "LSTM"])
    expect(form).to_be_hidden()
    for cell, parameters in (("lstm", 112), ("gru", 94)):
        settle(page, lambda cell=cell: choose(page, "cell", cell))
        expect(count).to_have_text(f"{parameters} parameters")
    before = link(page)["model"]
    settle(page, lambda: form.select_option("1"))
    page.wait_for_url(lambda _: link(page)["model"] != before)
    visit(page, **link(page))
    expect(count).to_have_text("85 parameters")
    from_menu(page, "Customise")
    expect(form).to_have_value("1")


@pytest.mark.parametrize("title", ["GRU", "LSTM"])
def test_the_train_page_trains_a_gated_cell(page, title):
    page.goto("/train")
    training_reaches(page, "ready")
    with page.expect_response("**/api/train/*"):
        page.get_by_label("Kind of network").select_option(label=title)
    training_reaches(page, "ready")
    button(page, "Step").click()
    expect(page.locator("#steps")).to_contain_text("step 1 of")
    training_reaches(page, "paused")
    assert not layout_faults(page)

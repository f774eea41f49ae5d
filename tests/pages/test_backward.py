"""Going backward and updating the weights, on both network pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAPTOP,
    LAST,
    PHONE,
    beats,
    button,
    from_menu,
    layout_faults,
    link,
    reaches,
    visit,
)


@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_backward_continues_the_timeline_and_an_update_lowers_the_loss(page, path):
    visit(page, path, sentence="the food is good", target=0, beat=LAST)
    forward = beats(page)
    button(page, "Backward").click()
    reaches(page, forward)
    expect(page.locator("#caption")).to_contain_text("ŷ − y")
    page.get_by_label("Rate").fill("0.05")
    button(page, "Update weights").click()
    expect(page.locator("#progress")).to_contain_text("→")
    before, after = map(float, re.findall(r"\d[\d.e-]*", page.inner_text("#progress")))
    assert after < before
    expect(button(page, "Pause")).to_be_visible()
    assert link(page)["rate"] == "0.05"
    button(page, "Undo").first.click()
    expect(page.locator("#progress")).to_be_hidden()
    assert "edits" not in link(page)


def test_a_shared_weights_gradient_is_a_share_from_each_step(page):
    visit(page, sentence="the food is good", target=0, backward=1, select="1.dU.0.1.0", beat=LAST)
    expect(page.locator(".addend .source")).to_have_text(["step 3", "step 2", "step 1"])


def test_a_ready_example_shows_a_log_chart_and_shaded_words(page):
    visit(page, sentence="good", backward=1, beat=LAST)
    from_menu(page, "Exploding gradient")
    expect(page.locator("#caption")).to_contain_text("explodes")
    expect(page.locator(".shaded")).to_have_count(14)
    page.wait_for_function(
        "() => document.querySelector('#working .chart').layout?.yaxis.type === 'log'"
    )


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_every_backward_beat_fits(page, size, path):
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion="reduce")
    for sentence in ("not good", "lovely film"):
        visit(page, path, sentence=sentence, target=0, backward=1, arithmetic=1, beat=LAST)
        numbers = range(beats(page) - 1, 12 if path == "/" else 8, -1)
        assert len(numbers) >= 7
        for number in numbers:
            reaches(page, number)
            assert not layout_faults(page), (sentence, number)
            page.keyboard.press("PageUp")


def test_the_first_update_of_the_opening_shows_a_loss_that_has_fallen(page):
    visit(page, backward=1, beat=LAST)
    button(page, "Update weights").click()
    expect(page.locator("#progress")).to_have_text("Loss 0.01562 → 0.01560")


def test_another_example_leaves_the_gradients_demo_for_a_trained_network(page):
    visit(page, beat=0)
    from_menu(page, "Vanishing gradient")
    expect(page.locator("#open-models")).to_contain_text("Demo: vanishing gradient")
    from_menu(page, "The food is not good")
    expect(page.locator("#open-models")).to_contain_text("Five-word RNN")

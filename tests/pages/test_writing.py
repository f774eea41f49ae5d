"""Writing, tagging and stacks, as a student uses them."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAPTOP,
    LAST,
    PHONE,
    beat,
    box,
    button,
    choose_model,
    click_on,
    from_menu,
    lasting_faults,
    link,
    run,
    stage_texts,
    text_box,
    visit,
)


@pytest.fixture
def page(page):
    page.emulate_media(reduced_motion="reduce")
    return page


def written(page):
    expect(page.locator("#headline")).to_contain_text("It wrote")
    return page.text_content("#headline")


def by_the_api(client, sentence, **how):
    request = {"model": "names", "sentence": sentence, "write": {"tokens": 40} | how}
    return (
        f"It wrote “{sentence}{''.join(client.post('/api/trace', json=request).json['written'])}”."
    )


def test_again_likeliest_and_temperature_write_what_the_api_does_and_a_link_replays(page, client):
    headline = page.locator("#headline")
    visit(page)
    expect(page.locator("#writing")).to_be_hidden()
    choose_model(page, "names")
    expect(box(page)).to_have_value("mar")
    button(page, "Skip to the end").click()
    expect(headline).to_have_text(by_the_api(client, "mar"))
    button(page, "Again").click()
    expect(headline).to_have_text(by_the_api(client, "mar", seed=1))
    page.get_by_label("Temperature").fill("1.8")
    hot = by_the_api(client, "mar", seed=1, temperature=1.8)
    expect(headline).to_have_text(hot)
    page.wait_for_url("**/*temperature=1.8*")
    visit(page, **link(page))
    expect(headline).to_have_text(hot)
    button(page, "Likeliest").click()
    expect(headline).to_have_text(by_the_api(client, "mar", temperature=0))
    expect(page.get_by_label("Temperature")).to_have_value("0")


def test_it_writes_from_nothing(page, client):
    visit(page, model="names")
    run(page, "")
    button(page, "Skip to the end").click()
    assert written(page) == by_the_api(client, "")
    page.reload()
    expect(box(page)).to_have_value("")


def test_the_slider_reshapes_the_bars_of_the_first_draw(page):
    visit(page, model="names", sentence="mar", beat=0)
    shares = []
    for temperature in ("0.3", "2"):
        page.get_by_label("Temperature").fill(temperature)
        page.wait_for_url(f"**/*temperature={temperature}*")
        expect(page.locator("#headline")).to_contain_text("the draw lands")
        shares.append([text for text in stage_texts(page) if text.endswith("%")])
    assert shares[0] != shares[1]


def test_a_bar_is_chosen_by_a_click_or_by_the_keyboard(page):
    visit(page, model="lecture-writer", sentence="the food", temperature=0, beat=0)
    button(page, "Skip to the end").click()
    likeliest = written(page)
    bars = page.locator("#figure text", has_text=re.compile("^(good|bad|not)$"))
    boxes = [(each.text_content(), each.bounding_box()) for each in bars.all()]
    over = [(word, at) for word, at in boxes if at["y"] < 260 and at["x"] > 700]
    word, at = next((word, at) for word, at in over if f"the food {word}" not in likeliest)
    click_on(page, at)
    expect(page.locator("#headline")).to_contain_text(f"“{word}” is chosen")
    button(page, "Show the arithmetic").click()
    page.locator("#working button.bar").first.press("Enter")
    expect(page.locator("#headline")).to_contain_text("takes the likeliest")


def test_scoring_a_text_leads_to_the_backward_pass_and_a_smaller_loss(page):
    visit(page, model="names", sentence="zoe", beat=0)
    button(page, "Score my text").click()
    page.wait_for_url("**/*write=0*")
    page.keyboard.press("End")
    expect(page.locator("#headline")).to_contain_text("its mean surprise over 4 steps")
    button(page, "Backward").click()
    expect(page.locator("#headline")).to_contain_text("has its own error")
    button(page, "Update weights").click()
    expect(page.locator("#progress")).to_contain_text("Loss")
    before, after = map(float, re.findall(r"[\d.]+", page.text_content("#progress")))
    assert after < before


def test_a_click_opens_any_step_of_any_layer(page):
    visit(page, model="lecture-stacked", sentence="good food not bad the good food", beat=0)
    button(page, "Skip to verdict").click()
    expect(page.locator("#headline")).to_contain_text("The verdict")
    word, row, verdict = text_box(page, "not"), text_box(page, "layer 1"), beat(page)
    page.mouse.click(word["x"] - 18, row["y"] - 12)
    expect(page.locator("#headline")).to_have_text("“not” renews the hidden state of layer 1.")
    assert beat(page) < verdict


@pytest.mark.parametrize("cell", ["Simple RNN", "GRU", "LSTM"])
def test_customise_builds_each_shape(page, cell):
    visit(page, beat=0)
    from_menu(page, "Customise")
    page.wait_for_selector("#design:not([inert])")
    for name, choice, drawn in [
        ("cell", cell, "food"),
        ("levels", "2", "layer 2"),
        ("both_ways", "both ways", "backward"),
        ("every_step", "at every step", "tag"),
    ]:
        page.select_option(f"#design [name={name}]", label=choice)
        expect(page.locator("#figure text", has_text=drawn).first).to_be_attached()
    page.select_option("#design [name=output]", "next")
    expect(page.locator("#design .problem")).to_contain_text("would already have seen")
    page.select_option("#design [name=both_ways]", label="forward only")
    expect(page.locator("#writing")).to_be_visible()
    expect(page.locator("#design [name=levels]")).to_have_value("2")


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("model", ["names", "reviews-writer", "tags-both-ways", "lecture-stacked"])
def test_it_fits_the_screen(page, model, size):
    page.set_viewport_size(size)
    visit(page, model=model, beat=20)
    assert not lasting_faults(page)
    page.click("#skip")
    assert not lasting_faults(page)
    button(page, "Show the arithmetic").click()
    expect(button(page, "Next")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("width", [1024, 1280, 1920])
def test_presenting_covers_none_of_a_writers_controls(page, width):
    page.set_viewport_size({"width": width, "height": max(768, width * 9 // 16)})
    visit(page, model="names", present=1, beat=LAST)
    assert not lasting_faults(page, smallest=18)
    for control in ("#temperature", "#again", "#score", "#backward"):
        page.click(control, trial=True)

"""What the pages show for a sentence, and what the link keeps of it."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAST,
    beat,
    beats,
    box,
    button,
    choose_model,
    click_on,
    enter,
    from_menu,
    hold,
    link,
    reaches,
    run,
    stage_texts,
    text_box,
    visit,
)


@pytest.mark.parametrize(
    ("path", "kind"), [("/", "RNN"), ("/feedforward", "feedforward")], ids=["rnn", "feedforward"]
)
def test_auto_says_which_model_it_took_and_why(page, path, kind):
    visit(page, path, beat=0)
    expect(page.locator("#model-name")).to_have_text(f"Five-word {kind}")
    run(page, "  I didn’t LOVE this café 😀 ")
    expect(page.locator("#model-name")).to_have_text(f"Reviews {kind}")
    expect(page.locator("#reason:visible")).to_contain_text("“")


def test_the_picker_changes_the_model_and_its_parameter_count(page):
    visit(page, beat=0)
    expect(page.locator("#open-models")).to_contain_text("31 parameters")
    choose_model(page, "lecture-with-is")
    expect(page.locator("#open-models")).to_contain_text("34 parameters")


def test_an_example_is_one_click_away(page):
    visit(page, beat=0)
    from_menu(page, "The food is not good")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "The food is not good")
    expect(box(page)).to_have_value("The food is not good")


def test_stop_and_unknown_words_are_marked(page):
    visit(page, sentence="food is <b>x</b>", model="lecture", beat=1)
    expect(page.locator(".chip.stop")).to_have_text("is")
    expect(page.locator(".chip.unknown").first).to_contain_text("unknown")
    expect(page.locator("#figure text:visible", has_text=re.compile("^is$"))).to_have_css(
        "text-decoration-line", "line-through"
    )
    texts = {text.replace("\u200b", "") for text in stage_texts(page)}
    assert {"food", "b", "x"} <= texts
    page.keyboard.press("ArrowRight")
    expect(page.locator("#figure text", has_text="x?")).to_be_visible()


def test_flipping_the_label_changes_the_loss_and_survives_a_reload(page, client):
    visit(page, sentence="good food", beat=LAST)
    last = beat(page)
    expect(page.locator("#caption")).to_contain_text("the loss is small")
    button(page, "negative").click()
    loss = client.post("/api/trace", json={"sentence": "good food", "target": 0}).json["loss"]
    expect(page.locator("#caption")).to_contain_text(f"the loss is large: {loss:.2f}")
    page.reload()
    reaches(page, last)
    expect(button(page, "negative")).to_have_attribute("aria-pressed", "true")


def test_a_reload_restores_sentence_model_and_beat(page):
    sentence = "Bad & 100% #good + é,"
    visit(page, model="lecture-with-is", beat=0)
    run(page, sentence)
    page.get_by_label("Timeline").fill("5")
    reaches(page, 5)
    assert link(page) == {"sentence": sentence, "model": "lecture-with-is", "beat": "5"}
    page.reload()
    reaches(page, 5)
    expect(box(page)).to_have_value(sentence)
    expect(page.get_by_label("Model")).to_have_value("lecture-with-is")
    expect(button(page, "Play")).to_be_visible()


def test_line_breaks_separate_words_in_a_link_and_in_a_paste(page):
    visit(page, sentence="good\nfood", beat=0)
    expect(box(page)).to_have_value("good food")
    box(page).clear()
    page.keyboard.insert_text("not\ngood")
    expect(box(page)).to_have_value("not good")


def test_a_picked_unit_of_a_large_layer_stays_in_the_arithmetic(page):
    visit(page, sentence="great film", beat=LAST)
    word, row = text_box(page, "great"), text_box(page, "unit 12")
    click_on(page, word | {"y": row["y"], "height": row["height"]})
    page.wait_for_url(re.compile("pinned="))
    assert link(page)["pinned"] == "2.h.1.0.11"
    page.get_by_label("Timeline").fill("8")
    expect(page.locator("#working .head", has_text=re.compile("^#12$")).first).to_be_visible()


def test_clicking_the_timeline_of_a_long_sentence_seeks(page):
    visit(page, sentence="not good food " * 100, beat=0)
    page.get_by_label("Timeline").click()
    expect(page.locator("#stage")).not_to_have_attribute("data-beat", "0")
    assert beat(page) / beats(page) == pytest.approx(0.5, abs=0.01)


def test_a_slow_reply_cannot_replace_a_newer_sentence(page):
    visit(page, beat=0)
    held = hold(page, "**/api/storyboard")
    with page.expect_request("**/api/storyboard"):
        enter(page, "bad food")
    run(page, "good food")
    with page.expect_request_finished(lambda request: "bad food" in (request.post_data or "")):
        held[0].continue_()
    button(page, "Skip to verdict").click()
    expect(page.locator("#caption")).to_contain_text("positive")
    assert link(page)["sentence"] == "good food"


def test_a_new_link_wins_over_the_player_writing_its_own(page):
    visit(page, beat=0)
    page.evaluate("location.hash = 'sentence=bad&beat=3'; document.getElementById('next').click()")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "bad")


def test_a_sentence_entered_before_the_scripts_arrive_is_kept(page):
    held = hold(page, "**/pages/network.js")
    page.goto("/", wait_until="commit")
    enter(page, "bad food")
    held[0].continue_()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "bad food")
    expect(box(page)).to_have_value("bad food")

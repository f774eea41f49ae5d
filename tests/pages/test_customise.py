"""The drawer's Customise page."""

import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.pages.driver import button, from_menu, hold, link, visit
from tests.test_labelled import INPUTS

DATA = Path(__file__).parents[1] / "data"
EXERCISES = json.loads((DATA / "worked_examples.json").read_text(encoding="utf-8"))
LINKS = json.loads((DATA / "kept/links.json").read_text(encoding="utf-8"))


def customise(page, path="/", *sections):
    visit(page, path, beat=0)
    from_menu(page, "Customise")
    page.wait_for_selector("#design:not([inert])")
    for section in sections:
        # A panel that fills moves the next heading from under the pointer.
        page.press(f"#customise-{section} summary", "Enter")


def settle(page, action):
    """Do something that changes the network, and wait until the controls have followed."""
    with page.expect_response("**/customise/settings"):
        action()


def type_in(page, name, text, place=0):
    field = page.locator(f"#design [name={name}]").nth(place)
    field.fill(str(text))
    field.press("Tab")


def choose(page, name, value, place=0):
    page.locator(f"#design [name={name}]").nth(place).select_option(value)


def paste(page, place, text):
    page.select_option("#paste-place", place)
    page.fill("#paste-text", text)
    button(page, "Replace matrix").click()


def save(page):
    with page.expect_download() as download:
        button(page, "Save file").click()
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def test_a_new_shape_is_untrained_travels_in_the_link_and_can_be_undone(page):
    customise(page)
    type_in(page, "units", 4)
    expect(page.locator("#parameters")).to_have_text("45 parameters")
    expect(page.locator("#untrained")).to_be_visible()
    page.wait_for_url("**model=link:**")
    page.click("#design [data-undo]")
    expect(page.locator("#parameters")).to_have_text("31 parameters")
    expect(page.locator("#design [name=units]")).to_have_value("3")


def test_a_new_vocabulary_brings_its_sentence_and_undo_takes_it_away(page):
    customise(page)
    choose(page, "source", "typed")
    type_in(page, "sentences", "Tea is hot")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "Tea is hot")
    page.click("#design [data-undo]")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "The food is good.")


def test_the_first_state_reaches_the_link(page):
    customise(page, "/", "input")
    page.fill("#first", "1 0 -1")
    button(page, "Use this input").click()
    page.wait_for_url("**first=**")
    assert link(page)["first"] == "1 0 -1"


def test_dense_layers_come_and_go(page):
    customise(page)
    button(page, "Add a dense layer").click()
    expect(page.locator("#parameters")).to_have_text("43 parameters")
    button(page, "Remove").click()
    expect(page.locator("#parameters")).to_have_text("31 parameters")


def test_a_lone_softmax_is_flagged_and_keeps_the_weights(page):
    customise(page)
    choose(page, "activation", "softmax")
    expect(page.locator("#message")).to_contain_text("always")
    page.wait_for_url("**edits=**")
    assert (link(page)["model"], link(page)["edits"]) == ("lecture", "2.activation:softmax")


def test_refused_input_stays_in_its_field(page):
    customise(page, "/", "weights")
    type_in(page, "units", 257)
    expect(page.locator("#design .problem")).to_contain_text("limit is 256")
    expect(page.locator("#design [name=units]")).to_have_value("257")
    paste(page, "1.U.0.0.0", "1 2")
    expect(page.locator("#paste .problem")).to_contain_text("1×2, but W′ of layer 1 is 3×3")
    expect(page.locator("#paste-text")).to_have_value("1 2")


def test_weights_follow_the_notation_and_the_cut_and_can_be_picked(page):
    customise(page, "/", "weights", "notation")
    page.get_by_label("Andrew Ng").check()
    expect(page.locator(".weights").first).to_contain_text("3×5")
    cell = page.locator('.weights [data-address="1.U.0.0.1"]')
    cell.click()
    expect(page.locator("#weight")).to_have_value("0.7")
    page.get_by_label("Cut the loop").check()
    expect(cell).to_have_text("0.0")


def test_changes_that_wait_for_a_slow_reply_are_all_kept(page):
    customise(page, "/", "weights", "file")
    held = hold(page, "**/customise/paste")
    paste(page, "1.b.0.0.0", "1 2 3")
    paste(page, "2.b.0.0.0", "4")
    choose(page, "function", "relu")
    with page.expect_download() as download:
        button(page, "Save file").click()
        held[0].continue_()
    cell, output = json.loads(download.value.path().read_text(encoding="utf-8"))["layers"]
    assert (cell["b"], output["b"], cell["activation"]) == ([1, 2, 3], [4], "relu")


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise["name"])
def test_a_textbook_exercise_can_be_entered(page, client, exercise):
    layers, rows = exercise["request"]["model"]["layers"], exercise["request"]["inputs"]
    recurrent = "U" in layers[0]
    customise(page, "/" if recurrent else "/feedforward", "weights", "input", "file")
    if not recurrent:
        button(page, "Remove").last.click()
    choose(page, "source", "numbers")
    type_in(page, "width", len(rows[0]))
    if layers[0]["type"] not in ("dense", "rnn"):
        choose(page, "cell", layers[0]["type"])
    type_in(page, "units", len(layers[0].get("U", layers[0]["b"])))
    choose(page, "function", layers[0].get("activation", "tanh"))
    choose(page, "output", "state" if recurrent else "numbers")
    if not recurrent:
        type_in(page, "outputs", len(layers[1]["b"]))
        choose(page, "activation", layers[1]["activation"])
    count = sum(np.size(layer.get(key, [])) for layer in layers for key in "WUb")
    expect(page.locator("#parameters")).to_have_text(f"{count} parameters")
    expect(page.locator("#badges")).to_contain_text("Untrained")
    for number, layer in enumerate(layers, 1):
        for key in sorted(layer.keys() & set("WUb")):
            paste(page, f"{number}.{key}.0.0.0", json.dumps(layer[key]))
    expect(page.locator("#badges")).not_to_contain_text("Untrained")
    typed = "\n".join("\t".join(map(str, row)) for row in rows)
    page.fill("#rows", typed)
    button(page, "Use this input").click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", typed)
    reply = client.post("/api/trace", json=exercise["request"] | {"model": save(page)}).json
    key = "outputs" if "outputs" in exercise else "states"
    np.testing.assert_allclose(reply[key], exercise[key], atol=exercise["tolerance"])


def test_a_file_opens_is_listed_and_can_be_removed_and_restored(page):
    customise(page, "/", "file")
    page.set_input_files("#open-file", DATA / "kept/links.json")
    expect(page.locator("#open-model .problem")).to_contain_text("not a model file")
    expect(page.locator("#parameters")).to_have_text("31 parameters")
    page.set_input_files("#open-file", DATA / "kept/format-1.json")
    expect(page.locator("#parameters")).to_have_text("6 parameters")
    page.locator("#stored").get_by_text("Remove").click()
    button(page, "Restore").click()
    expect(page.locator("#stored li")).to_have_text(["KeptRemove"])
    visit(page, beat=0)
    expect(page.locator("#model optgroup[label=Yours] option")).to_have_text(["Kept"])


# Both outputs are σ(3): 2 × (1 + 0.5 × 1) in the first, and the edited bias alone in the second.
@pytest.mark.parametrize("kind", LINKS)
def test_old_links_keep_opening(page, kind):
    visit(page, LINKS[kind])
    page.keyboard.press("End")
    expect(page.locator("#working")).to_contain_text("0.95")
    expect(page.locator("#message")).to_be_empty()


def test_a_file_opens_with_a_byte_order_mark_and_its_idle_parts_are_named(page):
    visit(page, beat=0)
    from_menu(page, "Customise")
    page.get_by_text("Model file", exact=True).click()
    page.set_input_files("#open-file", INPUTS / "model-ignored-parts.json")
    expect(page.locator("#open-notes")).to_contain_text("ignores “stopwords”, “classes”")
    page.set_input_files("#open-file", INPUTS / "model-with-bom.json")
    expect(page.locator("#parameters")).to_have_text("2 parameters")
    expect(page.locator("#open-notes li")).to_have_count(0)

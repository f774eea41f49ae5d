"""The weight box, Undo and Reset, and the badges that say what was changed."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import (
    LAPTOP,
    LAST,
    PHONE,
    box,
    button,
    choose_model,
    from_menu,
    layout_faults,
    link,
    run,
    visit,
)
from tests.pages.test_customise import customise, paste
from tests.pages.test_handouts import save

WEIGHT = {"sentence": "good food", "select": "1.U.0.0.1", "beat": 8}
CHANGED = {"sentence": "good food", "edits": "2.b.0.0.0:1", "cut": 1, "first": "1 0 -1", "beat": 4}
BADGES = ["1 edit", "Loop cut", "First state set"]


def weighs(page, written):
    expect(page.locator("#caption")).to_contain_text(f"is {written}.")


def type_weight(page, *pieces):
    """Each piece but the last is a number, which the network takes up before the next is typed."""
    page.locator("#weight").select_text()
    for piece in pieces[:-1]:
        before = page.inner_text("#caption")
        page.keyboard.type(piece)
        expect(page.locator("#caption")).not_to_have_text(before)
    page.keyboard.type(pieces[-1])


def paste_in_box(page, text):
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    box(page).select_text()
    page.keyboard.press("ControlOrMeta+v")


def test_ctrl_z_in_the_box_takes_back_the_whole_number(page):
    visit(page, **WEIGHT)
    type_weight(page, "-4", ".5")
    weighs(page, "−4.5")
    page.keyboard.press("ControlOrMeta+z")
    weighs(page, "0.7")
    expect(page.locator("#weight")).to_have_value("0.7")
    assert "edits" not in link(page)


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [(("1", "x"), "1x"), (("1", " 2"), "1 2"), (("1e20", "0"), "overflows")],
)
def test_a_refused_entry_leaves_the_weight_as_it_was(page, pieces, cause):
    visit(page, **WEIGHT, edits="1.U.0.0.1:3")
    type_weight(page, *pieces)
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text(cause)
    weighs(page, "3")
    expect(page.locator("#weight")).to_have_value("".join(pieces))
    assert link(page)["edits"] == "1.U.0.0.1:3"


def test_the_server_reads_what_is_typed(page):
    visit(page, **WEIGHT)
    type_weight(page, "1", "/2")
    weighs(page, "0.5")
    assert link(page)["edits"] == "1.U.0.0.1:0.5"


def test_undo_lets_go_of_a_number_that_the_earlier_run_lacks(page):
    visit(page, **WEIGHT)
    page.fill("#weight", "2")
    weighs(page, "2")
    run(page, "lovely good food")
    page.keyboard.press("End")
    page.click('#working [data-address="2.a.0.0.0"]')
    page.wait_for_url("**select=2.a.0.0.0**")
    page.locator("#about [data-undo]").click()
    expect(page.locator("#model-name")).to_have_text("Reviews RNN")
    expect(page.locator("#message")).to_be_empty()


@pytest.mark.parametrize(("path", "way_back"), [("/", "reset"), ("/feedforward", "undo")])
def test_dropping_the_edits_returns_to_automatic_even_after_a_reload(page, path, way_back):
    visit(page, path, sentence="good food", select="1.b.0.0.0", beat=3)
    page.fill("#weight", "2")
    expect(page.locator("#model")).to_have_value(re.compile("^lecture"))
    page.reload()
    page.locator(f"#about [data-{way_back}]").click()
    expect(page.locator("#model")).to_have_value("auto")


def test_reset_stays_on_a_model_that_was_chosen(page):
    visit(page, model="lecture", **CHANGED)
    page.click("#reset")
    expect(page.locator("#badges")).to_be_empty()
    expect(page.locator("#model")).to_have_value("lecture")
    page.click("#undo")
    expect(page.locator("#badges b")).to_have_text(BADGES)


def test_a_links_edits_stay_with_the_model_that_automatic_chose_for_it(page):
    visit(page, sentence="good food", edits="1.W.0.0.0:5", beat=0)
    run(page, "good pizza")
    expect(page.locator("#parameters")).to_have_text("31 parameters")


def test_an_edit_to_a_cut_loop_says_when_it_will_count(page):
    visit(page, **WEIGHT, cut=1)
    page.fill("#weight", "2")
    expect(page.locator("#message")).to_contain_text("The loop is cut")
    customise(page, "/", "weights")
    page.get_by_label("Cut the loop").check()
    expect(page.locator("#about")).to_contain_text("Loop cut")
    paste(page, "1.U.0.0.0", "1 0 0; 0 1 0; 0 0 1")
    expect(page.locator("#message")).to_contain_text("The loop is cut")


def test_a_first_state_has_a_badge_and_makes_way_for_an_ordinary_sentence(page):
    customise(page, "/", "input")
    page.fill("#first", "1 0 -1")
    button(page, "Use this input").click()
    button(page, "Close").click()
    expect(page.locator("#about")).to_contain_text("First state set")
    run(page, "a lovely film")
    expect(page.locator("#model-name")).to_have_text("Reviews RNN")
    expect(page.locator("#message")).to_contain_text("first state does not fit Reviews RNN")
    expect(page.locator("#badges")).to_be_empty()
    choose_model(page, label="Five-word RNN, first state set")
    page.wait_for_url("**first=1+0+-1**")


@pytest.mark.parametrize("change", ["label", "cut"])
def test_the_fall_in_the_loss_is_claimed_only_for_the_run_that_was_updated(page, change):
    page.emulate_media(reduced_motion="reduce")
    visit(page, sentence="good food", backward=1, beat=LAST)
    button(page, "Update weights").click()
    expect(page.locator("#progress")).to_contain_text("→")
    if change == "label":
        page.keyboard.press("End")
        expect(page.locator("#caption")).to_contain_text("verdict")
        page.keyboard.press("PageDown")
        button(page, "negative").click()
    else:
        from_menu(page, "Customise")
        page.click("#customise-weights summary")
        page.get_by_label("Cut the loop").check()
    expect(page.locator("#progress")).to_be_hidden()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize(
    ("path", "present"), [("/", 0), ("/", 1), ("/embed", 0)], ids=["page", "presenting", "embed"]
)
def test_the_badges_show_wherever_the_stage_does(page, size, path, present):
    page.set_viewport_size(size)
    visit(page, path, **CHANGED, present=present)
    for text in BADGES:
        expect(page.get_by_text(text, exact=True)).to_be_in_viewport(ratio=1)
    page.wait_for_function(
        "() => figure.querySelector('svg').clientHeight >= stage.clientHeight - 2"
    )
    assert not layout_faults(page)


def test_the_badges_go_out_with_slides_and_the_offline_copy(page, tmp_path):
    visit(page, **CHANGED)
    from_menu(page, "Export")
    copy = save(page, "Download HTML", tmp_path)
    page.goto(page.get_attribute("#open-slides", "href"))
    expect(page.locator(".slide").last.locator(".badge")).to_have_text(BADGES)
    offline = page.context.new_page()
    visit(offline, copy.as_uri())
    expect(offline.locator("#badges b")).to_have_text(BADGES)
    assert not layout_faults(offline)


def test_a_picture_exported_in_predict_asks_what_the_page_asks(page, tmp_path):
    visit(page, sentence="good food", predict=1, beat=0)
    page.keyboard.press("End")
    expect(page.locator("#caption")).to_contain_text("Predict")
    page.keyboard.press("PageDown")
    expect(page.locator("#caption")).not_to_contain_text("Predict")
    answer = page.inner_text("#headline")
    page.keyboard.press("PageUp")
    expect(page.locator("#caption")).to_contain_text("Predict")
    from_menu(page, "Export")
    picture = save(page, "Download SVG", tmp_path).read_text("utf-8")
    assert "Predict: what will" in picture
    assert answer not in picture


def test_a_printout_from_the_drawer_runs_again_from_the_top_box(page):
    printout = "[[0.123456789012345 1.]\n [2.                3.]]"
    visit(page, "/feedforward", model="xor", numbers=printout, beat=3)
    expect(box(page)).to_have_value("0.123456789012345 1; 2 3")
    box(page).press("Enter")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "0.123456789012345 1; 2 3")


@pytest.mark.parametrize("text", ["array([[0.5, 1.],\n       [2., 3.]])", "0,5\t1\r\n2\t3\r\n"])
def test_rows_pasted_in_the_top_box_become_the_servers_line(page, text):
    visit(page, "/feedforward", model="xor", beat=3)
    paste_in_box(page, text)
    expect(box(page)).to_have_value("0.5 1; 2 3")


@pytest.mark.one_host
def test_run_sends_a_paste_with_its_line_breaks_if_the_line_has_not_come(page):
    page.route("**/typed/rows", lambda route: route.abort())
    visit(page, "/feedforward", model="xor", beat=3)
    paste_in_box(page, "5 6\n7 8")
    page.keyboard.press("Enter")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "5 6\n7 8")

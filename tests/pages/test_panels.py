"""“Look closer” and “Take it home”, in the browser."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, button, from_menu, link, run, visit


def look(page, title, name):
    from_menu(page, "Look closer")
    page.locator("summary", has_text=title).click()
    return page.locator(f"#{name}")


def test_the_count_opens_the_ledger_which_stays_put_as_the_sentence_grows(page):
    visit(page, beat=0)
    from_menu(page, "Count the parameters")
    ledger = page.locator("#ledger")
    expect(ledger).to_contain_text("two hidden biases")
    run(page, "the food is good not bad")
    expect(ledger).to_contain_text("reads 5 words")
    expect(ledger).to_contain_text("5×3 + 3×3 + 3×1 weights and 3 + 1 biases = 31")


@pytest.mark.parametrize("length", [1, 300])
def test_word_by_word_has_a_row_for_each_word_and_picks_its_state(page, length):
    visit(page, sentence="good " * length, beat=0)
    panel = look(page, "Word by word", "word_by_word")
    expect(panel.locator("tbody tr")).to_have_count(length)
    expect(panel.locator(".hm image")).to_be_visible()
    panel.get_by_role("button").last.click()
    page.wait_for_url(lambda url: f"1.h.{length}.0.0" in url)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_word_map_labels_do_not_overlap(page, size):
    page.set_viewport_size(size)
    sentence = "wonderful lovely superb excellent delicious but awful zzyzx"
    visit(page, sentence=sentence, model="reviews-rnn", beat=0)
    panel = look(page, "Word map", "word_map")
    labels = panel.locator(".annotation-text")
    expect(labels.nth(11)).to_be_visible()
    expect(panel).to_contain_text("Not on the map: “zzyzx”")
    boxes = labels.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) <= 0


def test_switching_activations_off_collapses_the_layers_and_can_be_undone(page):
    visit(page, "/feedforward", beat=0)
    panel = look(page, "Why an activation?", "collapse")
    button(page, "Switch hidden activations off").click()
    expect(panel).to_contain_text("collapse into one matrix")
    several, one = panel.locator("tfoot td").all_text_contents()
    assert several == one != ""
    button(page, "Undo the last change").click()
    expect(button(page, "Switch hidden activations off")).to_be_visible()
    assert "edits" not in link(page)


def test_panels_that_do_not_apply_say_so(page):
    visit(page, beat=0)
    expect(look(page, "Word map", "word_map")).to_contain_text("has no embedding")
    page.locator("#collapse summary").click()
    expect(page.locator("#collapse")).to_contain_text("this network has one")


def test_code_with_edits_is_copied_and_downloaded(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, edits="1.U.0.0.0:0.4321", beat=0)
    from_menu(page, "Export")
    page.get_by_label("Library").select_option("PyTorch")
    shown = page.locator("#code pre:visible")
    expect(shown).to_contain_text("nn.RNN")
    expect(shown).to_contain_text("[0.4321,")
    button(page, "Copy code").click()
    expect(page.locator("#code-status")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == shown.text_content()
    with page.expect_download() as download:
        button(page, "Download code").click()
    assert download.value.suggested_filename == "unrolled_pytorch.py"
    assert download.value.path().read_text(encoding="utf-8") == shown.text_content()

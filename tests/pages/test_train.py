"""The train page, in a browser."""

import json

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.pages.driver import button, from_menu, layout_faults, visit
from tests.test_labelled import INPUTS, ROWS, workbook
from webapp.cli import main
from webapp.datasets import SETS

STORE_RECORD = """(record) => new Promise((done) => {
  const opening = indexedDB.open("unrolled-training", 1);
  opening.onupgradeneeded = () => {
    const tabs = opening.result.createObjectStore("tabs");
    tabs.createIndex("saved", "saved");
    tabs.put(record, 0.5);
  };
  opening.onsuccess = () => done(opening.result.close());
})"""


def reaches(page, phase):
    page.wait_for_selector(f"#trainer[data-phase={phase}][data-drawn={phase}]")


@pytest.mark.one_host
def test_page_and_command_agree_across_a_reload_and_an_outage(page, tmp_path):
    path, out = SETS["reviews"].path, tmp_path / "model.json"
    page.goto("/train")
    reaches(page, "ready")
    page.set_input_files("#file", path)
    expect(page.locator("#notes")).to_contain_text("Reviews RNN")
    page.get_by_label("Seed").fill("3")
    button(page, "Step").click()
    expect(page.locator("#steps")).to_contain_text("step 1 of")
    reaches(page, "paused")
    page.reload()
    expect(page.locator("#steps")).to_contain_text("step 1 of")
    reaches(page, "paused")
    page.route("**/train/advance", lambda route: route.abort(), times=1)
    button(page, "Resume").click()
    expect(page.locator("#message")).to_contain_text("not answering")
    reaches(page, "done")
    assert not layout_faults(page)
    with page.expect_download() as saved:
        button(page, "Save model file").click()
    CliRunner().invoke(main, ["train", str(path), "--out", str(out), "--seed", "3"])
    ours, theirs = (json.loads(file.read_text()) for file in (saved.value.path(), out))
    assert ours | {"name": ""} == theirs | {"name": ""}
    sentence = page.locator("#answers a").first.get_attribute("title")
    page.locator("#answers a").first.click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", sentence)
    expect(page.locator("[label=Yours] option")).to_contain_text(["trained on reviews, seed 3"])


def test_train_it_takes_one_click(page):
    visit(page, model="lecture-with-is", edits="1.U.0.2.1:0.25", beat=0)
    from_menu(page, "Customise")
    button(page, "Train it").click()
    reaches(page, "done")
    expect(page.locator("#parameters")).to_have_text("34 weights.")


def test_typed_rows_stay_text_and_survive_a_reload(page):
    rows = (
        "<b>lovely</b> day,<i>up</i>\nawful rainy day,down\nwhat a joy,<i>up</i>\nso very sad,down"
    )
    page.goto("/train")
    reaches(page, "ready")
    button(page, "Type or paste").click()
    page.get_by_label("Your rows").fill(rows)
    expect(page.locator("#classes")).to_contain_text("<i>up</i>")
    page.reload()
    expect(page.get_by_label("Your rows")).to_have_value(rows)
    page.get_by_label("Learning rate").select_option("100")
    button(page, "Start").click()
    expect(page.locator("#status")).to_contain_text("diverged")


def opened(page):
    page.goto("/train")
    reaches(page, "ready")


def choose(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def step(page, number):
    button(page, "Step").click()
    expect(page.locator("#steps")).to_contain_text(f"step {number} of")
    reaches(page, "paused")


def test_a_refused_file_or_a_new_rate_leaves_a_finished_run_alone(page):
    opened(page)
    choose(page, "mine.csv", SETS["reviews"].path.read_bytes())
    expect(page.locator("#notes")).to_contain_text("Reviews RNN")
    button(page, "Start").click()
    reaches(page, "done")
    status = page.locator("#status")
    expect(status).to_contain_text("Always guessing the commonest class")
    result = status.text_content()
    for name, cause in (("notes.pdf", "not a table"), ("numbered-no-labels.csv", "no labels")):
        choose(page, name, b"%PDF-1.4" if name == "notes.pdf" else (INPUTS / name).read_bytes())
        expect(page.locator("#data-problem")).to_contain_text(cause)
        expect(status).to_have_text(result)
    button(page, "Back to mine.csv").click()
    button(page, "Type or paste").click()
    button(page, "Back to mine.csv").click()
    expect(page.locator("#about")).to_have_text("mine.csv")
    choose(page, "notes.pdf", b"%PDF-1.4")
    expect(page.locator("#data-problem")).to_contain_text("not a table")
    page.get_by_label("Learning rate").select_option("1")
    expect(status).to_have_text(result)
    page.reload()
    reaches(page, "done")
    expect(status).to_have_text(result)
    expect(page.locator("#about")).to_have_text("mine.csv")
    expect(page.locator("#data-problem")).to_be_empty()


def test_the_sheet_header_and_columns_are_shown_and_can_be_changed(page):
    rows = [["Satz", "Ton", "Ort"], *([*row, "ab"[k // 3]] for k, row in enumerate(ROWS))]
    opened(page)
    choose(page, "book.xlsx", workbook([["Cover", "page"]], Data=rows, Short=ROWS[:4]))
    expect(page.locator("#rivals button")).to_have_text(["Ton: positive, negative", "Ort: a, b"])
    expect(page.get_by_label("Sheet")).to_have_value("Data")
    expect(page.get_by_label("Header row")).to_have_value("1")
    assert not layout_faults(page)
    button(page, "Ort: a, b").click()
    expect(page.locator("#classes span")).to_have_text(["a", "b"])
    page.get_by_label("Label column").select_option(label="Ton")
    expect(page.locator("#classes span")).to_have_text(["negative", "positive"])
    page.get_by_label("Sheet").select_option("Short")
    expect(page.locator("#rows")).to_contain_text("4 rows")
    page.get_by_label("Header row").select_option("1")
    expect(page.locator("#rows")).to_contain_text("3 rows")
    reaches(page, "ready")
    page.reload()
    expect(page.locator("#rows")).to_contain_text("3 rows")


def test_finishing_early_measures_at_the_end_and_automatic_is_automatic(page):
    opened(page)
    rate = page.get_by_label("Learning rate")
    rate.select_option("1")
    page.get_by_label("Seed").fill("1")
    step(page, 1)
    rate.select_option("")
    with page.expect_request("**/train/advance") as sent:
        step(page, 2)
    plan = sent.value.post_data_json["plan"]
    assert (plan["rate"], plan["chosen_rate"]) == (0.03, None)
    button(page, "Finish here").click()
    reaches(page, "done")
    right = float(page.text_content("#status").partition("%")[0])
    expect(page.locator("#held-accuracy")).to_have_text(f"{right:.0f}%")


def test_train_it_asks_before_it_changes_what_the_network_is(page):
    page.goto("/train#model=xor")
    reaches(page, "ready")
    expect(page.locator("#status")).to_contain_text("reads 2 numbers")
    button(page, "Start").click()
    reaches(page, "done")


def test_a_duplicated_tab_goes_its_own_way(page):
    opened(page)
    step(page, 1)
    twin = page.context.new_page()
    state = json.dumps(page.evaluate("history.state"))
    twin.add_init_script(f"history.state ?? history.replaceState({state}, '')")
    twin.goto(page.url)
    reaches(twin, "paused")
    step(twin, 2)
    step(twin, 3)
    for tab, number in ((page, 1), (twin, 3), (page, 1)):
        tab.reload()
        reaches(tab, "paused")
        expect(tab.locator("#steps")).to_contain_text(f"step {number} of")


def test_rows_that_cannot_be_read_yet_survive_a_reload(page):
    opened(page)
    button(page, "Type or paste").click()
    page.get_by_label("Your rows").fill("only one row so far, happy")
    expect(page.locator("#data-problem")).to_contain_text("two classes")
    reaches(page, "empty")
    page.reload()
    expect(page.get_by_label("Your rows")).to_have_value("only one row so far, happy")
    expect(page.locator("#data-problem")).to_contain_text("two classes")


@pytest.mark.one_host
def test_a_run_stored_in_format_1_ends_with_the_weights_that_it_would_have_had(page):
    kept = json.loads((INPUTS.parent / "kept" / "training-1.json").read_bytes())
    page.goto("/healthz")
    page.evaluate(STORE_RECORD, kept["record"])
    page.goto("/train")
    reaches(page, "paused")
    expect(page.locator("#steps")).to_contain_text("step 3 of")
    button(page, "Resume").click()
    reaches(page, "done")
    with page.expect_download() as saved:
        button(page, "Save model file").click()
    assert json.loads(saved.value.path().read_bytes()) == kept["finished"]

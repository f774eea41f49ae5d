"""The train page, in a browser."""

import json

from click.testing import CliRunner
from playwright.sync_api import expect

from tests.pages.driver import button, layout_faults, visit
from webapp.cli import main
from webapp.datasets import SETS


def reaches(page, phase):
    page.wait_for_selector(f"#trainer[data-phase={phase}][data-drawn={phase}]")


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
    button(page, "Customise").click()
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

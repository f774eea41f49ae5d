"""Learning to write on the train page, in a browser."""

import json
import re
import zlib
from base64 import urlsafe_b64encode

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.pages.driver import button, layout_faults
from tests.pages.test_accessibility import check
from tests.pages.test_train import STORE_RECORD, choose, opened, reaches, step
from tests.shapes import file_of, writer_file
from webapp.cli import main
from webapp.datasets import LISTS

NAMES = "\n".join(LISTS["names"].path.read_text("utf-8").split()[::4])
STORED = """() => new Promise((done) => {
  indexedDB.open("unrolled-training", 1).onsuccess = ({ target }) => {
    const reading = target.result.transaction("tabs").objectStore("tabs").getAll();
    reading.onsuccess = () => done(reading.result[0]);
  };
})"""


def writing(page):
    opened(page)
    button(page, "Learn to write").click()
    expect(page.locator("#rows")).to_contain_text("826 lines")
    reaches(page, "ready")


def send(page, model):
    """As “Train it” does."""
    packed = urlsafe_b64encode(zlib.compress(json.dumps(model).encode())).decode().rstrip("=")
    page.goto("about:blank")
    page.goto(f"/train#model=link:{packed}")


@pytest.mark.one_host
def test_page_and_command_agree_across_a_reload(page, tmp_path):
    file, out = tmp_path / "names.txt", tmp_path / "model.json"
    file.write_text(NAMES, encoding="utf-16")
    writing(page)
    choose(page, file.name, file.read_bytes())
    expect(page.locator("#rows")).to_contain_text("207 lines")
    step(page, 1)
    noise = page.locator("#samples li").first.text_content()
    page.reload()
    reaches(page, "paused")
    button(page, "Resume").click()
    reaches(page, "done")
    moments = ["At first", "Step 10", "Step 30", "Step 100", "Step 132"]
    expect(page.locator("#samples b")).to_have_text(moments)
    expect(page.locator("#samples li").first).to_have_text(noise)
    assert not layout_faults(page)
    link = page.get_by_role("link", name="Watch it write")
    expect(link).to_have_attribute("href", re.compile(r"^\./#model=(link|saved):[\w-]+&sentence=$"))
    with page.expect_download() as saved:
        button(page, "Save model file").click()
    command = ["train", str(file), "--out", str(out), "--write", "letters"]
    output = CliRunner().invoke(main, command).output
    ours, theirs = (json.loads(path.read_text()) for path in (saved.value.path(), out))
    assert ours | {"name": ""} == theirs | {"name": ""}
    assert page.text_content("#status") in output.replace("\n", " ")


def test_switching_task_loses_nothing_and_typed_lines_stay_text(page):
    lines = "\n".join(f"<i>{letter}</i>" for letter in "abcdefghij" * 8)
    opened(page)
    page.get_by_label("Seed").fill("4")
    step(page, 1)
    button(page, "Learn to write").click()
    expect(page.get_by_label("Seed")).to_have_value("0")
    button(page, "Type or paste").click()
    page.get_by_label("Your lines").fill(lines)
    expect(page.locator("#rows")).to_contain_text("80 lines")
    page.get_by_label("Epochs").fill("30")
    button(page, "Start").click()
    reaches(page, "done")
    copy = page.locator("#samples a", has_text="copy").first
    expect(copy).to_have_text(re.compile("^<i>[a-j]</i>copy$"))
    check(page)
    samples = page.text_content("#samples")
    button(page, "Learn to label").click()
    reaches(page, "paused")
    page.reload()
    reaches(page, "paused")
    expect(page.locator("#steps")).to_contain_text("step 1 of")
    expect(page.get_by_label("Seed")).to_have_value("4")
    button(page, "Learn to write").click()
    reaches(page, "done")
    expect(page.locator("#samples")).to_have_text(samples)
    expect(page.get_by_label("Your lines")).to_have_value(lines)


def test_what_it_writes_by_can_be_changed(page):
    writing(page)
    expect(page.get_by_label("Write by")).to_have_value("letters")
    page.get_by_label("Write by").select_option("words")
    expect(page.locator("#rows")).to_contain_text("can only copy")
    expect(page.locator("#status")).to_contain_text("each next word")


def test_train_it_goes_by_the_shape_and_a_tagger_changes_nothing(page):
    send(page, file_of("both ways", "rnn", classes=1) | {"labels": ["negative", "positive"]})
    reaches(page, "done")
    expect(page.locator("#status")).to_contain_text("% right")
    send(page, writer_file())
    reaches(page, "done")
    expect(page.locator("#status")).to_contain_text("nats a word")
    send(page, file_of("tagger", "rnn"))
    expect(page.locator("#message")).to_contain_text("an answer at every step")
    expect(page.locator("#status")).to_contain_text("nats a word")


@pytest.mark.one_host
def test_a_run_stored_in_format_2_carries_on(page, browser, base_url):
    opened(page)
    step(page, 1)
    step(page, 2)
    work = page.evaluate(STORED)["desk"]["works"]["label"]
    start = work["run"]["start"]
    del work["run"]["samples"], start["tokeniser"], start["end_mark"]
    del start["plan"]["writing"], start["progress"]["counted"]
    with browser.new_page(base_url=base_url) as later:
        later.goto("/healthz")
        later.evaluate(STORE_RECORD, {"format": 2, "saved": 1, "work": work})
        later.goto("/train")
        expect(later.locator("#steps")).to_contain_text("step 2 of")
        for tab in (page, later):
            button(tab, "Resume").click()
            reaches(tab, "done")
        assert later.text_content(".curves") == page.text_content(".curves")

"""`unrolled.show` in real JupyterLab."""

import json
import time

import pytest
from playwright.sync_api import expect

from scripts.lab import PATIENCE_MS, SESSION, cell, command, live, run_cell, running
from tests.pages import driver

pytestmark = pytest.mark.one_host
WIDGETS = "@jupyter-widgets/jupyterlab-manager/plugin"
LECTURE = 'import unrolled\nunrolled.show("lecture", "the food is good")'
# The size of the usual IMDB homework, under a name that is markup.
LARGE = """
import json, pathlib, numpy as np, unrolled
weights = lambda *shape: np.random.default_rng(0).normal(0, 0.1, shape).round(3).tolist()
pathlib.Path("large.json").write_text(json.dumps({
    "format": 2, "padding": {"length": 500}, "name": "<img src=x onerror=alert(1)>",
    "vocabulary": ["good", "bad", *(f"w{k}" for k in range(9998))],
    "layers": [
        {"type": "embedding", "W": weights(10000, 128)},
        {"type": "rnn", "W": weights(128, 128), "U": weights(128, 128), "b": weights(128)},
        {"type": "dense", "activation": "sigmoid", "W": weights(128, 1), "b": [0]},
    ],
}))
unrolled.show("large.json", 'good "></div><script>alert(1)</script> bad')
"""
COUNT_BYTES = """() => {
  window.largestRequest = 0;
  onmessage = ({ data }) => (largestRequest = Math.max(largestRequest, data.body?.length ?? 0));
}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running(tmp_path_factory.mktemp("lab")) as started:
        yield started


@pytest.fixture
def opened(page, lab, request):
    """Opens a new notebook of some cells, and in the end stops its kernel."""
    name = f"{request.node.name}.ipynb"

    def open_notebook(*sources):
        lab.write(name, *sources)
        page.set_viewport_size(driver.LAPTOP)
        page.on("dialog", lambda dialog: dialog.type == "beforeunload" or pytest.fail("markup ran"))
        lab.open(page, name)
        return lab.folder / name

    yield open_notebook
    page.evaluate(f"() => {SESSION}?.shutdown()")


def shows(frame, sentence):
    expect(frame.locator("#stage")).to_have_attribute(
        "data-sentence", sentence, timeout=PATIENCE_MS
    )


def run(frame, sentence):
    driver.enter(frame, sentence)
    shows(frame, sentence)


def notice(holder):
    return holder.locator(".unrolled-cell [role=status]")


def saved(page, file):
    """The notebook's file, once the save that is under way has reached it."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while "widget-view" not in (text := file.read_text(encoding="utf-8")):
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
    page.wait_for_function("() => !jupyterapp.shell.currentWidget.context.model.dirty")
    return text


def test_the_page_in_a_cell_types_picks_and_goes_backward(page, opened):
    opened(f'{LECTURE}\nprint("after")', "")
    run_cell(page, 0)
    frame = live(cell(page, 0))
    expect(cell(page, 0).locator("iframe")).to_have_count(1)
    expect(cell(page, 0).locator("img")).to_be_hidden()
    driver.reaches(frame, 1)  # it plays by itself

    # In the notebook, A and B would add cells, and D twice delete one.
    driver.box(frame).fill("")
    driver.box(frame).press_sequentially("bad food")
    page.keyboard.press("Enter")
    shows(frame, "bad food")
    page.keyboard.type("abdd")
    page.keyboard.press("End")
    expect(frame.locator("#caption")).to_contain_text("negative")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    assert not driver.lasting_faults(frame)
    assert not frame.locator("a[href]").count()

    driver.click_on(page, driver.text_box(frame, "0.00"))
    expect(frame.locator("#explanation")).to_contain_class("picked")
    expect(frame.locator("#working")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(frame.locator("#explanation")).not_to_contain_class("picked")

    driver.button(frame, "Backward").click()
    expect(frame.locator("#caption")).to_contain_text("gradient")
    driver.button(frame, "Update weights").click()
    expect(frame.locator("#progress")).to_contain_text("Loss")

    frame.click("#open-models")
    frame.click("#ledger summary")
    expect(frame.locator("#ledger")).to_contain_text("31")
    page.keyboard.press("Escape")
    expect(frame.locator("#drawer")).to_be_hidden()

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(frame.locator("html")).to_have_attribute("data-theme", "dark", timeout=PATIENCE_MS)
    command(page, "apputils:change-theme", theme="JupyterLab Light")
    expect(frame.locator("html")).to_have_attribute("data-theme", "light", timeout=PATIENCE_MS)

    frame.focus("#stage")
    page.keyboard.press("Escape")
    expect(cell(page, 0)).to_be_focused()
    page.keyboard.press("b")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(3)


def test_enter_is_answered_without_sending_the_model(page, opened):
    opened(LARGE)
    run_cell(page, 0)
    frame = live(cell(page, 0))
    page.evaluate(COUNT_BYTES)
    run(frame, "w1 good")
    assert 0 < page.evaluate("largestRequest") < 2000


def test_pages_and_views_keep_apart_and_survive_a_move(page, opened):
    opened(LECTURE, 'unrolled.show("xor", [[0, 1], [1, 1]])')
    command(page, "notebook:run-all-cells")
    first, second = live(cell(page, 0)), live(cell(page, 1))
    expect(second.locator("body")).to_have_attribute("data-page", "feedforward")
    run(first, "not good")
    shows(second, "0 1; 1 1")
    run(second, "1 0")
    shows(first, "not good")

    cell(page, 0).locator(".cm-content").click()
    command(page, "notebook:move-cell-down")
    expect(cell(page, 0)).to_contain_text("xor")
    shows(live(cell(page, 0)), "1 0")
    shows(first := live(cell(page, 1)), "not good")

    command(page, "notebook:create-output-view")
    other_view = live(page.locator(".jp-LinkedOutputView"))
    run(other_view, "bad food")
    shows(first, "not good")


def test_a_saved_notebook_is_small_and_keeps_a_still_picture(page, lab, opened):
    lab.set(WIDGETS, {"saveState": True})
    file = opened(LARGE)
    lab.set(WIDGETS, {})
    for count in (1, 2):
        run_cell(page, 0)
        expect(cell(page, 0).locator(".jp-InputPrompt")).to_have_text(
            f"[{count}]:", timeout=PATIENCE_MS
        )
    frame = live(cell(page, 0))
    expect(frame.locator("#model-name")).to_have_text("<img src=x onerror=alert(1)>")
    run(frame, "bad good")

    page.keyboard.press("ControlOrMeta+s")
    text = saved(page, file)
    assert len(text) < 150_000
    (state,) = json.loads(text)["metadata"]["widgets"].values()
    assert [each["model_name"] for each in state["state"].values()].count("AnyModel") == 1

    page.evaluate(f"() => {SESSION}.shutdown()")
    driver.enter(frame, "good")
    expect(notice(page)).to_contain_text("has stopped. Run this cell again")

    lab.open(page, file.name)
    expect(page.locator(".unrolled-cell")).to_be_attached(timeout=PATIENCE_MS)
    expect(cell(page, 0).locator("img")).to_be_visible()
    assert cell(page, 0).locator("img").evaluate("picture => picture.naturalWidth") > 1000


def test_the_page_says_when_the_kernel_is_busy_or_new(page, lab, opened):
    # By default JupyterLab has another thread of the kernel answer, which other hosts do not.
    kernels = "@jupyterlab/apputils-extension/kernels-settings"
    lab.set(kernels, {"commsOverSubshells": "disabled"})
    wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.1)"
    file = opened(LECTURE, wait)
    lab.set(kernels, {})
    run_cell(page, 0)
    frame = live(cell(page, 0))
    run_cell(page, 1)
    driver.enter(frame, "not bad")
    expect(notice(page)).to_contain_text("Waiting for the kernel")
    file.with_name("go").touch()
    shows(frame, "not bad")
    expect(notice(page)).to_be_empty()

    command(page, "docmanager:save")
    saved(page, file)
    page.evaluate(f"() => {SESSION}.restartKernel()")
    driver.enter(frame, "good")
    expect(notice(page)).to_contain_text("has stopped")

    lab.open(page, file.name)
    expect(cell(page, 0).locator("img")).to_be_visible()
    complaint = page.get_by_text("Error displaying widget")
    expect(complaint).to_be_attached(timeout=PATIENCE_MS)
    expect(complaint).to_be_hidden()

"""A lesson as a teacher's slides, and the pages that it goes through."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from scripts.site.__main__ import build
from tests.pages.driver import (
    PHONE,
    beat,
    button,
    hold,
    lasting_faults,
    layout_faults,
    link,
    reaches,
    run,
)
from tests.pages.file_host import hosting
from tests.servers import serving

INPUT = "@model lecture\n@sentence The food is not good\n"
TALK = f"""# Talk
{INPUT}
## Beats
@beat memory
@word good
@beats 2
@predict yes
> Hidden.
## Ledger
@beat verdict
@panel ledger
## Folded
@view folded
@beat memory
@pick 1.U.0.0.1
## Unrolled
@beat memory
## Flow
@page compare
@mode gradients
@gap 5
## Training
@page train
> Learned.
"""
WORDS = """
The last hidden state returns through W′. Every unit feeds itself **and** all the others: each wire
is one cell of W′, from an old unit to a new one, whatever the word may be.

**Predict:** what will the network say when the loop is cut, and which of the words can still matter
to its verdict then?
> Only the last word. Without the loop, “not” is gone by the time “good” arrives, so the network
> calls the sentence positive, and is quite sure of it.
"""
# The settings of each kind of slide, and what is there once it has been drawn.
SLIDES = {
    "@arithmetic no\n@beat state": "#stage[data-beat]",
    "@model lecture-gru\n@beat z\n@word good": "#caption:has-text('update gate')",
    "@cut yes\n@beat backward update": "#badges .badge",
    "@beat verdict\n@panel ledger": ".ledger-sum",
    "@beat verdict\n@panel word by word": "#word_by_word .js-plotly-plot",
    "@model lecture-lstm\n@beat h\n@panel gates": "#gates .js-plotly-plot",
    "@page compare": "#right-figure.js-plotly-plot",
    "@page compare\n@mode cells": "#gradients .js-plotly-plot",
    "@page compare\n@mode gradients": "#flow-figure.js-plotly-plot",
    "@page compare\n@mode memory\n@gap 2": "#curves .js-plotly-plot",
    "@page train": "[data-drawn=ready]",
}
SCROLLING = """() => [...document.querySelectorAll("main *")]
  .filter((part) => getComputedStyle(part).overflowY === "auto" && part.checkVisibility())
  .filter((part) =>
    part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1)
  .map((part) => part.id || part.className)"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    full = "".join(f"## A title of some thirty letters\n{each}{WORDS}" for each in SLIDES)
    (folder / "talk.md").write_text(TALK, encoding="utf-8")
    (folder / "full.md").write_text(f"# Full\n{INPUT}{full}", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def course(folder, pytestconfig, tmp_path_factory):
    if pytestconfig.getoption("site"):
        out = tmp_path_factory.mktemp("course")
        build(out, folder)
        with hosting(out, like_github=True) as host:
            yield host.url.rstrip("/")
    else:
        with serving("--lessons", str(folder)) as server:
            yield server.url


@pytest.fixture
def page(page):
    page.emulate_media(reduced_motion="reduce")
    return page


def at_step(page, title):
    expect(page.locator("#lesson-title")).to_have_text(title)


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def is_presenting(page):
    expect(page.locator("#leave")).to_be_visible()
    expect(page.locator("#present")).to_be_hidden()


def phase_is(page, *phases):
    expect(page.locator("#trainer")).to_have_attribute("data-phase", re.compile("|".join(phases)))


def test_a_clicker_goes_from_end_to_end_and_back(page, course):
    page.goto(f"{course}/?lesson=talk")
    page.wait_for_selector("#stage[data-beat]")
    first, answer = beat(page), page.locator("#lesson-answer")

    def shows(number, *, asking):
        explanation = "#explanation.asking" if asking else "#explanation:not(.asking)"
        page.wait_for_selector(f'main:has({explanation}) #stage[data-beat="{number}"]')

    press(page, "F5")
    moments = [(first, True), (first, False), (first + 1, True), (first + 1, False)]
    for number, asking in moments:
        shows(number, asking=asking)
        expect(answer).to_be_hidden()
        press(page, "PageDown")
    expect(answer).to_be_visible()
    press(page, "ArrowRight")
    expect(page.locator(".ledger-sum")).to_be_in_viewport()
    expect(page.locator("#lesson-count")).to_have_text("2 of 6")
    press(page, "PageDown", 3)
    at_step(page, "Flow")
    is_presenting(page)
    page.focus("#gap")
    press(page, "PageDown")
    at_step(page, "Training")
    phase_is(page, "ready")
    press(page, "PageDown")
    phase_is(page, "running", "done")
    expect(answer).to_be_hidden()
    press(page, "PageDown", 3)
    expect(page.locator("#lesson-end")).to_have_text("The end")
    expect(answer).to_be_visible()

    press(page, "PageUp")
    expect(answer).to_be_hidden()
    phase_is(page, "running", "done")
    press(page, "PageUp")
    phase_is(page, "ready")
    press(page, "ArrowLeft")
    at_step(page, "Flow")
    press(page, "PageUp")
    at_step(page, "Unrolled")
    press(page, "PageUp", 3)
    at_step(page, "Beats")
    expect(answer).to_be_visible()
    for number, asking in reversed(moments):
        press(page, "PageUp")
        expect(answer).to_be_hidden()
        shows(number, asking=asking)
    is_presenting(page)


def test_presses_wait_for_a_slow_picture_but_not_for_a_page(page, course):
    page.goto(f"{course}/?lesson=talk&step=2#present=1")
    page.wait_for_selector(".ledger-sum")
    pictures = hold(page, "**/api/storyboard")
    lessons = hold(page, "**/api/lesson")
    with page.expect_request("**/api/storyboard"):
        press(page, "PageDown", 6)
    at_step(page, "Folded")
    with page.expect_request("**/api/lesson"):
        pictures[0].continue_()
    press(page, "PageDown", 2)
    lessons[0].continue_()
    page.wait_for_selector("#flow[data-sentence]")
    at_step(page, "Flow")


@pytest.mark.parametrize(
    ("step", "title"), [(2, "Ledger"), (3, "Folded"), (5, "Flow"), (6, "Training")]
)
def test_every_page_blanks_survives_a_reload_and_stops_at_esc(page, course, step, title):
    page.goto(f"{course}/?lesson=talk&step={step}&present=1")
    at_step(page, title)
    press(page, "b")
    expect(page.locator("#blank")).to_be_visible()
    press(page, "PageDown")
    expect(page.locator("#blank")).to_be_hidden()
    page.wait_for_function("() => document.fullscreenElement")
    page.reload()
    at_step(page, title)
    is_presenting(page)
    press(page, "Escape")
    expect(page.locator("#present")).to_be_visible()
    page.wait_for_url(lambda url: "present" not in url)
    at_step(page, title)
    expect(page.locator(".ledger-sum:visible")).to_have_count(int(title == "Ledger"))


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (1024, 768)], ids=str)
def test_every_kind_of_slide_fits_in_large_text(page, course, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(f"{course}/?lesson=full#present=1")
    for number, drawn in enumerate(SLIDES.values(), 1):
        expect(page.locator("#lesson-count")).to_have_text(f"{number} of {len(SLIDES)}")
        page.wait_for_selector(drawn)
        page.click("#lesson-show")
        expect(page.locator("#lesson-answer")).to_be_in_viewport(ratio=0.99)
        assert not lasting_faults(page, smallest=18), drawn
        assert not page.evaluate(SCROLLING), drawn
        press(page, "PageDown")


@pytest.mark.parametrize("path", ["compare#mode=gradients", "train"])
def test_compare_and_train_present_without_a_lesson(page, path):
    page.goto(f"/{path}")
    page.wait_for_selector(".js-plotly-plot")
    button(page, "Present").click()
    page.wait_for_url("**/*present=1*")
    page.reload()
    is_presenting(page)
    page.wait_for_selector(".js-plotly-plot")
    assert not layout_faults(page, smallest=18)
    press(page, "Escape")
    page.wait_for_url(lambda url: "present" not in url)


def test_a_step_on_train_leaves_the_users_rows_and_run(page, course):
    rows = "".join(f"nice day {k}, happy\nsad day {k}, sad\n" for k in range(6))
    page.goto(f"{course}/train")
    phase_is(page, "ready")
    button(page, "Type or paste").click()
    page.fill("#typed", rows)
    expect(page.locator("#rows")).to_contain_text("12 rows")
    phase_is(page, "ready")
    button(page, "Start").click()
    page.wait_for_selector("[data-drawn=done]")
    result = page.text_content("#status")
    button(page, "Learn").click()
    page.get_by_role("link", name="Talk").click()
    button(page, "Training").click()
    phase_is(page, "ready")
    expect(page.locator("#typed")).to_be_hidden()
    page.uncheck("#slow")
    button(page, "Start").click()
    page.wait_for_selector("[data-drawn=done]")
    button(page, "Leave the lesson").click()
    expect(page.locator("#typed")).to_have_value(rows)
    expect(page.locator("#status")).to_have_text(result)


@pytest.mark.parametrize("presenting", [False, True], ids=["phone", "presented"])
def test_a_folded_view_is_shown_and_stays_in_its_step(page, course, presenting):
    if not presenting:
        page.set_viewport_size(PHONE)
    page.goto(f"{course}/?lesson=talk&step=3#present={int(presenting)}")
    loop = page.locator("#figure text", has_text="one loop")
    expect(loop).to_be_visible()
    page.click("#slide-forward" if presenting else "#lesson-continue")
    expect(loop).to_have_count(0)
    expect(page.locator("#view")).to_have_text("Show folded")


@pytest.mark.one_host
def test_a_reload_keeps_the_users_changes_until_the_step_is_edited(page, course, folder):
    (folder / "edited.md").write_text("# Edited\n## One\n@sentence good food\nOld")
    page.goto(f"{course}/?lesson=edited&step=1#sentence=not+bad&beat=2")
    reaches(page, 2)
    run(page, "bad food")
    press(page, "ArrowRight")
    reaches(page, 1)
    page.reload()
    reaches(page, 1)
    assert link(page)["sentence"] == "bad food"
    (folder / "edited.md").write_text("# Edited\n## One\n@sentence not good\nNew")
    page.reload()
    expect(page.locator("#lesson-text")).to_have_text("New")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "not good")


def test_share_keeps_the_step_and_hides_its_answer(page, course):
    page.goto(f"{course}/?lesson=full&step=2")
    page.wait_for_selector("#stage[data-beat]")
    page.click("#lesson-show")
    with page.expect_request("**/api/share") as asked:
        button(page, "Share").click()
    shared = page.input_value("#share-link")
    assert shared == "".join(asked.value.post_data_json[part] for part in ("page", "fragment"))
    query = dict(parse_qsl(urlsplit(shared).query))
    assert (query["lesson"], query["step"], query.get("answer")) == ("full", "2", None)

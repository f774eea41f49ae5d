"""Killed processes, late replies, two tabs, failing storage, and markup typed as text."""

import json
import subprocess
from contextlib import contextmanager
from random import Random
from urllib.parse import quote, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.faults.generate import NAMES
from tests.models import COUNTER
from tests.pages.driver import (
    LAST,
    beat,
    box,
    button,
    enter,
    from_menu,
    hold,
    link,
    open_every_panel,
    run,
    visit,
)
from tests.servers import serving

MARKUP = "<blink>x</blink><a href='//x'>y</a>"
BROKEN_STORAGE = {
    "full": "IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {"
    "  throw new DOMException('', 'QuotaExceededError'); };",
    "off": "for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])"
    "  Object.defineProperty(window, name, {get() { throw new Error(name); }});",
}


def kill_workers(server):
    for worker in psutil.Process(server.process.pid).children():
        worker.kill()


@contextmanager
def killed_and_restarted(page, server):
    workers = psutil.Process(server.process.pid).children()
    for process in (server.process, *workers):
        process.kill()
    expect(page.locator("#message")).to_contain_text("not answering", timeout=30_000)
    with serving("--port", str(urlsplit(server.url).port)):
        expect(page.locator("#message")).to_be_empty(timeout=30_000)
        yield
        page.close()


def open_model(page, **fields):
    from_menu(page, "Customise")
    page.wait_for_selector("#design:not([inert])")
    page.click("#customise-file summary")
    text = json.dumps(COUNTER | fields).encode()
    page.set_input_files("#open-file", {"name": "a.json", "mimeType": "text/json", "buffer": text})
    expect(page.locator("#parameters")).to_have_text("7 parameters")


@pytest.mark.one_host
def test_playing_outlives_a_killed_worker_and_a_killed_server(page):
    sentence, edits = "good food " * 20 + "zebra", "1.U.0.0.0:0.25"
    with serving(stderr=subprocess.PIPE) as server:
        visit(page, f"{server.url}/", sentence=sentence, model="lecture", edits=edits, speed=4)
        kill_workers(server)
        page.wait_for_function("(n) => stage.dataset.beat > n", arg=beat(page) + 6)
        with killed_and_restarted(page, server):
            page.wait_for_function("(n) => stage.dataset.beat > n", arg=beat(page) + 2)
            expect(box(page)).to_have_value(sentence)
            assert link(page)["edits"] == edits
        assert "zebra" not in server.process.stderr.read()


@pytest.mark.one_host
def test_training_outlives_them_too_and_ends_with_the_same_weights(page, server):
    def saved():
        page.wait_for_selector("#trainer[data-drawn=done]")
        with page.expect_download() as download:
            button(page, "Save model file").click()
        return download.value.path().read_text("utf-8")

    def begin(url, *, slow):
        page.goto(f"{url}/train")
        page.wait_for_selector("#trainer[data-drawn=ready]")
        page.set_checked("#slow", slow)
        button(page, "Start").click()

    begin(server, slow=False)
    undisturbed = saved()
    with serving(stderr=subprocess.DEVNULL) as doomed:
        begin(doomed.url, slow=True)
        kill_workers(doomed)
        for _ in range(2):
            page.wait_for_event("requestfinished", lambda request: "advance" in request.url)
        with killed_and_restarted(page, doomed):
            page.uncheck("#slow")
            assert saved() == undisturbed


def test_a_late_reply_does_not_overwrite_a_newer_one(page):
    visit(page, beat=0)
    late = []

    def keep(route):
        late.append(route) if "slow" in route.request.post_data else route.continue_()

    page.route("**/api/storyboard", keep)
    enter(page, "slow food")
    run(page, "good food")
    with page.expect_request_finished(lambda request: request == late[0].request):
        late[0].continue_()
    page.keyboard.press("Tab")
    button(page, "Next").click()
    page.wait_for_url("**sentence=good+food**")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "good food")


def test_a_late_reply_does_not_bring_back_an_abandoned_run(page):
    page.goto("/train")
    page.wait_for_selector("#trainer[data-drawn=ready]")
    late = hold(page, "**/train/advance")
    with page.expect_request("**/train/advance"):
        button(page, "Start").click()
    page.wait_for_selector("#trainer[data-drawn=running]")
    page.click("#reset")
    page.wait_for_selector("#trainer[data-drawn=ready]")
    with page.expect_request_finished():
        late[0].continue_()
    button(page, "Step").click()
    expect(page.locator("#steps")).to_contain_text("step 1 of")


def test_two_tabs_keep_each_others_models(page):
    tabs = {"One": page, "Two": page.context.new_page()}
    for tab in tabs.values():
        visit(tab, beat=0)
    for name, tab in tabs.items():
        open_model(tab, name=name)
    for tab in tabs.values():
        yours = tab.locator("#model optgroup[label=Yours] option")
        expect(yours).to_have_count(2)
        assert set(yours.all_text_contents()) == set(tabs)


@pytest.mark.parametrize("kind", BROKEN_STORAGE)
def test_failing_storage_gets_a_message_and_the_work_goes_on(page, kind):
    page.add_init_script(BROKEN_STORAGE[kind])
    visit(page, beat=0)
    open_model(page)
    expect(page.locator("#open-model .problem")).to_contain_text("full or switched off")
    page.goto("/train#model=lecture")
    page.wait_for_selector("#trainer[data-drawn=done]")
    expect(page.locator("#message")).to_contain_text("full or switched off")


def test_markup_stays_text_in_every_view(page):
    visit(page, sentence=f"good {MARKUP}", beat=0)
    open_model(page, name=MARKUP, labels=[f"{MARKUP}0", MARKUP], vocabulary=[MARKUP, "good", "b"])
    page.wait_for_url("**model=link:**")
    state = link(page) | {"beat": LAST, "backward": 1}
    live = "blink, a[href='//x'], svg a"
    visit(page, **state)
    from_menu(page, "Look closer")
    open_every_panel(page)
    expect(page.locator("#word_by_word")).to_contain_text("<blink>")
    expect(page.locator(live)).to_have_count(0)
    page.goto(page.url.replace("/#", "/slides#"))
    expect(page.locator("#deck")).to_contain_text("<blink>")
    expect(page.locator(live)).to_have_count(0)


@pytest.mark.parametrize("path", ["/", "/embed", "/compare", "/train", "/practice"])
def test_a_generated_link_ends_in_a_picture_or_a_message(page, path):
    dice = Random(path)
    names = "sentence model edits numbers first target rate clip pinned select beat lesson step was"
    names = [*names.split(), "seed", "question", "a", "b", "gap"]
    values = [*NAMES, "1", "-1", "999999", "1e308", "link:eJzLK83JAQAEXwG8", "link:", "saved:x"]
    for _ in range(3):
        parts = [f"{name}={quote(dice.choice(values))}" for name in dice.sample(names, 3)]
        page.goto("about:blank")
        page.goto(f"{path}#{'&'.join(parts)}")
        shown = page.locator(".main-svg, #message:not(:empty), a:text('Show me')")
        expect(shown.first).to_be_attached(timeout=30_000)
        expect(page.locator("#message")).not_to_contain_text("bug")
        expect(page.locator("blink, img[src=x]")).to_have_count(0)

"""Whatever goes wrong gets a plain message, and keeps the typed text and the last picture."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, LAST, PHONE, box, button, enter, run, stage_texts, visit
from tests.servers import serving

REFUSED = {
    "": "There is no text",
    "   ": "There is no text",
    "is is": "only stop words",
    "?!": "only punctuation",
    "good " * 301: "300",
    "a" * 4001: "4,000",
}
BROKEN = {
    "sentence=good&beat=soon": "its “beat” could not be read",
    "sentence=good%E2%8": "cut short",
    "gibberish": "cut short or changed",
    "sentence=good&model=missing": "There is no model called “missing”",
    "sentence=good&target=9": "from 0 to 1",
    "sentence=good&pinned=x": "not the address",
    "sentence=is": "only stop words",
}


@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_a_refused_sentence_keeps_the_text_and_the_picture(page, path):
    visit(page, path, beat=5)
    picture = stage_texts(page)
    assert picture
    for sentence, message in REFUSED.items():
        enter(page, sentence)
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(box(page)).to_have_value(sentence)
        assert stage_texts(page) == picture
    run(page, "good")
    expect(page.locator("#message")).to_be_empty()


def test_only_unknown_words_get_no_verdict(page):
    visit(page, sentence="zzqx blorf", beat=LAST)
    expect(page.get_by_role("alert")).to_contain_text("knows none of these words")
    expect(page.locator("#caption")).to_contain_text("No verdict")
    assert "no verdict" in stage_texts(page)


@pytest.mark.parametrize(("fragment", "message"), BROKEN.items())
def test_a_broken_link_says_so_over_a_working_page(page, fragment, message):
    visit(page, f"/#{fragment}")
    expect(page.get_by_role("alert")).to_contain_text("This link")
    expect(page.get_by_role("alert")).to_contain_text(message)
    run(page, "bad food")


@pytest.mark.one_host
def test_a_stopped_server_is_reported_and_the_page_carries_on_when_it_is_back(page):
    with serving() as first:
        visit(page, f"{first.url}/", beat=5)
    picture = stage_texts(page)
    assert picture
    enter(page, "bad food")
    expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
    expect(box(page)).to_have_value("bad food")
    assert stage_texts(page) == picture
    with serving("--port", str(urlsplit(first.url).port)):
        page.wait_for_selector('#stage[data-sentence="bad food"]')
        expect(page.locator("#message")).to_be_empty()
        page.close()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize(
    "link", ["/#beat=x", "/#present=1&beat=x", "/embed#beat=x", "/compare#gap=x"]
)
def test_a_message_leaves_the_stage_clear_and_can_be_dismissed(page, link, size):
    page.set_viewport_size(size)
    page.goto(link)
    expect(page.locator("#message")).to_contain_text("This link is broken")
    page.wait_for_selector("#stage .js-plotly-plot")
    message, stage = (page.locator(name).bounding_box() for name in (".message", "#stage"))
    assert message["y"] + message["height"] <= stage["y"]
    button(page, "Dismiss the message").click()
    expect(page.locator("#message")).to_be_empty()


@pytest.mark.one_host
def test_a_dismissed_outage_stays_away_while_the_page_keeps_trying(page):
    visit(page, beat=5)
    page.route("**/api/storyboard", lambda route: route.abort())
    enter(page, "bad food")
    button(page, "Dismiss the message").click()
    for _ in range(2):
        page.wait_for_event("requestfailed")
    expect(page.locator("#message")).to_be_empty()

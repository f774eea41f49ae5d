"""A bad link, a stray address, an outage or another tab takes away no more than it must."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAST, beat, box, button, link, visit
from tests.pages.test_practice import answer

WHOLE = {
    "sentence": "good food",
    "model": "lecture-with-is",
    "edits": "1.b.0.0.0:1,1.b.0.0.1:2",
    "cut": "1",
    "first": "1 0 1",
    "target": "0",
    "backward": "1",
    "rate": "0.5",
    "clip": "1",
    "notation": "ng",
    "select": "1.h.1.0.0",
    "arithmetic": "1",
    "beat": "5",
}
FAULTS = [
    ({"rate": "-1"}, ["rate"], "its learning rate. “rate” must be a number that is more than 0."),
    ({"target": "9"}, ["target"], "its true label. The target must be a class from 0 to 1."),
    ({"select": "1.h.9.0.0"}, ["select"], "its picked number."),
    ({"first": "1 2", "clip": "-3"}, ["first", "clip"], "its first state and its clipping."),
    ({"edits": "1.b.0.0.0:1,9.W.0.0.0:1,%25,1.b.0.0.1:2"}, [], "2 of its 4 edits."),
    ({"model": "gone"}, ["model", "edits", "first"], "its network, its edits and its first state."),
    ({"model": "link:AAAA"}, ["model", "edits", "first"], "The network in the link is damaged"),
]


@pytest.mark.parametrize(("fault", "lost", "said"), FAULTS)
def test_a_link_opens_without_its_bad_field(page, fault, lost, said):
    visit(page, **WHOLE | fault)
    expect(page.locator("#message")).to_contain_text(said)
    assert link(page) == {name: value for name, value in WHOLE.items() if name not in lost}


def test_a_refused_sentence_leaves_the_rest_and_stays_in_the_box(page):
    visit(page, sentence="is", model="lecture", edits="1.b.0.0.0:1", beat=3)
    expect(page.locator("#message")).to_contain_text("its sentence.")
    expect(box(page)).to_have_value("is")
    assert (link(page)["edits"], beat(page)) == ("1.b.0.0.0:1", 3)


@pytest.mark.parametrize(("path", "drawn"), [("/embed", "main"), ("/slides", ".slide")])
def test_the_embed_and_the_slides_open_what_they_can(page, path, drawn):
    page.goto(f"{path}#sentence=good+food&edits=1.b.0.0.0:1&rate=0")
    expect(page.locator("#message")).to_contain_text("left out: its learning rate.")
    expect(page.locator(drawn).first).to_contain_text("1 edit")


@pytest.mark.parametrize(
    ("fault", "kept", "said"),
    [
        ("left=gone", {"a": "good", "b": "bad", "right": "lecture-gru"}, "its first model."),
        ("gap=-1", {"mode": "memory", "opinion": "awful"}, "its gap."),
    ],
)
def test_compare_opens_what_it_can(page, fault, kept, said):
    page.goto(f"/compare#{fault}" + "".join(f"&{name}={value}" for name, value in kept.items()))
    expect(page.locator("#message")).to_contain_text(f"left out: {said}")
    assert link(page) == kept


def test_a_slash_after_a_page_keeps_its_link(page):
    visit(page, "/feedforward/", sentence="good food", beat=2)
    assert link(page) == {"sentence": "good food", "beat": "2"}


@pytest.mark.one_host
def test_an_unknown_page_leads_home_under_a_path_prefix(page, server):
    def strip(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/course/", "/")))

    page.route("**/course/**", strip)
    assert page.goto("/course/no/such/page").status == 404
    assert page.get_by_role("link", name="home").evaluate("(a) => a.href") == f"{server}/course/"


@pytest.mark.one_host
def test_an_update_during_an_outage_is_made_once_when_the_server_is_back(page):
    visit(page, sentence="good food", backward=1, beat=LAST)
    page.route("**/api/update", lambda route: route.abort(), times=2)
    for _ in range(2):
        button(page, "Update weights").click()
    expect(page.locator("#message")).to_contain_text("carries on")
    expect(page.locator("#progress")).to_contain_text("→")
    expect(page.locator("#message")).to_be_empty()
    expect(page.locator("#badges")).to_have_text("1 edit")


@pytest.mark.one_host
def test_the_list_of_lessons_carries_on_too(page):
    visit(page, beat=0)
    page.route("**/api/lessons", lambda route: route.abort(), times=1)
    page.click("#open-lessons")
    expect(page.locator("#lesson-list")).to_contain_text("carries on")
    expect(page.locator("#lesson-list a").first).to_be_visible()


def test_practice_opens_where_it_was_left_unless_a_link_says_otherwise(page):
    page.goto("/practice#seed=7&question=9")
    page.wait_for_selector('#attempt[data-question="9"]')
    visit(page, beat=0)
    button(page, "Learn").click()
    page.get_by_role("link", name="Practice").click()
    expect(page.locator("#progress")).to_contain_text("Set 7")
    assert link(page) == {"seed": "7", "question": "9"}
    page.goto("/practice#question=2")
    expect(page.locator("#progress")).to_contain_text("Set 1")


def test_an_older_tab_keeps_what_another_solved(page):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto("/practice#seed=1&question=10")
        tab.get_by_label("Unit 1").fill("5")
    answer(other, "0.96", "-0.76")
    expect(button(other, "Question 10, solved")).to_be_visible()
    page.get_by_label("Unit 1").fill("0.962")
    page.reload()
    expect(button(page, "Question 10, solved")).to_be_visible()
    expect(page.get_by_label("Unit 2")).to_have_value("-0.76")

"""axe-core finds no violation on any page or open panel, in either theme."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.pages.driver import LAST, PHONE, button, from_menu, visit

STATES = {
    "opening": ("/", {"beat": 2}),
    "loss": ("/", {"beat": LAST}),
    "misspelt": ("/", {"sentence": "delicous", "arithmetic": 1, "beat": LAST}),
    "sum": ("/", {"sentence": "a lovely film", "beat": 9, "select": "2.h.2.0.3"}),
    "weight": ("/", {"beat": 9, "select": "1.U.0.1.1", "edits": "1.b.0.0.0:1"}),
    "gates": (
        "/",
        {"sentence": "not a bad film at all", "model": "reviews-lstm", "arithmetic": 1, "beat": 10},
    ),
    "backward": ("/", {"sentence": "good", "backward": 1, "arithmetic": 1, "beat": 16}),
    "presenting": ("/", {"present": 1, "predict": 1, "beat": 6}),
    "topics": ("/", {"sentence": "book a flight", "model": "topics", "beat": LAST}),
    "examples": ("/feedforward", {"model": "xor", "arithmetic": 1, "beat": 1}),
    "embedded": ("/embed", {}),
    "broken link": ("/feedforward", {"beat": "x"}),
}
OTHER_PAGES = [
    "/compare",
    "/compare#mode=cells",
    "/compare#mode=memory",
    "/train",
    "/practice",
    "/practice#question=10",
    "/worksheet",
    "/embed#beat=5",
]


@pytest.fixture(params=["light", "dark"])
def page(page, request):
    page.emulate_media(reduced_motion="reduce", color_scheme=request.param)
    return page


def violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], node["target"], node["failureSummary"])
        for each in found
        for node in each["nodes"][:2]
    ]


@pytest.mark.parametrize("name", STATES)
def test_the_network_pages(page, name):
    path, state = STATES[name]
    visit(page, path, **state)
    assert not violations(page)


@pytest.mark.parametrize("model", ["lecture", "reviews-gru"])
def test_every_panel_of_the_drawer(page, model):
    visit(page, model=model, beat=6)
    for name in ("Share", "Export", "Customise", "Look closer"):
        if name == "Share":
            button(page, name).click()
        else:
            from_menu(page, name)
        page.evaluate(
            "document.querySelectorAll('#drawer details').forEach((each) => (each.open = true))"
        )
        page.wait_for_function(
            "() => [...document.querySelectorAll('#drawer [data-panel] > .body')]"
            ".every((body) => !body.checkVisibility() || body.children.length)"
        )
        assert not violations(page), name


def test_every_menu(page):
    visit(page, beat=6)
    for menu in ("examples", "models", "more", "lesson-menu"):
        page.locator(f"[popovertarget={menu}]").first.click()
        assert not violations(page), menu
        page.keyboard.press("Escape")


def test_the_list_of_keys_and_the_phone_layout(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=6)
    assert not violations(page)
    page.keyboard.press("?")
    assert not violations(page)


@pytest.mark.parametrize("path", OTHER_PAGES)
def test_the_other_pages(page, path):
    page.goto(path, wait_until="networkidle")
    assert not violations(page)


def test_the_results_of_training(page):
    page.goto("/train")
    button(page, "Start").click()
    button(page, "Save model file").wait_for()
    assert not violations(page)

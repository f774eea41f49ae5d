"""axe-core finds no violation on any page or open panel, in either theme."""

from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.pages.driver import LAST, PHONE, button, from_menu, open_every_panel, visit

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
    "broken link": ("/feedforward", {"beat": "x"}),
}
OTHER_PAGES = [
    "/compare",
    "/compare#mode=cells",
    "/compare#mode=memory",
    "/train",
    "/practice",
    "/practice#question=10",
]
LIGHT_ONLY_PAGES = {
    "/worksheet": ".sheet-side",
    "/embed": "#stage[data-beat]",
    "/embed#beat=5": "#stage[data-beat]",
}
# A theme changes only colours, so the other rules would find the same in both.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
RUN_AXE = """async ([within, options]) => {
  const { passes, violations } = await axe.run(within, { resultTypes: ["violations"], ...options });
  return {
    passed: passes.map((rule) => rule.id),
    violations: violations.flatMap((rule) =>
      rule.nodes.slice(0, 2).map((node) => [rule.id, node.target, node.failureSummary])),
  };
}"""


@pytest.fixture
def page(page):
    page.emulate_media(reduced_motion="reduce")
    return page


def check(page, within="html", **options):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate(RUN_AXE, [within, options])
    assert found["violations"] == []
    assert "color-contrast" in found["passed"], "axe saw no text"


def check_dark(page, within="html"):
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    check(page, within, runOnly=COLOUR_RULES)


def reload_dark(page, **options):
    page.evaluate("localStorage.setItem('unrolled-theme', 'dark')")
    page.reload(**options)


def each_theme(page, path="/", **state):
    """Open a link in the light theme and then in the dark one, and give the check for each."""
    visit(page, path, **state)
    yield check
    # The page may have rewritten its link.
    page.evaluate("link => history.replaceState(null, '', link)", f"{path}#{urlencode(state)}")
    reload_dark(page)
    page.wait_for_selector("#stage[data-beat]")
    yield check_dark


@pytest.mark.parametrize("name", STATES)
def test_the_network_pages(page, name):
    path, state = STATES[name]
    for check_theme in each_theme(page, path, **state):
        check_theme(page)


@pytest.mark.parametrize("model", ["lecture", "reviews-gru"])
def test_every_panel_of_the_drawer(page, model):
    for check_theme in each_theme(page, model=model, beat=6):
        button(page, "Share").click()
        open_every_panel(page)
        check_theme(page)
        for name in ("Export", "Customise", "Look closer"):
            from_menu(page, name)
            open_every_panel(page)
            # The page beside the drawer is the same whatever the drawer holds.
            check_theme(page, "#drawer")


def test_every_menu(page):
    for check_theme in each_theme(page, beat=6):
        for menu in ("examples", "models", "more", "lesson-menu"):
            page.locator(f"[popovertarget={menu}]").first.click()
            check_theme(page)
            page.keyboard.press("Escape")


def test_the_list_of_keys_and_the_phone_layout(page):
    page.set_viewport_size(PHONE)
    for check_theme in each_theme(page, beat=6):
        check_theme(page)
        page.keyboard.press("?")
        expect(page.get_by_role("dialog")).to_be_visible()
        check_theme(page)


@pytest.mark.parametrize("path", OTHER_PAGES)
def test_the_other_pages(page, path):
    page.goto(path, wait_until="networkidle")
    check(page)
    reload_dark(page, wait_until="networkidle")
    check_dark(page)


@pytest.mark.parametrize(("path", "drawn"), LIGHT_ONLY_PAGES.items())
def test_the_pages_that_have_one_theme(page, path, drawn):
    page.goto(path)
    page.wait_for_selector(drawn)
    check(page)


def test_the_results_of_training(page):
    page.goto("/train")
    button(page, "Start").click()
    button(page, "Save model file").wait_for()
    check(page)
    button(page, "Dark theme").click()
    check_dark(page)

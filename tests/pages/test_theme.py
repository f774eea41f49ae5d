"""The theme is the device's unless the user chose one, and changing it needs no server."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import button, from_menu, reaches, visit

# The share of the figures' texts that hardly differ from the page behind them.
FADED = """() => {
  const brightness = (rgb) => rgb.match(/[0-9]+/g).slice(0, 3).reduce((sum, n) => sum + +n, 0);
  const page = brightness(getComputedStyle(document.body).backgroundColor);
  const texts = [...document.querySelectorAll(".js-plotly-plot text")];
  const isFaded = (text) => Math.abs(brightness(getComputedStyle(text).fill) - page) < 200;
  return texts.filter(isFaded).length / texts.length;
}"""


def is_in(page, theme):
    expect(page.locator("html")).to_have_css("color-scheme", theme)


def figures_are_legible(page):
    """A few texts may be in the page's colour, on a fill of their own."""
    page.wait_for_function(f"() => ({FADED})() < 0.1")


@pytest.mark.parametrize("path", ["/", "/embed"])
def test_it_follows_the_device(page, path):
    page.emulate_media(color_scheme="dark")
    visit(page, path, beat=6)
    is_in(page, "dark")
    figures_are_legible(page)
    page.emulate_media(color_scheme="light")
    is_in(page, "light")
    figures_are_legible(page)


def test_a_choice_is_remembered_and_wins_over_the_device(page):
    page.emulate_media(color_scheme="dark")
    visit(page, beat=6)
    from_menu(page, "Dark theme")
    is_in(page, "light")
    page.reload()
    reaches(page, 6)
    is_in(page, "light")


def test_slides_stay_light(page):
    page.emulate_media(color_scheme="dark")
    page.goto("/slides#sentence=good")
    page.wait_for_selector(".slide")
    is_in(page, "light")


@pytest.mark.one_host
@pytest.mark.parametrize(
    "path", ["/#beat=17&select=2.a.0.0.0", "/compare", "/compare#mode=cells", "/train"]
)
def test_switching_redraws_every_figure_while_the_server_is_away(page, path):
    page.goto(path, wait_until="networkidle")
    page.wait_for_selector(".js-plotly-plot text")
    page.route("**/api/**", lambda route: route.abort())
    if page.locator("#more").count():
        from_menu(page, "Dark theme")
    else:
        button(page, "Dark theme").click()
    is_in(page, "dark")
    figures_are_legible(page)
    expect(page.locator("#message")).to_be_empty()

"""Using a network page as a person does, and reading back what it shows."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
LAST = 99_999  # a beat past the end means the last one
LAYOUT = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")


def visit(page, path="/", **state):
    """Open a link, and wait until its picture is drawn."""
    if page.url != "about:blank":
        page.goto("about:blank")
    page.goto(f"{path}#{urlencode(state)}" if state else path)
    page.wait_for_selector("#stage[data-beat]")


def link(page):
    """The state in the address bar."""
    return dict(parse_qsl(urlsplit(page.url).fragment))


def box(page):
    return page.get_by_label("Sentence", exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def from_menu(page, name):
    """Open the menu that has an entry, and choose it."""
    entry = page.locator(f'.menu > :text-is("{name}")')
    menu = entry.evaluate("entry => entry.parentElement.id")
    page.click(f"[popovertarget={menu}]")
    entry.click()


def choose_model(page, value=None, label=None):
    page.click("#open-models")
    page.get_by_label("Model", exact=True).select_option(value, label=label)


def enter(page, sentence):
    box(page).fill(sentence)
    box(page).press("Enter")


def run(page, sentence):
    """Enter a sentence, and wait until it is on the stage."""
    enter(page, sentence)
    expect(page.locator("#stage")).to_have_attribute("data-sentence", sentence)


def beat(page):
    return int(page.get_attribute("#stage", "data-beat"))


def beats(page):
    return int(page.get_attribute("#stage", "data-beats"))


def reaches(page, number):
    page.wait_for_selector(f'#stage[data-beat="{number}"]')


def stage_texts(page):
    return page.locator("#figure text").all_text_contents()


def text_box(page, text):
    """Of the last such text on the stage: the chain's, if the loop has one too."""
    return page.locator(
        "#figure text:visible", has_text=re.compile(f"^{re.escape(text)}$")
    ).last.bounding_box()


def click_on(page, box, across=0.5):
    page.mouse.click(box["x"] + box["width"] * across, box["y"] + box["height"] / 2)


def layout_faults(page, smallest=13):
    """Scrolling, and text that is too small, overlaps or sticks out."""
    return page.evaluate(LAYOUT, smallest)


def lasting_faults(page, smallest=13):
    """The same, once a picture that was shrunk to fit has had time to be drawn to measure."""
    for _ in range(50):
        if not (faults := layout_faults(page, smallest)):
            break
        page.wait_for_timeout(100)
    return faults


def seek(page, **state):
    """Follow a link within the open page, which is much quicker than loading it again."""
    page.evaluate("fragment => location.hash = fragment", urlencode(state))
    reaches(page, state["beat"])


def open_every_panel(page):
    """Unfold all that the open drawer holds, and wait for it to be filled."""
    page.evaluate(
        "document.querySelectorAll('#drawer details').forEach((each) => (each.open = true))"
    )
    page.wait_for_function(
        "() => [...document.querySelectorAll('#drawer [data-panel] > .body')]"
        ".every((body) => !body.checkVisibility() || body.children.length)"
    )


def hold(page, pattern):
    """Keep the next request that matches waiting. It arrives in the list, to be let go."""
    held = []

    def keep(route):
        held.append(route)

    page.route(pattern, keep, times=1)
    return held

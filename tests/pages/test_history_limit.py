"""Safari throws after 100 history writes in 10 s. Chromium is given the same limit here."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.driver import button, reaches, visit

LIMIT = """
window.writes = { times: [], refused: 0, most: 100 };
for (const name of ["pushState", "replaceState"]) {
  const write = history[name].bind(history);
  history[name] = (...given) => {
    const now = performance.now();
    if (writes.times.filter((time) => now - time < 10000).length >= writes.most) {
      writes.refused += 1;
      throw new DOMException("Too many history writes", "SecurityError");
    }
    writes.times.push(now);
    write(...given);
  };
}
"""
# A key repeats about 30 times a second.
HOLD = """async (presses) => {
  for (let k = 0; k < presses; k++) {
    const key = k % 2 ? "ArrowLeft" : "ArrowRight";
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise((resume) => setTimeout(resume, 30));
  }
}"""


@pytest.fixture
def page(page):
    page.add_init_script(LIMIT)
    page.emulate_media(reduced_motion="reduce")
    return page


def test_held_arrow_keys_stay_under_the_limit(page):
    visit(page, sentence="The food is not good", beat=3)
    page.evaluate(HOLD, 341)
    expect(page).to_have_url(re.compile(r"beat=4\b"))
    assert page.evaluate("writes.times.length") > 30
    assert page.evaluate("writes.refused") == 0


def test_a_lesson_stays_under_the_limit_and_its_address_catches_up(page):
    page.goto("/?lesson=3-loop&step=1")
    expect(page).to_have_url(re.compile("rev="))
    page.evaluate("for (let k = 0; k < 151; k++) document.getElementById('lesson-show').click()")
    expect(page).to_have_url(re.compile("lesson=3-loop&step=1.*answer=1"))
    assert page.evaluate("writes.refused") == 0


def test_a_refused_write_stops_nothing_and_is_made_later(page):
    visit(page, sentence="The food is not good", beat=3)
    page.evaluate("writes.most = 0")
    button(page, "Next").click()
    reaches(page, 4)
    button(page, "Play").click()
    expect(page.locator("#stage")).not_to_have_attribute("data-beat", "4", timeout=20_000)
    button(page, "Pause").click()
    assert page.evaluate("writes.refused") > 0
    page.evaluate("writes.most = 100")
    expect(page).not_to_have_url(re.compile(r"beat=3\b"))

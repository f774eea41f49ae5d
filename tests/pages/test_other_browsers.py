"""A short tour in Firefox and WebKit. Every test fails on a script error."""

import re
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from tests.pages.driver import LAPTOP, LAYOUT
from tests.pages.error_relay import relaying
from tests.pages.file_host import hosting
from tests.pages.other_browsers import Window, firefox, webkit

NARROW = {"width": 520, "height": 800}  # neither browser's window shrinks to a phone's width
OWN = "the waiter was rude"
SLIDES_LAYOUT = Path(__file__).with_name("slides_layout.js").read_text(encoding="utf-8")
STYLES = Path(__file__).parents[2] / "static" / "css"
# All at once, so that a slow machine too passes WebKit's limit of 100 history writes in 10 s.
HOLD = """for (let k = 0; k < 120; k++) {
  const press = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true, repeat: k > 0 });
  document.activeElement.dispatchEvent(press);
}"""

# Selenium's own WebKit driver makes a call that Selenium has deprecated.
pytestmark = [
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
    pytest.mark.one_host,
]


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as started:
        yield started


@pytest.fixture
def window(driver, server):
    with relaying(server) as origin:
        yield from watched(Window(driver, origin))


@pytest.fixture
def site_window(driver, site):
    with hosting(site) as host, relaying(host.url) as origin:
        yield from watched(Window(driver, origin))


def watched(window):
    window.resize(**LAPTOP)
    yield window
    errors = window.errors()
    window.driver.get("about:blank")
    assert errors == []


def reaches(window, beat):
    window.find(f'#stage[data-beat="{beat}"]')


def passes(window, beat):
    def shown():
        return int(window.find("#stage[data-beat]").get_dom_attribute("data-beat"))

    window.until(lambda: shown() > beat, f"a beat after {beat}")


def run(window, sentence):
    window.type("#sentence", sentence, Keys.ENTER)
    window.find(f'#stage[data-sentence="{sentence}"]')


def layout_faults(window):
    return window.driver.execute_script(f"const faults = {LAYOUT}; return faults(13)")


def test_the_opening_plays_and_then_a_typed_sentence(window):
    window.open("/")
    passes(window, 0)
    run(window, OWN)
    window.click("#skip")
    window.shows("#caption", "The verdict is negative")
    window.shows("#figure", "waiter")


def test_next_and_back_and_play_after_a_held_key(window):
    window.open(f"/#sentence={'not+good+' * 20}&beat=3")
    reaches(window, 3)
    window.click("#next")
    reaches(window, 4)
    window.click("#back")
    reaches(window, 3)
    window.driver.execute_script(HOLD)
    reaches(window, 123)
    window.until(lambda: "beat=123" in window.driver.current_url, "the address to catch up")
    window.click("#play")
    passes(window, 123)


def test_a_weight_is_picked_and_edited(window):
    window.open("/#sentence=good+food&beat=8&arithmetic=1")
    window.click('#working [data-address="1.U.0.0.1"]')
    window.shows("#caption", "is 0.7.")
    window.type("#weight", "3")
    window.shows("#caption", "is 3.")
    window.shows("#badges", "1 edit")
    assert layout_faults(window) == []


def test_feedforward_and_compare(window):
    window.open("/feedforward#sentence=good+food&beat=1")
    reaches(window, 1)
    window.click("#next")
    window.shows("#caption", "order is lost")
    window.open("/compare")
    window.shows("#left-caption", "Cannot tell them apart")
    window.shows("#right-caption", "Tells them apart")
    window.find("#right-figure svg text")
    assert layout_faults(window) == []


def test_training_starts(window):
    window.open("/train")
    window.find("#trainer[data-drawn=ready]")
    window.click("#go")
    window.until(lambda: re.match(r"step [1-9]", window.find("#steps").text), "a first step")
    window.find("#loss svg .trace")


def test_a_lesson_and_a_practice_question(window):
    window.open("/?lesson=3-loop")
    window.shows("#lesson-title", "One network, drawn twice")
    window.click("#lesson-continue")
    window.shows("#lesson-title", "The first state")
    window.open("/practice#seed=1&question=10")
    window.type("#question [name=typed]", "0.96", Keys.TAB, "-0.76", Keys.ENTER)
    window.shows("#feedback", "That’s it")


def test_slides_fit_a_wide_and_a_narrow_window(window):
    window.open("/slides#sentence=not+good&backward=1")
    window.find("#print:enabled")
    window.find(".chart svg")
    assert window.driver.execute_script(SLIDES_LAYOUT) == []
    window.resize(**NARROW)
    window.driver.execute_async_script("requestAnimationFrame(arguments[0])")  # after `resize`
    assert window.driver.execute_script(SLIDES_LAYOUT) == []


def test_the_static_site_answers_an_own_sentence(site_window):
    site_window.open("/")
    site_window.find("#stage[data-beat]")
    run(site_window, OWN)
    site_window.click("#skip")
    site_window.shows("#caption", "The verdict is negative")


def test_a_script_error_is_noticed(driver, server):
    with relaying(server) as origin:
        window = Window(driver, origin)
        window.open("/#beat=1")
        reaches(window, 1)
        driver.execute_script("HTMLElement.prototype.focus = null")
        window.click("#next")
        assert "focus" in window.until(window.errors, "the error")[0]


def test_the_styles_avoid_what_webkit_lacks():
    styles = "".join(sheet.read_text(encoding="utf-8") for sheet in STYLES.glob("*.css"))
    plain = re.findall(r"(?<!-)user-select: (\w+);", styles)
    assert plain
    assert re.findall(r"-webkit-user-select: (\w+);\s+user-select: \1;", styles) == plain
    # WebKit's zoom scales text, but no length in rem.
    assert not re.findall(r"(?<!-)zoom:.*", styles)

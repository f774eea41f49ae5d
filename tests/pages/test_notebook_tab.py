"""`unrolled.show` outside a notebook, in a browser tab."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from subprocess import PIPE

import pytest
from playwright.sync_api import expect

from tests.pages import driver
from unrolled._open_tabs import BETWEEN_PAGES_SECONDS

pytestmark = pytest.mark.one_host
# The tab is the test's own page.
SCRIPT = """
import unrolled, webbrowser
webbrowser.open = lambda address: None
unrolled.show(unrolled.load("lecture-feedforward", labels=["nay", "yea"]), "good food")
"""


@contextmanager
def showing(*options):
    command = [sys.executable, *options, "-c", SCRIPT]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()


def test_a_script_lasts_as_long_as_its_tab(page):
    with showing() as (script, address):
        assert "until its tabs are closed" in script.stdout.readline()
        assert address.startswith("http://127.0.0.1:")
        page.goto(address)
        expect(page.locator("#stage")).to_have_attribute("data-sentence", "good food")
        page.reload()
        page.wait_for_timeout((BETWEEN_PAGES_SECONDS + 1) * 1000)
        driver.from_menu(page, "The food is bad")
        expect(page.locator("#stage")).to_have_attribute("data-sentence", "The food is bad")
        page.keyboard.press("End")
        expect(page.locator("#caption")).to_contain_text("nay")

        page.goto("about:blank")
        assert script.communicate(timeout=20) == ("", "")
        assert script.returncode == 0


@pytest.mark.slow
def test_ctrl_c_ends_a_script_quietly():
    with showing() as (script, _):
        assert "Ctrl-C" in script.stdout.readline()
        script.send_signal(signal.SIGINT)
        assert script.communicate(timeout=20) == ("", "")


@pytest.mark.slow
def test_a_prompt_neither_blocks_nor_waits_at_its_end():
    with showing("-i") as (prompt, _):
        assert prompt.communicate("print(6 * 7)\n", timeout=20)[0] == "42\n"

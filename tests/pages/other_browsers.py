"""Firefox and WebKit under Selenium, as Debian packages them.

Each driver's path is given, so Selenium Manager, which downloads and reports, never runs.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.pages.error_relay import READ_ERRORS

PATIENCE_S = 90
NOT_YET = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
    exceptions.ElementClickInterceptedException,
)
# geckodriver's own profile turns off most of what Firefox sends and fetches. This is the rest.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.telemetry.enabled": False,
}


class Window:
    """Every step waits until the page is ready for it."""

    def __init__(self, driver, origin):
        self.driver = driver
        self.origin = origin

    def errors(self):
        return self.driver.execute_script(READ_ERRORS)

    def resize(self, width, height):
        """Size the page, whatever the window has around it."""
        frame = "return [outerWidth - innerWidth, outerHeight - innerHeight]"
        across, down = self.driver.execute_script(frame)
        self.driver.set_window_size(width + across, height + down)
        size = "return [innerWidth, innerHeight]"
        self.until(lambda: self.driver.execute_script(size) == [width, height], "the new size")

    def until(self, condition, wanted):
        wait = WebDriverWait(self.driver, PATIENCE_S, 0.05, NOT_YET)
        try:
            return wait.until(lambda _: condition())
        except exceptions.TimeoutException:
            pytest.fail(f"Waited in vain for {wanted}. Script errors: {self.errors()}")

    def open(self, path):
        # A link that differs only in its fragment would not load the page again.
        self.driver.get("about:blank")
        self.driver.get(self.origin + path)

    def find(self, selector):
        return self.until(lambda: self._first(selector), selector)

    def shows(self, selector, text):
        def there():
            return text in self._first(selector).get_property("textContent")

        self.until(there, f"“{text}” in {selector}")

    def click(self, selector):
        def clicked():
            self._first(f"{selector}:not(:disabled)").click()
            return True

        self.until(clicked, f"{selector} to take a click")

    def type(self, selector, *keys):
        """Over what the box holds."""
        self.click(selector)
        self.driver.execute_script("arguments[0].select()", self.find(selector))
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def _first(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)


def installed(name, path):
    if path:
        return str(path)
    if os.environ.get("REQUIRE_BROWSERS"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed; .ci/run installs it")


def program(name):
    return installed(name, shutil.which(name))


def own_home(folder):
    """An environment in which a browser keeps its caches out of the user's home."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return kept | {"HOME": str(folder)}


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(program("geckodriver"), env=own_home(folder))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def virtual_screen():
    """Xvfb chooses a free display, and names it once it is ready."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            number = screen.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            screen.terminate()


@contextmanager
def webkit(folder):
    executable = program("WebKitWebDriver")
    browsers = Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = installed("MiniBrowser", next(browsers, None))
    options.add_argument("--automation")
    with virtual_screen() as display:
        environment = own_home(folder) | {"DISPLAY": display, "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(executable, env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver

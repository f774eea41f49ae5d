"""A real JupyterLab that contacts no other host, and using its notebooks as a person does."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Frame, Locator, Page, expect

PATIENCE_MS = 60_000
OFFLINE = [
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.tornado_settings={'page_config_data': {'buildCheck': False}}",
]
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/extensionmanager-extension/plugin": {"enabled": False},
}


class Lab(NamedTuple):
    url: str
    token: str
    folder: Path

    def set(self, plugin: str, settings: object) -> None:
        """A user's setting, for pages opened from now on."""
        file = self.folder / ".home" / "settings" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))

    def write(self, name: str, *sources: str) -> None:
        empty: dict[str, object] = {
            "cell_type": "code",
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        cells = [empty | {"id": str(k), "source": source} for k, source in enumerate(sources)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
        (self.folder / name).write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))

    def open(self, page: Page, name: str) -> None:
        page.set_default_timeout(PATIENCE_MS)
        # A workspace of its own, so that no other notebook is open.
        page.goto(f"{self.url}lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={self.token}")
        page.wait_for_selector(".jp-Cell")
        page.wait_for_function(f"() => {SESSION}?.session?.kernel?.status === 'idle'")
        page.wait_for_selector("#jupyterlab-splash", state="detached")


SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"


@contextmanager
def running(folder: Path) -> Iterator[Lab]:
    """Serve a folder's notebooks on a free loopback port."""
    home, token = folder / ".home", secrets.token_hex(16)
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    env = os.environ | {name: str(home / place) for name, place in places.items()}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", *OFFLINE]
    command += ["--ip=127.0.0.1", f"--port={_free_port()}", f"--IdentityProvider.token={token}"]
    command += ["--expose-app-in-browser", "--log-level=WARN"]
    with subprocess.Popen(command, cwd=folder, env=env | {"KERAS_BACKEND": "torch"}) as process:
        try:
            lab = Lab(_address(home / "runtime", process), token, folder)
            for plugin, settings in SETTINGS.items():
                lab.set(plugin, settings)
            yield lab
        finally:
            process.terminate()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _address(runtime: Path, process: subprocess.Popen[bytes]) -> str:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
        # The first of these is whole once the second is there.
        if any(runtime.glob("jpserver-*-open.html")):
            return str(json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"])
    raise RuntimeError("JupyterLab did not start.")


def command(page: Page, name: str, **arguments: object) -> None:
    """What a menu's entry does."""
    page.evaluate("([n, a]) => void jupyterapp.commands.execute(n, a)", [name, arguments])


def cell(page: Page, number: int) -> Locator:
    return page.locator(".jp-Notebook .jp-Cell").nth(number)


def run_cell(page: Page, number: int) -> None:
    cell(page, number).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")


def live(holder: Locator, number: int = 0) -> Frame:
    """The page in a cell or a panel, once it has taken the still picture's place."""
    frame = holder.locator(".unrolled-cell.live iframe").nth(number)
    expect(frame).to_be_visible(timeout=PATIENCE_MS)
    frame.scroll_into_view_if_needed()
    content = frame.element_handle().content_frame()
    assert content
    return content

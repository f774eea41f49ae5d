"""The Chromium that tests, benchmarks and recordings drive. Run this module to install one."""

import os
import shutil
import subprocess
import sys
from typing import Any

COMMANDS = ("chromium", "chromium-browser", "google-chrome")


def on_path() -> str | None:
    return next(filter(None, map(shutil.which, COMMANDS)), None)


def launch_options() -> dict[str, Any]:
    """Arguments for Playwright's `chromium.launch`; with no path, it uses its own download."""
    return {"executable_path": on_path()}


def install() -> None:
    """Chromium, and on Linux the fonts that the layout tests measure text in."""
    download = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    if not on_path() and subprocess.run(download, check=False).returncode:
        _install_package("chromium", "Could not download Chromium")
    if sys.platform == "linux" and not _has_arial():
        _install_package("fonts-liberation", "There is no font with Arial’s widths")


def _has_arial() -> bool:
    if not shutil.which("fc-match"):
        return False
    match = subprocess.check_output(["fc-match", "Arial"], text=True)
    return any(family in match for family in ("Arial", "Liberation", "Arimo"))


def _install_package(package: str, reason: str) -> None:
    if not shutil.which("apt-get"):
        sys.exit(f"{reason}. Install your system’s {package} package.")
    print(f"{reason}, so installing the system’s {package} package.", flush=True)
    apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--no-install-recommends", package, "fontconfig"], check=True)


if __name__ == "__main__":
    install()

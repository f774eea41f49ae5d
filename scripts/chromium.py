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
    download = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    if on_path() or subprocess.run(download, check=False).returncode == 0:
        return
    if not shutil.which("apt-get"):
        sys.exit("Could not download Chromium. Install it, so that `chromium` is on PATH.")
    print("Could not download Chromium, so installing the system's package instead.", flush=True)
    apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--no-install-recommends", "chromium"], check=True)


if __name__ == "__main__":
    install()

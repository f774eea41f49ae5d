"""The Makefile's set-up, in a folder of its own and with stand-ins for Python."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OLD = "exit 1"
NEW = 'if [ "$2" = venv ]; then mkdir -p .venv/bin; cp "$0" .venv/bin/python; fi'
WITHOUT_VENV = 'if [ "$2" = venv ]; then mkdir -p .venv/bin; echo no ensurepip; exit 1; fi'

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path):
    for folder in ("bin", "scripts"):
        (tmp_path / folder).mkdir()
    for name in (
        "Makefile",
        "pyproject.toml",
        "requirements.txt",
        "requirements-import.txt",
        "scripts/make_venv.sh",
    ):
        shutil.copy(ROOT / name, tmp_path / name)
    for tool in ("make", "sh", "rm", "mkdir", "cp", "touch", "echo"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def make(pythons, **variables):
        for name, script in pythons.items():
            program(tmp_path / "bin" / name, script)
        env = {"PATH": str(tmp_path / "bin"), **variables}
        command = ["make", ".venv/.run"]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )

    return make


@pytest.mark.parametrize(
    ("python", "advice"), [(OLD, "needs Python 3.14 or later"), (WITHOUT_VENV, "python3-venv")]
)
def test_it_says_what_is_needed_and_leaves_nothing(make, tmp_path, python, advice):
    result = make({"python3": python})
    assert result.returncode != 0
    assert advice in result.stderr
    assert not (tmp_path / ".venv").exists()


def test_a_newer_python_is_found_and_replaces_a_spoiled_venv(make, tmp_path):
    program(tmp_path / ".venv/bin/python", OLD)
    assert make({"python3": OLD, "python3.14": NEW}).returncode == 0
    assert NEW in (tmp_path / ".venv/bin/python").read_text()


def test_a_named_python_is_used(make, tmp_path):
    program(tmp_path / "my python", NEW)
    assert make({"python3": OLD}, PYTHON=str(tmp_path / "my python")).returncode == 0


def test_a_usable_venv_is_kept(make, tmp_path):
    program(tmp_path / ".venv/bin/python", NEW)
    assert make({"python3": OLD}).returncode == 0

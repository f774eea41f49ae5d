"""The command that Share gives for listening on the network."""

import json
import os
import shlex
import subprocess
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from tests.servers import UNROLLED, serving
from webapp import create_app
from webapp.cli.commands import serve

LOCAL = "http://localhost:9000/"


def command_of(url):
    asked = json.dumps({"page": f"{url}/", "fragment": ""}).encode()
    with urlopen(f"{url}/api/share", asked) as response:
        return json.load(response)["command"]


@pytest.mark.slow
@pytest.mark.parametrize("on_path", [False, True], ids=["make run", "pip"])
def test_it_repeats_how_the_server_was_started(tmp_path, on_path):
    folder = tmp_path / "Ada’s $week 1 'draft'"
    folder.mkdir()
    env = os.environ | {"PATH": str(UNROLLED.parent if on_path else tmp_path)}
    with serving("--lessons", folder.name, "--workers", "5", cwd=tmp_path, env=env) as server:
        command = command_of(server.url)
    program, name, *options = shlex.split(command)
    assert (program, name) == ("unrolled" if on_path else str(UNROLLED), "serve")
    assert serve.make_context(name, options).params == {
        "host": "0.0.0.0",
        "port": urlsplit(server.url).port,
        "workers": 5,
        "no_browser": True,
        "lessons": str(folder.resolve()),
    }
    # With --help, a real shell finds the program and nothing listens.
    subprocess.run(["/bin/sh", "-c", f"{command} --help"], env=env, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("page", "visit", "is_shown"),
    [
        (LOCAL, {}, True),
        (LOCAL, {"base_url": "http://[::1]:9000", "environ_base": {"REMOTE_ADDR": "::1"}}, True),
        (LOCAL, {"environ_base": {"REMOTE_ADDR": "10.0.0.9"}}, False),
        (LOCAL, {"base_url": "http://unrolled"}, False),
        (LOCAL, {"headers": {"X-Forwarded-For": "10.0.0.9"}}, False),
        (LOCAL, {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}}, False),
        ("https://example.edu/", {}, False),
    ],
)
def test_only_the_teachers_own_browser_sees_paths(page, visit, is_shown):
    app = create_app()
    app.config.update(HOST="127.0.0.1", PORT=9000, OPTIONS=("--lessons", "/home/ada"))
    reply = app.test_client().post("/api/share", json={"page": page, "fragment": ""}, **visit).json
    if is_shown:
        assert reply["command"].endswith("serve --host 0.0.0.0 --port 9000 --lessons /home/ada")
    else:
        assert reply["command"] == ""

"""The table of routes, which needs no web server."""

import json
import subprocess
import sys
from base64 import b64encode
from pkgutil import iter_modules

from tests.models import COUNTER, SURVEY, upload
from tests.test_labelled import workbook
from webapp import panels
from webapp.api import ROUTES, dispatch
from webapp.practice.sets import question

RECIPE = {"sentence": "good food", "model": "lecture"}
WITHOUT_FLASK = """
import json, sys
sys.modules["flask"] = sys.modules["werkzeug"] = None
from webapp import static_files
del static_files.load_bundle
from webapp.api import dispatch
replies = {}
for path, request in json.load(sys.stdin).items():
    status, body = dispatch(path, json.dumps(request).encode())
    replies[path] = [status, json.loads(body)]
json.dump(replies, sys.stdout)
"""


def python(program, given=None):
    """What a program prints as JSON, in a process of its own."""
    command = [sys.executable, "-c", program]
    return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))


def sample_requests(client):
    """A request that succeeds, for each route."""
    settings = client.post("/api/customise/settings", json=RECIPE).json
    design, (place, _) = settings["design"], settings["matrices"][-1]
    setup = {"choices": {}, "survey": SURVEY}
    run = client.post("/api/train/start", json=setup).json
    turn = {"examples": {}, "steps": 0, "viewport": {"width": 800, "height": 400}}
    writing = {"vocabulary": ["a", "[end]"], "tokeniser": "letters", "end": 1}
    written = {
        "writing": writing | {"samples": 1, "longest": 5},
        "training": [[0, 0]],
        "held_out": [[0]],
        "measurements": [{"held_out": True, "epoch": 1, "loss": 0.5, "accuracy": 1}],
    }
    attempt = {"seed": 1, "question": 1, "typed": ["1"] * len(question(1, 1).answer)}
    file = b64encode(workbook([["good", "up"], ["bad", "down"]])).decode()
    cut = client.post("/api/train/read", json={"file": file}).json["unread"]
    return {
        "/api/trace": RECIPE,
        "/api/storyboard": RECIPE | {"beats": [3]},
        "/api/update": RECIPE,
        "/api/typed/weight": {"text": "0.5"},
        "/api/typed/rows": {"text": "1 2\n3 4"},
        "/api/customise/settings": RECIPE,
        "/api/customise/design": {"recipe": RECIPE, "before": design, "after": design},
        "/api/customise/paste": {"recipe": RECIPE, "place": place, "text": "0.5"},
        "/api/customise/save": RECIPE,
        "/api/customise/open": {"file": upload(COUNTER)},
        "/api/hold": COUNTER,
        **{f"/api/panel/{name}": RECIPE for name in panels.PANELS},
        "/api/panel/gates": RECIPE | {"model": "reviews-lstm"},
        "/api/compare": {"sentences": ["good food", "bad food"]},
        "/api/compare/cells": {"sentence": "good food"},
        "/api/memory/flow": {"gap": 5},
        "/api/memory/race": {"gap": 5},
        "/api/share": {"page": "https://example.edu/", "fragment": "#beat=1"},
        "/api/export/svg": RECIPE | {"beats": [3]},
        "/api/export/csv": RECIPE,
        "/api/export/slides": RECIPE,
        "/api/export/replay/outlines": RECIPE | {"inputs": ["good"]},
        "/api/export/replay/shell": {"inputs": ["good"], "beats": 9},
        "/api/export/replay/shots": RECIPE | {"text": "good"},
        "/api/lessons": None,
        "/api/lesson": {"name": client.post("/api/lessons").json[0]["name"]},
        "/api/practice/question": attempt,
        "/api/practice/check": attempt,
        "/api/practice/worksheet": {"seed": "7"},
        "/api/train/read": {"text": "good\tup\nbad\tdown\n" * 3},
        "/api/train/cells": {"name": "", "formats": cut["formats"], "part": cut["parts"][0]},
        "/api/train/count": {"texts": ["good food"]},
        "/api/train/encode": {"texts": ["good food"], "vocabulary": ["food", "good"]},
        "/api/train/start": setup,
        "/api/train/advance": run | turn,
        "/api/train/finish": {"run": run, "name": "trained"},
        "/api/train/result": {"classes": run["classes"], "answers": [[0, 1]], "held_out": True},
        "/api/train/written": written,
        "/api/train/suited": RECIPE,
    }


def test_every_route_answers_alike_without_flask_or_the_static_files(client):
    requests = sample_requests(client)
    assert requests.keys() == ROUTES.keys()
    replies = python(WITHOUT_FLASK, requests)
    for path, request in requests.items():
        status, reply = replies[path]
        assert status == 200, f"{path}: {reply}"
        served = client.post(path, json=request).json
        # How much of these replies there is, or how long they say to rest, depends on the clock.
        if part := {"/api/train/advance": "picture", "/api/memory/race": "race"}.get(path):
            reply, served = reply[part], served[part]
        assert reply == served, path


def test_drawing_a_storyboard_loads_nothing_that_only_other_routes_need():
    program = """
import json, sys
from webapp.api import dispatch
assert dispatch("/api/storyboard", sys.stdin.buffer.read()).status == 200
json.dump(list(sys.modules), sys.stdout)
"""
    loaded = set(python(program, RECIPE))
    assert "webapp.explain.storyboard" in loaded
    assert loaded.isdisjoint({"chardet", "jinja2", "openpyxl", "psutil", "segno"})


def test_a_refusal_is_a_reply():
    missing, malformed = dispatch("/api/nowhere", b"{}"), dispatch("/api/trace", b"{")
    assert (missing.status, malformed.status) == (404, 400)
    assert "no such route" in json.loads(missing.body)["error"]
    assert "not valid JSON" in json.loads(malformed.body)["error"]


def test_every_panel_has_a_route():
    modules = {module.name for module in iter_modules(panels.__path__)}
    assert modules == {*panels.PANELS, "routes"}

"""Share and Export, without a browser."""

import csv
import io
import socket
from types import SimpleNamespace
from urllib.parse import unquote

import psutil
import pytest
import segno
from bs4 import BeautifulSoup
from defusedxml import ElementTree

from webapp import create_app
from webapp.cli import serve
from webapp.exports import table
from webapp.exports.pieces import BEATS_AT_ONCE
from webapp.models.catalogue import TITLES

MARKUP = "</script><img src=x onerror=alert(1)>&\x01"
HOSTILE = {
    "format": 1,
    "vocabulary": ["good", "007"],
    "labels": ["=1+1", MARKUP],
    "layers": [
        {"type": "rnn", "activation": "linear", "W": [[2], [3]], "U": [[0.5]], "b": [1]},
        {"type": "dense", "activation": "softmax", "W": [[0, 1]], "b": [0, 0]},
    ],
}
LONG = {"sentence": "good food " * 150}


def pieces(client, kind, **recipe):
    replies = []
    while not replies or replies[-1].get("done", 0) < replies[-1].get("total", 0):
        start = replies[-1]["done"] if replies else 0
        response = client.post(f"/api/export/{kind}", json=recipe | {"start": start})
        assert response.status_code == 200, response.json
        replies.append(response.json)
    return replies


def export(client, kind, **recipe):
    return "".join(piece["text"] for piece in pieces(client, kind, **recipe))


def rows_of(text):
    assert text.startswith("\ufeffexample,")
    rows = list(csv.DictReader(io.StringIO(text[1:])))
    assert rows
    return rows


def share(listening, page, fragment="#beat=1"):
    app = create_app()
    app.config["HOST"] = listening
    return app.test_client().post("/api/share", json={"page": page, "fragment": fragment}).json


@pytest.fixture
def adapters(monkeypatch):
    hosts = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.1.1", "wl": "10.0.0.7"}
    entry, state = SimpleNamespace, SimpleNamespace(isup=True)
    found = {name: [entry(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(found, state))
    return found


@pytest.mark.usefixtures("adapters")
@pytest.mark.parametrize(
    ("listening", "page", "reach", "shared"),
    [
        ("127.0.0.1", "http://localhost:81/", "loopback", "http://localhost:81/"),
        ("::1", "http://[::1]:81/", "loopback", "http://[::1]:81/"),
        ("0.0.0.0", "http://localhost:81/a/b", "network", "http://10.0.0.7:81/a/b"),
        ("127.0.0.1", "https://example.edu/nn/", "anyone", "https://example.edu/nn/"),
    ],
)
def test_the_shared_address_is_one_that_phones_reach(listening, page, reach, shared):
    reply = share(listening, page)
    assert (reply["reach"], reply["page"]) == (reach, shared)
    code = segno.make_qr(shared + "#beat=1", error="L").svg_data_uri(light="white", omitsize=True)
    assert unquote(reply["qr"]) == unquote(code)


def test_a_computer_on_no_network_says_so(adapters):
    del adapters["wl"], adapters["docker0"]
    assert share("0.0.0.0", "http://localhost/")["reach"] == "offline"


def test_serving_on_every_interface_prints_the_address_for_phones(adapters, monkeypatch, capsys):
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 81))
    monkeypatch.setattr(serve, "_listen", lambda *_: listener)
    monkeypatch.setattr(serve, "_run", lambda *_: None)
    serve.serve("0.0.0.0", 81, 1, open_browser=False, options=[])
    assert f"http://{adapters['wl'][0].address}:81/" in capsys.readouterr().out.splitlines()[1]


@pytest.mark.parametrize(
    ("fragment", "problem"), [("#" + "a" * 2945, "too long"), ("#model=saved:x", "as a file")]
)
def test_a_link_without_a_code_says_why(fragment, problem):
    reply = share("127.0.0.1", "http://a/", fragment)
    assert reply["qr"] is None
    assert problem in reply["problem"]


def test_the_csv_holds_the_numbers_and_keeps_text_as_text(client):
    rows = rows_of(export(client, "csv", sentence="good 007", model=HOSTILE))
    states = [(row["step"], row["word"], row["value"]) for row in rows if row["name"] == "h"]
    # 2 + 1, and then 3 + 0.5·3 + 1.
    assert states == [("0", "", "0.0"), ("1", "good", "3.0"), ("2", "'007", "5.5")]
    assert [row["meaning"] for row in rows if row["name"] == "a"] == ["'=1+1", MARKUP]


@pytest.mark.parametrize("model", TITLES)
def test_every_shipped_model_exports(client, model):
    recipe = {"model": model, "sentence": "good zzzq food", "backward": True}
    assert all(row["value"] for row in rows_of(export(client, "csv", **recipe)))
    assert "<caption>" in client.post("/api/panel/all_numbers", json=recipe).json["html"]
    assert "<article" in export(client, "slides", **recipe)


def test_the_csv_is_the_same_however_it_is_cut(client, monkeypatch):
    recipe = {"sentence": "good food", "backward": True}
    (whole,) = pieces(client, "csv", **recipe)
    monkeypatch.setattr(table, "PIECE_CHARACTERS", 200)
    assert len(pieces(client, "csv", **recipe)) > 3
    assert export(client, "csv", **recipe) == whole["text"]


def test_slides_come_a_few_at_a_time_and_are_numbered_through(client):
    parts = pieces(client, "slides", sentence="The food is not good", backward=True)
    assert max(part["text"].count("<article") for part in parts) == BEATS_AT_ONCE
    total = parts[0]["total"]
    soup = BeautifulSoup("".join(part["text"] for part in parts), "html.parser")
    numbers = [span.text.rpartition(" · ")[2] for span in soup.select("article > header > span")]
    assert len(parts) > 1
    assert numbers == [f"{k + 1} of {total}" for k in range(total)]


def test_a_recording_has_each_beat_on_each_stage_once(client):
    (run,) = pieces(client, "replay/outlines", inputs=["good food", " ", "good food"])
    parts = pieces(client, "replay/shots", text=run["text"])
    assert max(len(part["shots"]) for part in parts) == BEATS_AT_ONCE
    places = [(shot["stage"], shot["frame"]["beat"]) for part in parts for shot in part["shots"]]
    beats = range(len(run["outline"]["seconds"]))
    assert places == [(stage, beat) for stage in range(5) for beat in beats]


def test_the_table_of_a_long_sentence_keeps_both_ends(client):
    html = client.post("/api/panel/all_numbers", json=LONG | {"model": "reviews-lstm"}).json["html"]
    soup = BeautifulSoup(html, "html.parser")
    titles = [caption.text for caption in soup("caption")]
    assert {"Step 1: “good”", "Step 300: “food”", "After the last step"} <= set(titles)
    assert len(soup("td")) <= 3000
    assert "leaves out" in soup.p.text


def test_hostile_text_stays_text(client):
    recipe = {"sentence": f"good {MARKUP}", "model": HOSTILE}
    picture = ElementTree.fromstring(export(client, "svg", **recipe, beats=[999]))
    assert "</script>" in "".join(picture.itertext())
    for html in (
        export(client, "slides", **recipe),
        pieces(client, "replay/shell", inputs=[recipe["sentence"]], beats=1)[0]["html"],
        client.post("/api/panel/all_numbers", json=recipe).json["html"],
    ):
        soup = BeautifulSoup(html, "html.parser")
        assert not soup("img")
        assert "<img src=x" in soup.text


@pytest.mark.parametrize(
    ("kind", "recipe", "cause"),
    [
        ("slides", LONG, "limit is 400"),
        ("replay/shell", {"inputs": ["good"], "beats": 301}, "limit is 300"),
        ("replay/shots", {"text": LONG["sentence"]}, "limit is 300"),
        ("replay/outlines", {"inputs": [f"good {k}" for k in range(13)]}, "limit is 12"),
        ("replay/outlines", {"inputs": [" "]}, "nothing to replay"),
        ("replay/outlines", {"inputs": ["good", "?!"], "start": 1}, "“?!” cannot be run"),
    ],
)
def test_refusals_name_their_cause(client, kind, recipe, cause):
    response = client.post(f"/api/export/{kind}", json=recipe)
    assert 400 <= response.status_code < 500
    assert cause in response.json["error"]

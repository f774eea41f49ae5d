"""What leaves the server says all that it should, and someone's text in it stays text."""

import csv
import io
import re
from urllib.parse import urljoin

import pytest
from defusedxml import ElementTree

from tests.models import COUNTER
from tests.test_handouts import export, rows_of
from webapp.bidi import CLOSE, OPEN, isolated
from webapp.drawing.picture import Picture
from webapp.drawing.svg import captioned
from webapp.drawing.wording import fit, quote


def texts_of(svg):
    root = ElementTree.fromstring(svg)
    return ["".join(text.itertext()) for text in root.iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("recipe", "badges"),
    [
        ({}, []),
        ({"first_state": "0 0 0"}, []),
        ({"page": "feedforward", "cut": True}, []),
        ({"edits": ["1.b.0.0.0:1", "1.b.0.0.0:2"], "cut": True}, ["2 edits", "Loop cut"]),
        (
            {"model": COUNTER | {"untrained": True}, "first_state": "1"},
            ["Untrained: random weights", "First state set"],
        ),
    ],
)
def test_a_picture_has_the_badges_of_its_run(client, recipe, badges):
    recipe = recipe | {"sentence": "good food"}
    outline = client.post("/api/storyboard", json=recipe).json["outline"]
    assert [badge["text"] for badge in outline["badges"]] == badges
    texts = texts_of(export(client, "svg", **recipe))
    assert "good" in texts
    assert [
        text for text in texts if re.search("edit|Loop cut|Untrained|state set", text)
    ] == badges
    assert texts[: len(badges)] == badges


def test_a_picture_that_asks_holds_back_the_answer(client):
    recipe = {"sentence": "good food", "model": COUNTER}
    verdict = client.post("/api/storyboard", json=recipe).json["outline"]["verdict_beat"]
    told, asked = (
        " ".join(texts_of(export(client, "svg", **recipe, beats=[verdict], asking=asking)))
        for asking in (False, True)
    )
    # σ(2). While it asks, “positive” only labels the answer so far.
    assert "0.88" in told
    assert "The verdict is positive, at 88%. The sigmoid turns 2.00 into" in told
    assert ("0.88" in asked, asked.count("positive")) == (False, 1)
    assert asked.endswith("Predict: what will ŷ be?")


@pytest.mark.parametrize("label", ["x;=1+1;", 'x; "@A1', "x\t+1", "x\n-1+A1"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_way_of_splitting_the_csv_makes_a_formula(client, label, delimiter):
    text = export(client, "csv", sentence="good", model=COUNTER | {"labels": ["no", label]})
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    starts = {cell.lstrip(' "')[:3] for row in rows for cell in row}
    assert not starts & {"=1+", "@A1", "+1", '+1"', "-1+"}
    assert label in [row["meaning"].replace("'", "") for row in rows_of(text)]


def test_a_label_with_a_semicolon_is_quoted(client):
    text = export(client, "csv", sentence="good", model=COUNTER | {"labels": ["no", "x;=1+1;"]})
    assert ',"x;\'=1+1;",' in text


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("café 😀", "café 😀"),
        ("\u202eevil", "evil"),
        ("טוב 2", f"{OPEN}טוב 2{CLOSE}"),
        (f"{CLOSE}\u202bجيد\nجدا", f"{OPEN}جيد جدا{CLOSE}"),
        (f"P({OPEN}טוב{CLOSE})", f"P({OPEN}טוב{CLOSE})"),
    ],
)
def test_text_is_isolated_only_where_it_needs_to_be(text, safe):
    assert isolated(text) == safe


def test_cutting_or_wrapping_never_leaves_half_an_isolate():
    long = quote("טוב מאוד " * 9)
    wrapped = texts_of(captioned(Picture(280, 230), f"Suppose it is {long}, at 36%.", []))
    for line in (long, fit(long, 60, 13)[0], *wrapped):
        assert line.count(OPEN) == line.count(CLOSE)
    assert len(wrapped) > 1


def test_the_public_trace_keeps_a_label_as_it_is_stored(client):
    model = COUNTER | {"labels": ["no", "\u202eטוב"]}
    reply = client.post("/api/trace", json={"sentence": "good", "model": model}).json
    assert reply["label"] == "\u202eטוב"


def test_a_refusal_isolates_what_it_quotes(client):
    reply = client.post("/api/storyboard", json={"sentence": "good", "model": "\u202eטוב"}).json
    assert f"“{OPEN}טוב{CLOSE}”. Use" in reply["error"]


def test_rows_come_back_on_one_line_with_every_digit(client):
    reply = client.post("/api/typed/rows", json={"text": "0.1234567890123456 1e-300\n-2 1e22"})
    assert reply.json == "0.1234567890123456 1e-300; -2 1e+22"


@pytest.mark.parametrize(
    "page", ["feedforward", "compare", "train", "practice", "slides", "embed", "worksheet"]
)
def test_a_page_with_a_slash_leads_to_the_page_under_any_prefix(client, page):
    location = client.get(f"/{page}/?seed=2").location
    assert urljoin(f"http://host/nn/{page}/", location) == f"http://host/nn/{page}?seed=2"


@pytest.mark.parametrize(
    ("path", "kind"),
    [("/nowhere", "text/html"), ("/api/nowhere", "application/json"), ("/a/b/", "text/html")],
)
def test_only_programs_get_json_for_an_unknown_address(client, path, kind):
    response = client.get(path)
    assert (response.status_code, response.mimetype) == (404, kind)

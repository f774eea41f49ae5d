"""One sentence through three cells, and the gates' heatmaps."""

import json
import re
from html import unescape

import numpy as np
import pytest

from tests.test_compare import HALVING
from tests.test_panels import panel

# Every gate is σ(0) = ½ but the forget gate, σ(ln 3) = ¾, and the candidate is the word's ±1.
KEEPING = HALVING | {
    "layers": [
        {
            "type": "lstm",
            "activation": "linear",
            "W": [[0, 0, 1, 0], [0, 0, -1, 0], [0, 0, 0, 0]],
            "U": [[0, 0, 0, 0]],
            "b": [0, np.log(3).item(), 0, 0],
        },
        HALVING["layers"][1],
    ]
}


def ask(client, sentence, **more):
    reply = client.post("/api/compare/cells", json={"sentence": sentence, **more})
    assert reply.status_code == 200, reply.json
    return reply.json


def figures(html):
    return [json.loads(unescape(found)) for found in re.findall(r'data-figure="([^"]*)"', html)]


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("the food is good", ["lecture", "lecture-gru", "lecture-lstm"]),
        ("a lovely film", ["reviews-rnn", "reviews-gru", "reviews-lstm"]),
    ],
)
def test_auto_takes_a_trio(client, sentence, names):
    cells = ask(client, sentence)["cells"]
    assert [cell["name"] for cell in cells] == names
    assert all(cell["headline"].startswith("“positive”") for cell in cells)


def test_the_numbers_are_those_worked_by_hand(client):
    reply = ask(client, "up on on", models=[HALVING, KEEPING, HALVING])
    (course,), (gradients,) = figures(reply["cells"][0]["chart"]), figures(reply["gradients"])
    assert course["data"][0]["y"] == pytest.approx(1 / (1 + np.exp([-1, -0.5, -0.25])))
    assert reply["cells"][0]["reason"] == "Without word 1, “up”, it would be 0.06 lower."
    assert gradients["data"][0]["y"] == pytest.approx([0.25, 0.5, 1])
    # At the end h has a gradient of 1 and c of ½. Only c's travels back, by ¾ a step.
    last = np.hypot(1, 0.5)
    assert gradients["data"][1]["y"] == pytest.approx(np.array([9 / 32, 3 / 8, last]) / last)


def test_a_dropped_word_keeps_its_place_on_the_axis(client):
    reply = ask(client, "the food is good", models=["lecture", "lecture-with-is", "auto"])
    lines = figures(reply["gradients"])[0]["data"]
    assert [line["x"] for line in lines[:2]] == [[0, 1, 3], [0, 1, 2, 3]]


@pytest.mark.parametrize("sentence", ["good", "zzqx blorf", "not bad " * 150])
@pytest.mark.parametrize("model", ["auto", "topics"])
def test_odd_sentences_are_charted(client, sentence, model):
    reply = ask(client, sentence, models=[model, "auto", "auto"], width=200)
    lengths = [len(figures(cell["chart"])[0]["data"][0]["y"]) for cell in reply["cells"]]
    assert lengths == [len(sentence.split())] * 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"sentence": ""}, "no text"),
        ({"models": ["xor"] * 3}, "not a recurrent network"),
        ({"models": ["lecture-feedforward"] * 3}, "not a recurrent network"),
    ],
)
def test_refusals(client, body, cause):
    reply = client.post("/api/compare/cells", json={"sentence": "good"} | body)
    assert 400 <= reply.status_code < 500
    assert cause in reply.json["error"]


def test_the_gates_panel_has_each_gate_and_the_cell_state(client):
    drawn = figures(panel(client, "gates", model=KEEPING, sentence="up down"))
    forget, candidate, admit, output, state = (np.ravel(f["data"][0]["z"]).tolist() for f in drawn)
    assert (forget, candidate, admit, output) == ([0.75] * 2, [1, -1], [0.5] * 2, [0.5] * 2)
    assert state == [0.5, -0.125]
    assert len(figures(panel(client, "gates", model="lecture-gru", numbers=""))) == 3


@pytest.mark.parametrize("model", ["lecture", "lecture-feedforward"])
def test_other_networks_have_no_gates(client, model):
    assert "has no gates" in panel(client, "gates", model=model)


def test_the_charts_have_the_stages_colours_and_round_ticks(client):
    reply = ask(client, "up down" + " on" * 58, models=[HALVING] * 3, width=600)
    (course,), (gradients,) = figures(reply["cells"][0]["chart"]), figures(reply["gradients"])
    colours = course["data"][0]["marker"]["color"]
    assert colours[:3] == ["var(--yes)", "var(--no)", "var(--line)"]
    assert {line["line"]["color"] for line in gradients["data"]} == {"var(--gpos)"}
    ticks = course["layout"]["xaxis"]["ticktext"]
    assert ticks == ["1 up", "10 on", "20 on", "30 on", "40 on", "50 on"]

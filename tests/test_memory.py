"""Gradient flow and the race show what their words claim."""

import re

import numpy as np
import pytest

from tests.test_compare_cells import figures
from webapp.memory.flow import Flow
from webapp.memory.race import STEPS, line_up, whole_race
from webapp.memory.results import results
from webapp.memory.task import VOCABULARY, Start, Task
from webapp.runs.fate import Fate
from webapp.web.compare_page import PRESETS

SEEDS = range(10)


def ask(client, route, **request):
    reply = client.post(f"/api/memory/{route}", json=request)
    assert reply.status_code == 200, reply.json
    return reply.json


def flows(**settings):
    task = Task(**settings)
    return [Flow.of(start, task.sentence, 0) for start in task.starts]


def test_the_rnns_shares_are_the_products_of_its_jacobians():
    task = Task(gap=6, loop=0.8, seed=3)
    cell, output = task.starts[0].network().layers
    W, U = cell.arrays["W"], cell.arrays["U"]
    assert pytest.approx(0.8) == np.linalg.svd(U).S
    states = [np.zeros(len(U))]
    for word in task.sentence.split():
        states.append(np.tanh(W[VOCABULARY.index(word)] + states[-1] @ U))
    gradients = [output.arrays["W"][:, 0]]
    for state in states[:1:-1]:
        gradients.append(U @ (gradients[-1] * (1 - state**2)))
    lengths = np.linalg.norm(gradients[::-1], axis=1)
    assert Flow.of(task.starts[0], task.sentence).shares == pytest.approx(lengths / lengths[-1])


@pytest.mark.parametrize(
    ("title", "fate", "least_seeds"),
    [("vanishing", Fate.VANISHES, 10), ("holding", Fate.HOLDS, 9), ("exploding", Fate.EXPLODES, 7)],
)
def test_each_preset_of_the_loop_does_what_it_is_called(title, fate, least_seeds):
    settings = PRESETS["The RNN’s loop"][title]
    fates = [flows(**settings, seed=seed)[0].fate for seed in SEEDS]
    assert fates[0] is fate
    assert fates.count(fate) >= least_seeds


def test_a_small_loop_shrinks_the_gradient_at_every_step():
    assert (np.diff(flows(loop=0.5)[0].shares) > 0).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_open_gates_keep_the_gradient_and_the_rnn_and_half_open_gates_do_not(seed):
    rnn, *gated = flows(seed=seed)
    assert rnn.fate in (Fate.FADES, Fate.VANISHES)
    assert [flow.fate for flow in gated] == [Fate.HOLDS] * 2
    _, *half_open = flows(**PRESETS["The gates"]["half open"], seed=seed)
    assert [flow.fate for flow in half_open] == [Fate.VANISHES] * 2


def test_the_words_and_the_picture_give_the_same_numbers(client):
    reply = ask(client, "flow", loop=0.5, opinion="AWFUL food")
    assert reply["sentence"].startswith("awful and then we paid")
    written = [text[2] for text in reply["picture"]["texts"]]
    for cell, flow in zip(reply["cells"], flows(loop=0.5, opinion="awful"), strict=True):
        name, verb, share = re.fullmatch(
            r"The (\w+)’s gradient (\w+): ×(.+)\.", cell["headline"]
        ).groups()
        assert verb == flow.fate.value
        assert float(share.replace("−", "-")) == pytest.approx(flow.arriving, rel=0.35)
        assert f"{name} ×{share}" in written
        assert "Other seeds" in cell["reason"]
    assert "update gate by 95%" in reply["cells"][1]["reason"]


@pytest.mark.parametrize("gap", [0, 1, 299])
@pytest.mark.parametrize(("loop", "bias"), [(0.25, -2), (3, 6)])
def test_the_sliders_ends_stay_in_the_picture(client, gap, loop, bias):
    size = {"width": 280, "height": 230}
    picture = ask(client, "flow", gap=gap, loop=loop, bias=bias, viewport=size, dragged=True)[
        "picture"
    ]
    places = [item[:2] for item in (*picture["texts"], *picture["dots"])]
    assert len(places) > 6
    assert all(0 <= x <= 280 and 0 <= y <= 230 for x, y in places)


@pytest.mark.parametrize("route", ["flow", "race"])
@pytest.mark.parametrize("name", ["gap", "loop", "bias", "seed"])
def test_a_setting_past_its_limit_is_refused_by_name(client, route, name):
    reply = client.post(f"/api/memory/{route}", json={name: 10**7})
    assert reply.status_code == 400
    assert name in reply.json["error"]


def test_the_race_trains_the_networks_whose_gradients_were_shown():
    task = Task(loop=2, bias=1, seed=5)
    raced = line_up(task).networks(task)
    shown = [Start("rnn", 2, 5), Start("gru", 1, 5), Start("lstm", 1, 5)]
    for network, start in zip(raced, shown, strict=True):
        for key in "WUb":
            assert network.cell.arrays[key] == pytest.approx(
                start.network().cell.arrays[key], abs=1e-6
            )


@pytest.mark.slow
@pytest.mark.parametrize("opinion", ["awful", "lovely"])
def test_the_gated_cells_learn_the_usual_gap_and_the_rnn_does_not(client, opinion):
    reply = ask(client, "race", opinion=opinion)
    assert all(cell["headline"].startswith("Untrained") for cell in reply["cells"])
    while not reply["trained"]:
        reply = ask(client, "race", opinion=opinion, race=reply["race"])
    assert reply["race"]["step"] == STEPS
    assert reply["headline"].endswith(
        "the GRU and the LSTM learn across a gap of 30 words, and the RNN does not."
    )
    apart = []
    for cell, model in zip(reply["cells"], reply["trained"], strict=True):
        own, other = (line["y"][-1] for line in figures(cell["chart"])[0]["data"])
        traced = client.post("/api/trace", json={"model": model, "sentence": reply["sentence"]})
        assert np.ravel(traced.json["outputs"]) == pytest.approx([own])
        apart.append(own - other if opinion == "lovely" else other - own)
    assert apart[0] < 0.5
    assert min(apart[1:]) > 0.95


@pytest.mark.slow
def test_over_a_short_gap_all_three_learn_as_recorded():
    learned = [runner.learned_at is not None for runner in whole_race(Task(gap=2)).runners]
    assert learned == [seeds[0] for seeds in results()[2].values()] == [True] * 3


def test_the_record_shows_that_gates_help_and_keeps_the_runs_that_disagree():
    counts = {gap: [sum(seeds) for seeds in cells.values()] for gap, cells in results().items()}
    assert len(counts) == 7
    assert all(rnn <= min(gated) for rnn, *gated in counts.values())
    assert counts[20][0] > 0
    assert counts[100][2] < 10


def test_a_picked_model_reads_in_its_runners_place(client):
    cells = ask(client, "race", gap=3, models=["memory-rnn", "auto", "topics"])["cells"]
    assert [cell["name"] for cell in cells] == ["memory-rnn", "", "topics"]
    assert cells[0]["headline"] == "Not in the race."


@pytest.mark.slow
def test_from_half_open_gates_the_gru_still_learns_and_the_lstm_does_not():
    _, gru, lstm = whole_race(Task(bias=0, seed=2)).runners
    assert gru.learned_at is not None
    assert lstm.learned_at is None

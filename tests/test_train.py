"""The trainer, its command and its routes."""

import json

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from webapp.cli import main
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled
from webapp.explain.request import Recipe
from webapp.models.format import dump
from webapp.training.origins import Choices, kinds
from webapp.training.plan import Schedule
from webapp.training.trainer import advance
from webapp.training.whole import Training


def begun(name, **choices):
    return Training(read_labelled(SETS[name].path.read_bytes()), Choices(**choices))


def trained(name, **choices):
    training = begun(name, **choices)
    return training, list(training.pieces())


@pytest.mark.parametrize("cell", kinds())
def test_cutting_a_run_into_single_steps_changes_nothing(cell):
    whole, _ = trained("three-classes", cell=cell, epochs=2)
    cut = begun("three-classes", cell=cell, epochs=2)
    piece = advance(cut.run.plan, cut.run.progress, {})
    while piece.wanted:
        piece = advance(cut.run.plan, piece.progress, {k: cut.examples[k] for k in piece.wanted}, 1)
    assert piece.progress == whole.run.progress


def test_each_epoch_reads_every_training_row_once():
    plan = begun("reviews", epochs=7).run.plan
    schedule = Schedule(plan)
    tasks = [schedule[k] for k in range(schedule.length)]
    read = np.concatenate([task.rows for task in tasks if task.kind == "learn"])
    assert np.bincount(read).tolist() == [7] * plan.training


def test_own_network_starts_with_its_edits():
    model = begun("lecture", network=Recipe(model="lecture", edits=["1.U.0.2.1:0.25"])).model("")
    assert model.network.parameters == 31
    assert model.network.layers[0].arrays["U"][2, 1] == 0.25


@pytest.mark.parametrize("model", ["xor", "topics", "lecture-feedforward", "reviews-rnn"])
def test_any_shipped_network_is_fitted_to_the_classes(model):
    training, _ = trained("three-classes", network=Recipe(model=model), epochs=1)
    network = training.model("").network
    assert network.layers[-1].units == 3
    assert network.parameters <= 50_000


def test_divergence_keeps_the_last_good_weights():
    training, pieces = trained("lecture", rate=100.0)
    steps = training.run.progress.step
    assert any(f"diverged at step {steps + 1}:" in piece.divergence for piece in pieces)
    stopped = begun("lecture", rate=100.0)
    piece = advance(stopped.run.plan, stopped.run.progress, stopped.examples, steps)
    stopped.run.progress = piece.progress
    assert dump(training.model("")) == dump(stopped.model(""))


def test_names_stay_neutral():
    rows = "".join(f"Mary was great {k},1\nAhmed was awful {k},0\n" for k in range(20))
    training = Training(read_labelled(rows), Choices())
    list(training.pieces())
    assert not {"mary", "ahmed"} & set(training.model("").lexicon.vocabulary)


def test_command_reports_and_keeps_to_its_weights(tmp_path):
    out = tmp_path / "model.json"
    command = ["train", str(SETS["reviews"].path), "--out", str(out), "--weights", "2000"]
    result = CliRunner().invoke(main, command)
    assert "Held-out accuracy" in result.output
    assert "keeps the commonest 140 " in result.output  # (2000 − 300 − 13) // 12
    assert len(json.loads(out.read_text())["vocabulary"]) == 140


@pytest.mark.parametrize(
    "change",
    [
        {"progress": {"memory": "AAAA"}},
        {"examples": {k: [[99], 0] for k in range(200)}},
        {"examples": {k: [[0], 5] for k in range(200)}},
        {"shown": [[99, "word"]]},
    ],
)
def test_a_damaged_run_is_refused(client, change):
    run = msgspec.to_builtins(begun("lecture").run)
    turn = run | {"examples": {}, "steps": 1, "classes": [], "room": {}}
    assert client.post("/api/train/advance", json=turn).status_code == 200
    assert "Press Reset" in client.post("/api/train/advance", json=turn | change).json["error"]

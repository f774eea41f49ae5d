"""The trainer and its routes."""

import msgspec
import numpy as np
import pytest

from tests.models import COUNTER
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled
from webapp.explain.recipe import Recipe
from webapp.models.format import dump
from webapp.runs.checked import run_model
from webapp.training.in_process import Training
from webapp.training.plan import Schedule
from webapp.training.result import Checked, judge
from webapp.training.survey import KINDS, Choices
from webapp.training.trainer import advance


def begun(name, **choices):
    return Training(read_labelled(SETS[name].path.read_bytes()).examples, Choices(**choices))


def trained(name, **choices):
    training = begun(name, **choices)
    return training, list(training.pieces())


@pytest.mark.parametrize("cell", KINDS)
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


def trained_on(rows, **choices):
    training = Training(read_labelled(rows).examples, Choices(**choices))
    list(training.pieces())
    return training


def favoured(model, sentence):
    outputs = run_model(model, sentence, None).outputs[0]
    return model.labels[int(outputs[0] > 0.5) if len(outputs) == 1 else outputs.argmax()]


@pytest.mark.parametrize("classes", [2, 3])
def test_names_stay_neutral_where_the_task_is_sentiment(classes):
    kinds = ["Mary was great", "Ahmed was awful", "It was on the table"][:classes]
    training = trained_on("".join(f"{t} {k},{c}\n" for k in range(20) for c, t in enumerate(kinds)))
    assert training.run.neutral == ["ahmed", "mary"]
    assert not {"mary", "ahmed", "muslim", "women"} & set(training.model("").lexicon.vocabulary)


def test_ordinary_words_are_learned_where_it_is_not():
    training, _ = trained("three-classes")
    model = training.model("")
    assert training.run.neutral == []
    assert favoured(model, "sun in the summer sky") == "weather"
    assert favoured(model, "cook the stew") == "cooking"


def test_cities_are_sorted_by_country():
    cities = {"france": "Paris Lyon Marseille", "japan": "Tokyo Osaka Kyoto", "italy": "Rome Milan"}
    frames = ["I live in", "We flew to", "A week in", "She left", "The trains of"]
    rows = [f"{f} {c},{land}" for land, own in cities.items() for c in own.split() for f in frames]
    model = trained_on("\n".join(rows)).model("")
    found = [favoured(model, f"We flew to {city}") for city in ("Lyon", "Kyoto", "Milan")]
    assert found == list(cities)


def test_unspaced_text_is_learned_by_the_character():
    rows = "米饭很好吃,1\n米饭很难吃,0\n饺子也很好吃,1\n饺子也很难吃,0"
    model = trained_on(rows).model("")
    assert (
        msgspec.to_builtins(dump(model))["format"],
        favoured(model, "面条好吃"),
        favoured(model, "难吃"),
    ) == (
        2,
        "1",
        "0",
    )
    assert msgspec.to_builtins(dump(begun("reviews").model("")))["format"] == 1


@pytest.mark.parametrize("name", SETS)
def test_the_result_is_what_the_saved_model_scores_on_rows_that_had_no_say(name):
    data = read_labelled(SETS[name].path.read_bytes()).examples
    training, _ = trained(name, epochs=2)
    model, held_out = training.model(""), training.split.held_out
    right = sum(favoured(model, data.texts[k]) == data.classes[data.targets[k]] for k in held_out)
    assert (training.result().right, training.result().rows) == (right, len(held_out))
    data.texts[held_out[0]] += " zeppelin"
    assert Training(data, Choices()).run.vocabulary == training.run.vocabulary


@pytest.mark.parametrize(("rate", "finished_early"), [(1.0, True), (100.0, False), (None, False)])
def test_the_curves_end_at_the_result_however_the_run_ends(rate, finished_early):
    training = begun("lecture", rate=rate)
    run = training.run
    run.plan.sample = 10  # fewer than are held out
    run.tasks = Schedule(run.plan).length
    if finished_early:
        run.progress = advance(run.plan, run.progress, training.examples, 2).progress
        run.progress.task = run.last_measure
    *_, on_training, held_out = (m for piece in training.pieces() for m in piece.measurements)
    assert held_out.accuracy == training.result().right / run.plan.held_out
    assert on_training.epoch == held_out.epoch == run.progress.step / 7  # 112 rows in 16s


@pytest.mark.parametrize(
    ("right_of_30", "wrong_of_70", "words"),
    [
        (25, 0, "Always guessing"),
        (2, 0, "hardly better"),
        (0, 0, "no better"),
        (9, 20, "no better"),
    ],
)
def test_the_result_stands_beside_guessing(right_of_30, wrong_of_70, words):
    answers = [(0, int(k >= right_of_30)) for k in range(30)]
    answers += [(1, int(k >= wrong_of_70)) for k in range(70)]
    result = judge(Checked(["rare", "usual"], answers, held_out=True))
    assert words in result.comparison
    assert "“usual”" in result.comparison
    assert "70.0%" in result.comparison


def with_labels(*labels):
    return msgspec.convert({"model": COUNTER | {"labels": labels}}, Recipe)


def test_own_classes_in_another_order_keep_their_names_and_meaning():
    training, _ = trained("lecture", network=with_labels("Positive", "Negative"))
    assert training.run.changes == []
    assert training.model("").labels == ["Positive", "Negative"]
    assert favoured(training.model(""), "good") == "Positive"


def test_an_own_network_learns_words_that_are_new_to_it():
    rows = [
        f"{verb} {k},{pet}" for verb, pet in [("purr", "cat"), ("bark", "dog")] for k in range(15)
    ]
    result = trained_on("\n".join(rows), network=Recipe(model="lecture")).result()
    assert (result.right, result.rows) == (6, 6)


def test_what_would_change_in_an_own_network_is_said_first():
    run = begun("lecture", network=with_labels("sad", "happy")).run
    assert run.classes == ["sad", "happy"]
    assert "“happy” for the rows labelled “positive”" in run.changes[0]
    run = begun("lecture", network=with_labels("sad", "happy"), keep_names=False).run
    assert (run.classes, run.changes) == (["negative", "positive"], [])
    assert "reads 2 numbers" in begun("lecture", network=Recipe(model="xor")).run.changes[0]
    assert "replace yours" in begun("three-classes", network=Recipe(model="lecture")).run.changes[0]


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
    turn = run | {"examples": {}, "steps": 1, "classes": [], "viewport": {}}
    assert client.post("/api/train/advance", json=turn).status_code == 200
    assert "Press Reset" in client.post("/api/train/advance", json=turn | change).json["error"]

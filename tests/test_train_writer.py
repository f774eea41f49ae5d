"""Training a network to write, and training the other shapes of the family."""

import json
import math

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from tests.frames import outside, overlapping
from tests.shapes import WORDS, file_of, writer_file
from webapp.cli import main
from webapp.datasets import LISTS, SETS
from webapp.datasets.labelled import read_labelled
from webapp.datasets.lists import read_list
from webapp.datasets.tables import Layout
from webapp.engine.cells import CELLS
from webapp.errors import Refusal
from webapp.explain.recipe import Viewport
from webapp.models.format import dump, load
from webapp.training.in_process import Training
from webapp.training.picture import draw
from webapp.training.survey import Choices
from webapp.training.trainer import advance
from webapp.training.writing_result import pair_loss

NAMES = LISTS["names"].path.read_text("utf-8").split()
PHRASES = ["the food", "good food", "the good food", "bad café", "the bad café!", "the cafe"]


def begun(lines, by=None, most_weights=None, **choices):
    data = read_list("\n".join(lines), layout=Layout(by=by)).examples
    return Training(data, msgspec.convert(choices, Choices), most_weights)


def labelling(model, **choices):
    data = read_labelled(SETS["lecture"].path.read_bytes()).examples
    return Training(data, msgspec.convert({"network": {"model": model}, **choices}, Choices))


@pytest.fixture(scope="module")
def names():
    training = begun(NAMES)
    return training, list(training.pieces())


def test_the_defaults_beat_letter_pairs_and_stop_near_the_best(names):
    training, pieces = names
    result = training.writing_result(training.run.plan.writing)
    held = [point.loss for piece in pieces for point in piece.measurements if point.held_out]
    assert held[0] == pytest.approx(math.log(27), abs=0.15)
    assert result.loss < min(result.pairs - 0.1, min(held) + 0.03)
    assert result.comparison.startswith("That beats counting letter pairs")


def test_the_samples_and_the_loss_are_those_of_the_saved_model(client, names):
    training, pieces = names
    model = msgspec.to_builtins(dump(training.model("")))
    assert (model["format"], model["tokeniser"], model["end_mark"]) == (2, "letters", "[end]")
    moments = [moment for piece in pieces for moment in piece.samples]
    assert sorted({moment.step for moment in moments if moment.kept}) == [0, 10, 30, 100, 300]
    for seed, line in enumerate(moments[-1].lines):
        write = {"seed": seed, "tokens": training.run.plan.writing.longest}
        reply = client.post("/api/trace", json={"model": model, "sentence": "", "write": write})
        assert "".join(reply.json["written"]) == line.text
    held = [NAMES[row] for row in training.split.held_out]
    losses = [
        client.post("/api/trace", json={"model": model, "sentence": n}).json["loss"] for n in held
    ]
    mean = np.average(losses, weights=[len(name) + 1 for name in held])
    assert training.writing_result(training.run.plan.writing).loss == pytest.approx(mean, abs=1e-4)


@pytest.mark.parametrize("cell", CELLS)
def test_cutting_a_run_into_single_steps_changes_nothing(cell):
    whole, cut = (begun(NAMES[::8], cell=cell, epochs=2) for _ in range(2))
    samples = [moment for piece in whole.pieces() for moment in piece.samples]
    piece, cut_samples = advance(cut.run.plan, cut.run.progress, {}), []
    while piece.wanted:
        piece = advance(cut.run.plan, piece.progress, {k: cut.examples[k] for k in piece.wanted}, 1)
        cut_samples += piece.samples
    assert (piece.progress, cut_samples) == (whole.run.progress, samples)


def test_counting_pairs_by_hand():
    # After the end mark, 1, came 0 twice. After 0 came 0 once and 1 twice. Alone, 0 has 4/7.
    first, second = (2 - 0.75 + 0.75 * 4 / 7) / 2, (2 - 0.75 + 0.75 * 2 * 3 / 7) / 3
    assert pair_loss([[0], [0, 0]], [[0]], 1, 2) == pytest.approx(-math.log(first * second) / 2)
    # An unknown token is not scored, and nothing is known of what follows one.
    assert pair_loss([[0], [0, 0]], [[-1]], 1, 2) == pytest.approx(-math.log(3 / 7))


def test_learning_by_heart_is_pointed_out():
    training = begun(NAMES[::20], epochs=60)
    list(training.pieces())
    result = training.writing_result(training.run.plan.writing)
    assert not result.learned
    assert "by heart" in result.comparison


def test_divergence_ends_a_writers_run_with_samples_and_a_result():
    training = begun(NAMES[::8], rate=100.0)
    pieces = list(training.pieces())
    assert "diverged at step 1:" in "".join(piece.divergence for piece in pieces)
    assert {moment.step for piece in pieces for moment in piece.samples} == {0}
    assert "worse than" in training.writing_result(training.run.plan.writing).comparison


def test_by_words_it_keeps_the_commonest_that_fit_with_their_accents():
    lines = [f"the café, number{k}" for k in range(200)] + ["the cafe"]
    training = begun(lines, "words", 4000)
    model = training.model("")
    assert model.network.parameters <= 4000
    assert model.lexicon.vocabulary[:3] == ["the", "café", ","]
    # (4000 − 1568) // 49 tokens fit, and one is the end mark.
    assert "learns the commonest 48 of" in training.run.notes[1]


@pytest.mark.parametrize(("shape", "embedding"), [("tagger", 0), ("stacked tagger", 2)])
def test_a_writer_keeps_its_weights_gains_words_and_goes_on_writing(shape, embedding):
    file = writer_file(shape, "gru", embedding=embedding)
    training = begun(PHRASES, "words", network={"model": file})
    before = training.model("")
    assert before.lexicon.vocabulary == [*WORDS, "café"]
    kept = before.network.layers[-1].arrays["W"][:, : len(WORDS)]
    assert kept == pytest.approx(np.array(file["layers"][-1]["W"]), abs=1e-5)
    curve = [p.loss for piece in training.pieces() for p in piece.measurements if not p.held_out]
    assert curve[-1] < curve[0] - 0.2
    assert load(dump(training.model(""))).writes


def test_a_writer_larger_than_a_new_one_keeps_all_its_words(client):
    large = begun([f"a{k} b{k} c{k}" for k in range(600)], most_weights=70_000).model("")
    assert large.network.parameters > 60_000
    run = begun(PHRASES, "words", network={"model": msgspec.to_builtins(dump(large))}).run
    assert (run.changes, set(large.lexicon.vocabulary) - set(run.vocabulary)) == ([], set())
    turn = msgspec.to_builtins(run) | {"examples": {}, "steps": 0, "viewport": {}}
    assert client.post("/api/train/advance", json=turn).json["parameters"] > 60_000


def test_a_writer_too_large_to_train_says_what_it_would_lose():
    training = begun(PHRASES, "words", 45, network={"model": writer_file()})
    assert "would keep 3 of your network’s 5 words" in training.run.changes[0]


@pytest.mark.parametrize("random", [False, True])
@pytest.mark.parametrize("embedding", [0, 2])
@pytest.mark.parametrize("shape", ["stack", "both ways", "deep both ways"])
def test_stacks_and_both_directions_learn_to_label_and_are_drawn(shape, embedding, random):
    file = file_of(shape, "rnn", embedding=embedding)
    training = labelling(file, epochs=6, random=random)
    curve = [p.loss for piece in training.pieces() for p in piece.measurements if not p.held_out]
    assert curve[-1] < curve[0]
    model = load(dump(training.model("")))
    directions = [layer.get("direction") == "backward" for layer in file["layers"]]
    assert [layer.backward for layer in model.network.layers] == directions
    for size in [(483, 323), (340, 304)]:
        picture = draw(model.network, training.run.shown, model.labels, Viewport(*size))
        assert (outside(picture), overlapping(picture)) == (set(), set())


@pytest.mark.parametrize(
    ("begin", "cause"),
    [
        (lambda: labelling(file_of("tagger", "rnn")), "an answer at every step"),
        (lambda: labelling(writer_file()), "writes, and does not label"),
        (lambda: begun(NAMES, network={"model": "lecture"}), "does not write"),
        (lambda: begun(NAMES, network={"model": writer_file()}), "writes by words, but"),
        (lambda: begun(NAMES, cell="feedforward"), "needs a recurrent cell"),
    ],
)
def test_a_network_for_another_task_is_refused(begin, cause):
    with pytest.raises(Refusal, match=cause):
        begin()


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("lecture-with-is", ["label", "lecture", None]),
        ("reviews-gru", ["label", "reviews", None]),
        ("topics", ["label", "three-classes", None]),
        (file_of("stack", "rnn", classes=1), ["label", "lecture", None]),
        (writer_file(), ["write", "phrases", "words"]),
        (writer_file() | {"tokeniser": "letters"}, ["write", "names", "letters"]),
    ],
)
def test_the_set_for_a_network_goes_by_what_it_is(client, model, expected):
    assert list(client.post("/api/train/suited", json={"model": model}).json.values()) == expected


def test_the_command_writes_and_marks_copies(tmp_path):
    file, out = tmp_path / "phrases.txt", tmp_path / "model.json"
    file.write_text("\n".join(PHRASES * 20), encoding="utf-16")
    arguments = ["train", str(file), "--out", str(out), "--write", "words"]
    output = CliRunner().invoke(main, arguments, catch_exceptions=False).output
    assert "food*" in output
    assert "counting word pairs" in output
    assert json.loads(out.read_bytes())["tokeniser"] == "words and punctuation"
    refused = CliRunner().invoke(main, [*arguments, "--sheet", "1"])
    assert "--sheet is for labelled tables" in refused.output

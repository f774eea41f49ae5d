"""What the simple RNN has, the LSTM and both forms of the GRU have too."""

import json
import math

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from tests.frames import NOTATIONS, VIEWPORTS, faults, frames, outside, overlapping, story_of
from tests.models import dense, gated, model
from tests.test_customise import ask, paste, redesign
from tests.test_explanations import explain
from webapp.cli import main
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled
from webapp.explain.recipe import Recipe
from webapp.explain.update import descend
from webapp.exports.code import WRITERS
from webapp.models.design import Design, build
from webapp.models.format import dump
from webapp.models.model import Lexicon
from webapp.panels import ledger
from webapp.training.in_process import Training
from webapp.training.survey import Choices

WORDS = ["the", "food", "good", "bad", "not"]
FORMS = {"gru": ("gru", 0), "gru-before": ("gru", 1), "lstm": ("lstm", 0)}
# Keras's count, then PyTorch's.
COUNTS = {"gru": ("94", "94"), "gru-before": ("85", "94"), "lstm": ("112", "124")}


@pytest.fixture(params=FORMS)
def form(request):
    return request.param


@pytest.fixture
def recipe(form):
    cell, variant = FORMS[form]
    built = build(Design(cell=cell, variant=variant, hidden=[(3, "tanh")]), Lexicon(WORDS, ["is"]))
    file = json.loads(msgspec.json.encode(dump(built)))
    return {"model": file, "sentence": "food is not good"}


def test_the_ledger_counts_as_keras_and_pytorch_do(form, recipe):
    counted = ledger.context(story_of(**recipe))
    assert (counted["total"], counted["torch"]) == COUNTS[form]
    assert bool(counted["difference"]) == (form != "gru")


@pytest.mark.parametrize("notation", NOTATIONS)
def test_every_beat_of_both_passes_fits(recipe, notation):
    shown = frames(VIEWPORTS[:2], backward=True, notation=notation, **recipe)
    assert not faults(shown, outside, overlapping)


def test_whatever_is_drawn_explains_itself(recipe):
    story = story_of(**recipe)
    beat = max(k for k, beat in enumerate(story.beats) if beat.step == 2)
    picture = frames(**recipe)[beat].picture
    addresses = {part.address for part in (*picture.dots, *picture.wires)} - {""}
    assert {"kept", "written"} < {address.split(".")[1] for address in addresses}
    for address in addresses:
        assert explain(story_of(**recipe), address, beat).selected == address


@pytest.mark.parametrize(
    ("name", "address", "words"),
    [
        ("lecture-lstm", "1.f.2.0.0", "Unit 1 of the forget gate f₂"),
        ("lecture-lstm", "1.c.2.0.1", "Unit 2 of the cell state c₂"),
        ("lecture-gru", "1.rm.2.0.0", "Unit 1 of what the reset gate lets through"),
        ("lecture-gru", "1.W_z.0.4.0", "from “not” to unit 1 in the update gate’s W"),
    ],
)
def test_a_picked_part_is_named_in_words(name, address, words):
    assert words in explain(story_of(model=name, sentence="not good"), address).caption


def test_an_edit_shuts_a_gate(form, recipe):
    """With nothing let into the state, only the output's bias is left."""
    shut = "1.b_i.0.0.0:-99 -99 -99" if form == "lstm" else "1.b_z.0.0.0:99 99 99"
    outputs = story_of(edits=[shut, "2.b.0.0.0:1"], **recipe).run.outputs
    assert outputs.item() == pytest.approx(1 / (1 + math.exp(-1)))


def test_an_update_steps_against_the_gradient(client, recipe):
    gradients = client.post("/api/trace", json=recipe | {"target": 0}).json["gradients"][0]
    step = descend(story_of(backward=True, target=[0], rate=0.1, **recipe))
    for key in "WUb":
        new, change = step.model.network.layers[0].arrays[key], -0.1 * np.array(gradients[key])
        assert np.abs(change).max() > 2e-4, "too small a step to tell from none"
        expected = np.array(recipe["model"]["layers"][0][key]) + change
        np.testing.assert_allclose(new, expected, atol=1e-4)


def test_the_lstm_tells_both_ways_back():
    """At zero weights every gate is ½ and ŷ − y = ½: c takes back ½ · V · o · f = ⅛."""
    file = model(gated("lstm"), dense(3, 1, "sigmoid", W=[[1], [0], [0]]), vocabulary=WORDS)
    shown = frames(model=file, sentence="not good", backward=True, target=[0])
    both = "size 0 goes round the loop to h, and 0.125 along the cell state"
    assert any(both in each.detail for each in shown)


def test_customise_builds_each_form_and_reads_it_back(client, form):
    cell, variant = FORMS[form]
    recipe = {"model": redesign(client, cell=cell, variant=variant)["model"], "sentence": "good"}
    assert str(client.post("/api/trace", json=recipe).json["parameters"]) == COUNTS[form][0]
    design = ask(client, "settings", recipe)["design"]
    assert (design["cell"], design["variant"]) == FORMS[form]


@pytest.mark.parametrize("key", "WUb")
def test_all_gates_are_pasted_at_once(client, recipe, key):
    old = np.array(recipe["model"]["layers"][0][key])
    new = np.arange(old.size).reshape(old.shape).tolist()
    change = paste(client, f"1.{key}.0.0.0", json.dumps(new), recipe)
    changed = recipe | {"edits": change["edits"], "model": change["model"] or recipe["model"]}
    assert ask(client, "save", changed)["layers"][0][key] == new


def test_the_first_state_has_a_line_for_h_and_one_for_c():
    file = model(gated("lstm"), vocabulary=WORDS)
    story = story_of(model=file, sentence="good", first_state="9 9 9\n2 0 -4")
    expected = [[math.tanh(c / 2) / 2 for c in (2, 0, -4)]]
    np.testing.assert_allclose(story.run.outputs, expected)


def test_the_numpy_program_prints_the_output(recipe, capsys):
    story = story_of(**recipe)
    exec(WRITERS["NumPy"](story.run), {})
    printed = json.loads(capsys.readouterr().out)
    np.testing.assert_allclose(printed, story.run.outputs, atol=1e-6)


def test_a_network_from_customise_learns_word_order(client, form, recipe):
    own = Choices(network=msgspec.convert(recipe, Recipe))
    training = Training(read_labelled(SETS["lecture"].path.read_bytes()).examples, own)
    list(training.pieces())
    file = json.loads(msgspec.json.encode(dump(training.model(""))))
    for sentence, label in (("good, not bad", "positive"), ("bad, not good", "negative")):
        reply = client.post("/api/trace", json={"model": file, "sentence": sentence}).json
        assert (reply["label"], str(reply["parameters"])) == (label, COUNTS[form][0])


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_the_commands_train_and_trace(cell, tmp_path):
    out, run = tmp_path / "model.json", CliRunner().invoke
    run(main, ["train", str(SETS["lecture"].path), "--out", str(out), "--cell", cell])
    assert json.loads(out.read_bytes())["layers"][0]["type"] == cell
    assert "negative" in run(main, ["trace", "the food is not good", "--model", str(out)]).output

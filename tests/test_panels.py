"""The “Look closer” panels and the exported code, without a browser."""

import json
import re
from html import unescape

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.models import COUNTER, dense, model, rnn
from tests.sample_runs import one_level_runs, shipped_runs
from webapp.explain.recipe import Recipe
from webapp.explain.stories import build_story
from webapp.exports.code import WRITERS
from webapp.models.catalogue import shipped
from webapp.panels import collapse, ledger, word_by_word, word_map
from webapp.runs.checked import run_model
from webapp.runs.predictions import outputs_so_far

RUNS = dict([*shipped_runs(), *one_level_runs()])
LAST_ACTIVATIONS = {
    "linear": lambda z: z,
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}


def panel(client, name, **recipe):
    reply = client.post(f"/api/panel/{name}", json={"sentence": "the food is good", **recipe})
    assert reply.status_code == 200, reply.json
    return reply.json["html"]


def text(client, name, **recipe):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", panel(client, name, **recipe))).split())


def story_of(run):
    recipe = Recipe(sentence=" ".join(token.word for token in run.tokens))
    if run.rows is not None:
        recipe.numbers = json.dumps(run.rows.tolist())
    if run.first_state:
        recipe.first_state = json.dumps([part.tolist() for part in run.first_state.values()])
    return build_story(recipe, run.model)


@pytest.mark.parametrize("name", RUNS)
def test_panels_fit_any_network(name):
    story = story_of(RUNS[name])
    sizes = [int(row["size"].replace(",", "")) for row in ledger.context(story)["rows"]]
    assert sum(sizes) == story.run.model.network.parameters
    assert len(word_by_word.context(story).get("rows", [])) == (len(story.words) or story.run.steps)
    assert ("map" in word_map.context(story)) == (story.layers[0].kind == "embedding")
    activations = [layer.activation for layer in story.layers if layer.kind == "dense"]
    collapses = set(activations[:-1]) == {"linear"}
    assert ("outputs" in collapse.context(story)) == collapses


def collapsed_outputs(client, **recipe):
    """Press “Switch hidden activations off”, and read the outputs of all layers and of one."""
    offer = BeautifulSoup(panel(client, "collapse", **recipe), "html.parser")
    edits = offer.button["data-edits"].split()
    table = BeautifulSoup(panel(client, "collapse", edits=edits, **recipe), "html.parser")
    return [[float(cell.text.replace("−", "-")) for cell in row("td")] for row in table.tfoot("tr")]


@pytest.mark.parametrize("last", LAST_ACTIVATIONS)
@pytest.mark.parametrize("depth", [2, 3, 7])
@pytest.mark.parametrize("recurrent", [False, True])
def test_without_hidden_activations_one_layer_gives_the_output(client, recurrent, depth, last):
    rng = np.random.default_rng(depth)
    x = np.array([0.5, -1, 2])
    recipe, layers = {"numbers": json.dumps(x.tolist())}, []
    if recurrent:
        layers.append(rnn(3, 3, W=np.eye(3).tolist()))
        x = np.tanh(x)
    for activation in ["tanh"] * (depth - 1) + [last]:
        W, b = rng.normal(0, 0.6, (3, 3)), rng.uniform(0, 1, 3)
        layers.append(dense(3, 3, activation, W=W.tolist(), b=b.tolist()))
        x = x @ W + b
    expected = LAST_ACTIVATIONS[last](x)
    assert np.abs(expected).max() > 0.1
    shown = collapsed_outputs(client, model=model(*layers), **recipe)
    assert shown == [pytest.approx(expected, abs=6e-4)] * 2


@pytest.mark.parametrize("name", ["lecture-feedforward", "reviews-feedforward", "xor"])
def test_the_shipped_feedforward_networks_collapse(client, name):
    several, one = collapsed_outputs(client, model=name)
    assert len(several) == 1
    assert several == one


def test_words_stay_text_in_code(client):
    words = ["good", "it's \"so\"\nprint('oops') # \\", "</pre><b>"]
    html = panel(client, "code", model=COUNTER | {"vocabulary": words}, sentence="good")
    programs = re.findall(r"<pre[^>]*>(.*?)</pre>", html, re.DOTALL)
    variables = {}
    exec(unescape(programs[0]), variables)
    assert (len(programs), variables["vocabulary"]) == (3, words)
    assert variables["y"].item() == pytest.approx(0.5)


def test_a_large_vocabulary_exports_only_the_rows_used():
    program = WRITERS["NumPy"](RUNS["reviews-rnn"])
    assert "Only the rows that this sentence uses" in program
    assert len(program.splitlines()) < 120


@pytest.mark.parametrize(("notation", "first"), [("rows", "5×3"), ("ng", "3×5")])
def test_ledger_of_the_lecture(client, notation, first):
    shown = text(client, "ledger", notation=notation)
    assert shown.startswith(f"{first} + 3×3 + {'1×3' if notation == 'ng' else '3×1'} weights")
    assert "and 3 + 1 biases = 31" in shown
    assert "In PyTorch 34" in shown


@pytest.mark.parametrize("name", ["lecture", "lecture-feedforward", "reviews-rnn"])
def test_output_so_far_is_that_of_the_shorter_sentence(name):
    words = ["food", "not", "bad", "zzyzx", "good"]
    whole = run_model(shipped(name), " ".join(words), None)
    parts = [run_model(shipped(name), " ".join(words[:end]), None).outputs for end in range(1, 6)]
    np.testing.assert_allclose(outputs_so_far(whole), np.concatenate(parts))


def test_verdicts_word_by_word(client):
    shown = text(client, "word_by_word", model=COUNTER, sentence="hmm good bad bad")
    assert "1 hmm 50% no verdict 2 good 88% positive 3 bad 50% unsure 4 bad 12% negative" in shown
    untrained = text(client, "word_by_word", model=COUNTER | {"untrained": True}, sentence="good")
    assert "88% untrained" in untrained


@pytest.mark.parametrize("notation", ["rows", "goodfellow", "ng"])
def test_linear_layers_collapse(client, notation):
    layers = dense(1, 2, W=[[1, 2]], b=[1, 0]), dense(2, 1, W=[[3], [4]], b=[5])
    shown = text(client, "collapse", model=model(*layers), numbers="2", notation=notation)
    assert "input 1 11 Bias b* 8 Output of 2 layers 30 Output of one layer 30" in shown


def test_word_map_names_neighbours_and_zero_vectors(client):
    table = {"type": "embedding", "W": [[0], [1], [2], [4], [9], [20]]}
    words = model(table, rnn(1, 1), vocabulary=["the", "a", "b", "c", "d", "e"])
    shown = text(client, "word_map", model=words, sentence="the a zzyzx")
    assert "Nearest a b, c, d" in shown
    assert "Not on the map: “the” and “zzyzx”" in shown

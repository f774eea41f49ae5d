"""An exercise pasted as its book prints it gives the book's numbers under the book's letters."""

import csv
import html
import io
import json
import re
from typing import NamedTuple

import msgspec
import numpy as np
import pytest

from tests.books import BOOKS, UNITS, Book
from tests.frames import NOTATIONS, frames, story_of
from tests.models import dense, model, rnn
from tests.test_customise import ask, paste
from tests.test_explanations import check_sum, explain
from webapp.drawing.typeset import plain
from webapp.explain.recipe import Viewport
from webapp.explain.update import update
from webapp.models.design import Design, build
from webapp.models.format import dump
from webapp.models.model import Lexicon

INPUTS = [[1, -0.5, 2], [0.5, 1, -1]]
FIRST = [[0.4, -0.3], [-0.6, 0.9]]
STEP = {"goodfellow": "⁽{}⁾", "ng": "⟨{}⟩", "d2l": "{}"}
GRADIENT = {"goodfellow": "∂L/∂", "ng": "d", "d2l": "∂L/∂"}
WIDE = Viewport(2400, 500)
FULL_SIZE = str.maketrans("₀₁₂⁰¹²⁽⁾", "012012()", "_^")


def key(symbol):
    """A symbol with its indices on the line, as the text of its MathML has them."""
    return html.unescape(re.sub(r"<[^>]+>", "", symbol)).translate(FULL_SIZE)


def amount(text):
    return float(text.replace("−", "-"))


def places(client, recipe):
    listed = ask(client, "settings", recipe)["matrices"]
    return {title.partition(" of layer")[0]: place for place, title in listed}


def blank(cell, variant=1, activation="tanh"):
    design = Design(source="numbers", width=3, cell=cell, variant=variant)
    design.hidden = [(UNITS, activation)]
    return json.loads(msgspec.json.encode(dump(build(design, Lexicon([])))))


class Exercise(NamedTuple):
    book: Book
    recipe: dict
    # By `key`: what the book gets, laid out as it prints it.
    signals: dict
    weights: dict
    gradients: dict


def halves(book, matrices):
    """The page shows Ng's one matrix for a gate as its two halves."""
    shown = {}
    for name, matrix in matrices.items():
        if matrix.shape[1] > 3:
            shown[name + book.state[0]], shown[name + "x"] = np.hsplit(matrix, [UNITS])
        else:
            shown[name] = matrix
    return {key(name): matrix for name, matrix in shown.items()}


@pytest.fixture(scope="module", params=BOOKS, ids=lambda book: f"{book.notation}-{book.cell}")
def exercise(request, client):
    book, rng = request.param, np.random.default_rng(4)
    weights = {name: rng.uniform(-1, 1, shape).round(1) for name, shape in book.shapes.items()}
    recipe = {
        "model": blank(book.cell, activation=book.activation),
        "notation": book.notation,
        "numbers": json.dumps(INPUTS),
        "first_state": json.dumps(FIRST[: len(book.state)]),
        "target": [1],
        "backward": True,
        "rate": 0.5,
    }
    offered = places(client, recipe)
    for name, matrix in weights.items():
        recipe["edits"] = paste(client, offered[name], str(matrix), recipe)["edits"]
    steps, output = book.run(weights, INPUTS, FIRST)
    signals = {
        key(name + STEP[book.notation].format(t)): value
        for t, named in enumerate(steps, 1)
        for name, value in named.items()
    }
    gradients = halves(book, book.gradients(weights, INPUTS, FIRST))
    return Exercise(book, recipe, signals | {"ŷ": output}, halves(book, weights), gradients)


def grids(working):
    """Each symbol of the working with the numbers under it, laid out as they are shown."""
    pattern = (
        r'class="symbol">(<math>.*?</math>)</span><div class="grid"[^>]*across:(\d+)(.*?)</div>'
    )
    for term in working.split('<div class="term'):
        if found := re.search(pattern, term):
            cells = re.findall(r"<button[^>]*>([^<]+)<", found[3])
            if cells:
                yield key(found[1]), np.reshape([*map(amount, cells)], (-1, int(found[2])))


def test_the_working_has_the_books_numbers_under_its_letters(exercise):
    d = GRADIENT[exercise.book.notation]
    expected = exercise.signals | exercise.weights
    expected |= {d + name: gradient for name, gradient in exercise.gradients.items()}
    expected |= {f"{name}⊤": matrix.T for name, matrix in expected.items()}
    seen = set()
    for frame in frames([WIDE], **exercise.recipe):
        for symbol, numbers in grids(frame.working):
            if symbol in expected:
                assert numbers.shape == expected[symbol].shape, symbol
                np.testing.assert_allclose(numbers, expected[symbol], atol=0.00501, err_msg=symbol)
                seen.add(symbol)
    assert seen >= {*exercise.signals, *exercise.weights}
    assert len([symbol for symbol in seen if symbol.startswith(d)]) >= 4


def test_an_update_is_shown_with_the_books_letters_and_signs(exercise):
    *_, last = frames([WIDE], **exercise.recipe)
    lines = re.findall(
        r'class="which">(<math>.*?</math>).*?cell paper"[^>]*>([^<]+).*?new">([^<]+)', last.working
    )
    known = [
        (key(symbol), amount(old), amount(new))
        for symbol, old, new in lines
        if key(symbol) in exercise.weights
    ]
    assert known
    for name, old, new in known:
        weights = exercise.weights[name]
        steps = np.stack([weights, weights - 0.5 * exercise.gradients[name]], axis=-1)
        assert np.isclose(steps, [old, new], atol=0.00501).all(axis=-1).any(), name


def test_every_weight_and_gradient_can_be_picked_under_the_books_letter(exercise):
    story, d = story_of(**exercise.recipe), GRADIENT[exercise.book.notation]
    weights = [weight for layer in story.run.weights for weight in layer.values()]
    assert {key(plain(story.notation.symbol(w))) for w in weights} == set(exercise.weights)
    for weight in weights:
        name, row = key(plain(story.notation.symbol(weight))), len(weight.data) - 1
        cell = (row, 0) if exercise.book.notation == "d2l" else (0, row)
        picked = explain(story, f"{weight.layer}.{weight.name}.0.{row}.0")
        assert picked.weight == exercise.weights[name][cell]
        assert f" {name} is" in key(picked.caption)
        gradient = explain(story, f"{weight.layer}.d{weight.name}.0.{row}.0")
        assert f"{d}{name} is" in key(gradient.caption)
        assert check_sum(gradient.working) == pytest.approx(
            exercise.gradients[name][cell], abs=6e-4
        )


def test_the_stage_draws_the_books_numbers_and_letters(exercise):
    story, drawn, texts = story_of(**exercise.recipe), set(), set()
    for frame in frames([WIDE], **exercise.recipe):
        texts |= {key(text.markup) for text in frame.picture.texts}
        for dot in (dot for dot in frame.picture.dots if dot.address):
            layer, name, step, _, unit = dot.address.split(".")
            value = story.get(int(layer), name, int(step))
            if (symbol := key(plain(story.notation.symbol(value)))) in exercise.signals:
                expected = exercise.signals[symbol].flat[int(unit)]
                assert value.data[0, int(unit)] == pytest.approx(expected)
                drawn.add(symbol)
    assert drawn >= {symbol for symbol in exercise.signals if not symbol.startswith("a(")}
    if exercise.book.cell != "rnn":
        gates = {re.sub(r"\W?\d\W?", "", symbol) for symbol in drawn} - set(exercise.book.state)
        assert gates <= texts


def test_the_csv_file_has_the_books_numbers(client, exercise):
    text = client.post("/api/export/csv", json=exercise.recipe).json["text"]
    found = {}
    for row in csv.DictReader(io.StringIO(text)):
        found.setdefault(key(row["symbol"]), []).append(float(row["value"]))
    for symbol, expected in exercise.signals.items():
        np.testing.assert_allclose(found[symbol], expected.ravel(), err_msg=symbol)


def test_the_panels_have_the_books_letters_and_shapes(client, exercise):
    def panel(name):
        return client.post(f"/api/panel/{name}", json=exercise.recipe).json["html"]

    tables = {}
    for table in panel("weights").split('<div class="weights">')[1:]:
        rows = [re.findall(r'class="cell[^>]*>([^<]+)<', row) for row in table.split("<tr>")[1:]]
        tables[key(re.search("<math>.*?</math>", table)[0])] = [[*map(amount, r)] for r in rows]
    assert tables == {name: matrix.tolist() for name, matrix in exercise.weights.items()}
    ledger = re.findall(r'(<math>.*?</math>).*?"figure">([^<]+)<', panel("ledger"), re.DOTALL)
    assert len(ledger) == len(exercise.weights)
    for symbol, shape in ledger:
        matrix = exercise.weights[key(symbol)]
        assert shape in (str(matrix.size), "{}×{}".format(*matrix.shape))


def test_an_update_is_stored_the_same_in_every_notation(exercise):
    mine, stored = (
        update(story_of(**exercise.recipe | {"notation": name})).edits[-1]
        for name in (exercise.book.notation, "rows")
    )
    numbers = [[*map(float, re.findall(r"[:; ]([^ ;|]+)", edit))] for edit in (mine, stored)]
    assert len(numbers[0]) == sum(matrix.size for matrix in exercise.weights.values())
    np.testing.assert_allclose(*numbers, atol=1e-9)


@pytest.mark.parametrize("name", ["lecture", "lecture-gru", "lecture-lstm", "lecture-feedforward"])
def test_a_notation_changes_no_beat_no_output_and_no_program(client, name):
    recipe = {"model": name, "sentence": "not good", "backward": True, "edits": ["1.W.0.2.0:0.7"]}
    told = []
    for notation in NOTATIONS:
        story = story_of(notation=notation, **recipe)
        page = client.post("/api/panel/code", json=recipe | {"notation": notation}).json["html"]
        beats = [(beat.phase.name, beat.layer, beat.step) for beat in story.beats]
        told.append((beats, story.run.outputs.round(12).item(), page[page.index("<pre") :]))
    assert all(other == told[0] for other in told[1:])


def test_only_ngs_update_gate_is_shown_against_its_stored_sign():
    recipe = {"model": "lecture-gru", "sentence": "good", "edits": ["1.U.0.0.0:0.7 0 0 0.7"]}
    shown = {
        (notation, name): (picked.weight, picked.negated)
        for notation in NOTATIONS
        for name in ("U_z", "U_r")
        for picked in [explain(story_of(notation=notation, **recipe), f"1.{name}.0.0.0")]
    }
    assert shown.pop(("ng", "U_z")) == (-0.7, True)
    assert set(shown.values()) == {(0.7, False)}


def test_ngs_gates_pasted_together_have_his_sign(client):
    recipe = {"model": blank("gru"), "numbers": "", "notation": "ng"}
    change = paste(client, places(client, recipe)["Biases (Γ_u, Γ_r, c̃)"], "1 0 3 4 5 6", recipe)
    assert change["edits"] == ["1.b.0.0.0:-1 0 3 4 5 6"]


@pytest.mark.parametrize(
    ("notation", "books_own"),
    [
        ("goodfellow", {"U", "W", "b", "b^u", "b^r"}),
        ("ng", {"W_c", "W_cc", "b_c", "b_u", "b_r", "c̃⟨1⟩"}),
        ("d2l", {"W_hh", "b_h", "b_z", "b_r", "H̃₁"}),
    ],
)
def test_a_gru_that_resets_after_does_not_pass_for_the_books(client, notation, books_own):
    def symbols(recipe):
        story = story_of(**recipe)
        shown = {plain(story.notation.symbol(value)) for value in story.run.values.values()}
        return shown | set(places(client, recipe))

    after, before = (
        {"model": blank("gru", k), "numbers": "", "notation": notation} for k in (0, 1)
    )
    assert books_own <= symbols(before)
    assert not books_own & symbols(after)
    assert "choose “reset before”" in client.post("/api/panel/weights", json=after).json["html"]
    assert any("resets after the product" in frame.working for frame in frames(**after))


@pytest.mark.parametrize(
    ("notation", "form"), [("rows", 0), ("goodfellow", 1), ("ng", 1), ("d2l", 1)]
)
def test_a_new_gru_starts_in_the_notations_form(client, notation, form):
    recipe = {"model": "lecture", "sentence": "good", "notation": notation}
    assert ask(client, "settings", recipe)["variants"] == {"gru": form}
    assert ask(client, "settings", recipe | {"model": "lecture-gru"})["variants"] == {}


@pytest.mark.parametrize(
    ("name", "notation", "phrases"),
    [
        ("lecture", "goodfellow", ["“good” flows through U.", "The one W gets a share"]),
        ("lecture-lstm", "goodfellow", ["the cell state s is still empty", "the cell state s."]),
        ("lecture-lstm", "ng", ["the hidden state a.", "The update gate lets some in"]),
        ("lecture-lstm", "d2l", ["the cell state C is still empty", "The gradient from H joins"]),
        ("lecture-gru", "goodfellow", ["u keeps the old state", "× (1 − u) ×"]),
        ("lecture-gru", "ng", ["Γ_u lets the candidate in", "(candidate − old state)", "× Γ_u ×"]),
    ],
)
def test_captions_use_the_books_letters(name, notation, phrases):
    shown = frames(model=name, sentence="not good", notation=notation, backward=True)
    captions = " ".join(f"{frame.caption} {frame.detail}" for frame in shown)
    assert [phrase for phrase in phrases if phrase not in captions] == []


def test_the_share_of_the_old_state_is_told_alike_in_every_notation():
    told = [
        [frame.detail for frame in shown if "old and the rest new" in frame.detail]
        for notation in NOTATIONS
        for shown in [frames(model="lecture-gru", sentence="not good", notation=notation)]
    ]
    assert told[0]
    assert all(other == told[0] for other in told)


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
def test_no_two_values_share_a_symbol(cell, notation):
    design = Design(cell=cell, encoding="embedding", hidden=[(2, "tanh"), (2, "relu"), (2, "relu")])
    file = json.loads(msgspec.json.encode(dump(build(design, Lexicon(["a", "b"])))))
    story = story_of(model=file, sentence="a b", notation=notation)
    symbols = [story.notation.symbol(value) for value in story.run.values.values()]
    assert len(set(symbols)) == len(symbols) > 30


def test_an_exercise_in_goodfellows_letters_comes_out_as_by_hand(client):
    """h⁽¹⁾ = U·(1, 0) = (1, 3); h⁽²⁾ = W·(1, 3) + U·(0, 1) = (5, 4); o = V·(5, 4) + 1 = −2."""
    file = model(rnn(2, 2, "linear"), dense(2, 1))
    recipe = {"model": file, "numbers": "1 0; 0 1", "notation": "goodfellow"}
    for name, text in {"U": "1 2; 3 4", "W": "0 1; 0 0", "V": "1 -2", "c": "1"}.items():
        recipe["edits"] = paste(client, places(client, recipe)[name], text, recipe)["edits"]
    assert story_of(**recipe).run.outputs.item() == -2

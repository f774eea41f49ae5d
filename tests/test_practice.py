"""Practice questions against plain arithmetic, their marking, and the worksheet."""

import json
import math
import re
import zlib
from base64 import urlsafe_b64decode
from hashlib import sha256
from urllib.parse import parse_qsl

import pytest
from bs4 import BeautifulSoup

from webapp.explain.chances import chances
from webapp.practice.sets import question, questions

SEEDS = range(25)
MANY_SEEDS = range(100)
FUNCTIONS = {
    "relu": lambda z: max(z, 0),
    "tanh": math.tanh,
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
}


def linked(asked):
    """The state in “Show me”, with its model unpacked."""
    state = dict(parse_qsl(asked.scene.link.partition("#")[2]))
    packed = state["model"].removeprefix("link:")
    return state | {"model": json.loads(zlib.decompress(urlsafe_b64decode(packed + "==")))}


def times(row, matrix):
    return [
        sum(x * w for x, w in zip(row, column, strict=True)) for column in zip(*matrix, strict=True)
    ]


def floats(text):
    return [float(n) for n in text.split()]


def sizes(asked):
    return [int(n) for n in re.findall(r"\b\d\b", asked.text.partition("$")[0])]


def printed(asked):
    """The numbers of each matrix that the question shows."""
    grids = BeautifulSoup(asked.given, "html.parser").select(".grid")
    return [[float(c.text.replace("−", "-")) for c in grid.select(".cell")] for grid in grids]


def assert_named(asked, answers):
    """Each answer, to two decimals, gets the feedback that has its phrase."""
    assert len(answers) == 1 + len(asked.mistakes)
    for phrase, answer in answers.items():
        assert phrase in mark(asked, *(round(n, 2) for n in answer)).feedback


def mark(asked, *answer):
    return asked.mark([str(n) for n in answer])


def check(client, number, typed, seed=1):
    return client.post(
        "/api/practice/check", json={"seed": seed, "question": number, "typed": typed}
    )


@pytest.mark.parametrize("number", [1, 6])
def test_dense_layers(number):
    for asked in (question(seed, number) for seed in SEEDS):
        state = linked(asked)
        (layer,) = state["model"]["layers"]
        f, xW = FUNCTIONS[layer["activation"]], times(floats(state["numbers"]), layer["W"])
        z = [a + b for a, b in zip(xW, layer["b"], strict=True)]
        assert asked.answer == pytest.approx([f(n) for n in z])
        assert "forgot the bias" in mark(asked, *map(f, xW)).feedback
        assert "forgot the activation" in mark(asked, *z).feedback


@pytest.mark.parametrize("digits", [1, 2])
@pytest.mark.parametrize("number", [9, 10])
def test_next_state_and_its_mistakes(number, digits):
    for asked in (question(seed, number) for seed in SEEDS):
        state = linked(asked)
        layer, before = state["model"]["layers"][0], floats(state["first"])
        word = layer["W"][state["model"]["vocabulary"].index(state["sentence"])]
        f, U, b = FUNCTIONS[layer["activation"]], layer["U"], layer["b"]
        memory = times(before, U)
        for phrase, g, parts in [
            ("That’s it", f, [word, memory, b]),
            ("forgot the bias", f, [word, memory]),
            ("forgot the memory", f, [word, b]),
            ("transposed", f, [word, times(before, list(zip(*U, strict=True))), b]),
            ("forgot the activation", float, [word, memory, b]),
        ]:
            answer = [round(g(sum(unit)), digits) for unit in zip(*parts, strict=True)]
            assert phrase in mark(asked, *answer).feedback


@pytest.mark.parametrize("seed", SEEDS)
def test_shapes_and_counts_follow_from_the_wording(seed):
    _, first, second = sizes(question(seed, 2))
    assert mark(question(seed, 2), f"{first}x{second}").right
    assert "transposed" in mark(question(seed, 2), f"{second}x{first}").feedback
    d, first, second = sizes(question(seed, 3))
    assert question(seed, 3).answer == [(d + 1) * first + (first + 1) * second + second + 1]
    units, known, _ = sizes(loop := question(seed, 8))
    assert loop.answer == [units if loop.text.endswith("$W′$?") else known, units]
    known, units, steps = sizes(asked := question(seed, 11))
    cell, output = (known + units + 1) * units, units + 1
    assert len(linked(asked)["sentence"].split()) == steps
    assert mark(asked, cell + output).right
    assert "PyTorch" in mark(asked, cell + output + units).feedback
    assert "per time step" in mark(asked, cell * steps + output).feedback


@pytest.mark.parametrize("seed", SEEDS)
def test_the_one_right_choice(seed):
    def right(number):
        asked = question(seed, number)
        (choice,) = [c for k, c in enumerate(asked.choices) if mark(asked, k).right]
        return re.sub(r"[${}^\[\]_ ]", "", choice)

    assert right(4) in {"Z2=W2A1+b2", "Z3=W3A2+b3"}
    assert ("sigmoid" in right(5)) == bool(re.search("spam|positive or", question(seed, 5).text))
    assert right(7) in {f"o{t}=f(x{t}W+o{t - 1}W′+b)" for t in range(2, 6)}
    wanted = re.search(r"want \$d(\w)", question(seed, 12).text)[1]
    assert right(12) == {"W": "A1", "A": "W2", "Z": "Z2"}[wanted]


def test_a_gate_and_what_it_keeps():
    sigmoid = FUNCTIONS["sigmoid"]
    for asked in (question(seed, 13) for seed in MANY_SEEDS):
        x, W, (h,), (U,), (b,), (c,) = printed(asked)
        z = W[x.index(1)] + h * U + b
        f = sigmoid(z)
        gates = {
            "That’s it": f,
            "forgot the bias": sigmoid(z - b),
            "forgot the memory": sigmoid(z - h * U),
            "forgot the sigmoid": z,
            "applied tanh": math.tanh(z),
        }
        kept = {"share that is kept": [f, (1 - f) * c], "it filters": [f, f * h]}
        assert asked.answer == pytest.approx([f, f * c])
        assert_named(asked, {phrase: [g, g * c] for phrase, g in gates.items()} | kept)
        assert mark(asked, round(f, 2), round(f, 2) * c).right
        assert "Gate is right" in mark(asked, f, 9).feedback


def test_a_step_of_the_cell_state():
    rules = {
        "That’s it": lambda c, f, i, g: f * c + i * g,
        "swapped": lambda c, f, i, g: i * c + f * g,
        "share that is kept": lambda c, f, i, g: (1 - f) * c + i * g,
        "only what is written": lambda _c, _f, i, g: i * g,
        "only what is kept": lambda c, f, _i, _g: f * c,
        "forgot the input gate": lambda c, f, _i, g: f * c + g,
        "applied tanh": lambda c, f, i, g: math.tanh(f * c + i * g),
    }
    for asked in (question(seed, 14) for seed in MANY_SEEDS):
        answers = {
            phrase: list(map(rule, *printed(asked), strict=False)) for phrase, rule in rules.items()
        }
        assert asked.answer == pytest.approx(answers["That’s it"])
        assert asked.scene.row(1, "c", 1) == pytest.approx(asked.answer)
        assert_named(asked, answers)


def loss_from(first_state, state):
    """The loss of a link's one-unit RNN for class 0, from its state after the first word."""
    (loop, output), words = state["model"]["layers"], state["model"]["vocabulary"]
    o = first_state
    for word in state["sentence"].split()[1:]:
        o = math.tanh(loop["W"][words.index(word)][0] + o * loop["U"][0][0] + loop["b"][0])
    return -math.log(1 - FUNCTIONS["sigmoid"](o * output["W"][0][0] + output["b"][0]))


def test_what_is_left_of_a_gradient():
    for asked in (question(seed, 15) for seed in MANY_SEEDS):
        words, U, slope, _, last, _ = map(float, re.findall(r"\d+(?:\.\d+)?", asked.text))
        steps, factor = words - 1, U * slope
        shares = {
            "That’s it": factor**steps,
            "forgot tanh": U**steps,
            "through the loop as well": slope**steps,
            "after one step": factor,
            "one step too many": factor**words,
            "that power": factor * steps,
        }
        assert_named(asked, {phrase: [last * share] for phrase, share in shares.items()})
        assert asked.answer[0] < last / 2
        state = linked(asked)
        first = math.tanh(state["model"]["layers"][0]["W"][0][0])
        rise = loss_from(first + 1e-6, state) - loss_from(first - 1e-6, state)
        assert asked.answer == pytest.approx([rise / 2e-6], rel=1e-5)


def test_the_parameters_of_an_lstm():
    for asked in (question(seed, 16) for seed in MANY_SEEDS):
        known, units = sizes(asked)
        weights, output = known * units + units * units, units + 1
        counts = {
            "That’s it": 4 * (weights + units) + output,
            "one block": weights + units + output,
            "three blocks": 3 * (weights + units) + output,
            "LSTM’s biases": 4 * weights + output,
            "forgot the biases": 4 * weights + units,
            "PyTorch": 4 * (weights + 2 * units) + output,
            "LSTM alone": 4 * (weights + units),
            "memory’s weights": 4 * (known * units + units) + output,
        }
        assert_named(asked, {phrase: [count] for phrase, count in counts.items()})


def softmax(scores):
    return [math.exp(z) / sum(map(math.exp, scores)) for z in scores]


def test_probabilities_at_a_temperature():
    for asked in (question(seed, 17) for seed in MANY_SEEDS):
        *scores, T = map(float, re.findall(r"-?\d+(?:\.\d+)?", asked.text.replace("−", "-")))
        answers = {
            "That’s it": softmax([z / T for z in scores]),
            "at temperature 1": softmax(scores),
            "multiplied": softmax([z * T for z in scores]),
            "after the softmax": [p / T for p in softmax(scores)],
            "by their sum, so": [math.exp(z / T) for z in scores],
            "Now apply": [z / T for z in scores],
        }
        assert_named(asked, answers)
        assert chances(asked.scene.story, 2) == pytest.approx(answers["That’s it"])
        assert float(linked(asked)["temperature"]) == T


def test_mean_loss_and_perplexity():
    for asked in (question(seed, 18) for seed in MANY_SEEDS):
        a, b, c = map(float, re.findall(r"\d\.\d+", asked.text))
        perplexity = (a * b * c) ** (-1 / 3)
        losses = {
            "That’s it": math.log(perplexity),
            "sum of the surprises": -math.log(a * b * c),
            "averaged": -math.log((a + b + c) / 3),
            "left out the end mark": -math.log(a * b) / 2,
            "the minus": -math.log(perplexity),
            "base 10": math.log10(perplexity),
        }
        answers = {phrase: [loss, math.exp(loss)] for phrase, loss in losses.items()}
        assert_named(asked, answers | {"in bits": [math.log2(perplexity), perplexity]})
        assert asked.scene.story.loss.data.item() == pytest.approx(losses["That’s it"])
        rounded = round(losses["That’s it"], 2)
        assert mark(asked, rounded, round(math.exp(rounded), 1)).right


def rnn_size(inputs, units, *, biases=1):
    return inputs * units + units * units + biases * units


def test_the_parameters_of_a_stack():
    for asked in (question(seed, 19) for seed in MANY_SEEDS):
        d, m, n = sizes(asked)
        counts = {
            "That’s it": rnn_size(d, m) + rnn_size(m, n) + n + 1,
            "does not read the word": rnn_size(d, m) + rnn_size(d, n) + n + 1,
            "layer 2’s loop": rnn_size(d, m) + (m + 1) * n + n + 1,
            "both loops": (d + 1) * m + (m + 1) * n + n + 1,
            "two layers alone": rnn_size(d, m) + rnn_size(m, n),
            "forgot the biases": rnn_size(d, m, biases=0) + rnn_size(m, n, biases=0) + n,
            "PyTorch": rnn_size(d, m, biases=2) + rnn_size(m, n, biases=2) + n + 1,
        }
        assert_named(asked, {phrase: [count] for phrase, count in counts.items()})


def test_the_parameters_of_both_directions():
    for asked in (question(seed, 20) for seed in MANY_SEEDS):
        d, n = sizes(asked)
        counts = {
            "That’s it": 2 * rnn_size(d, n) + 2 * n + 1,
            "one direction": rnn_size(d, n) + n + 1,
            "share no weights": rnn_size(d, n) + 2 * n + 1,
            "two states joined": 2 * rnn_size(d, n) + n + 1,
            "doubled": 2 * (rnn_size(d, n) + n + 1),
            "one layer of": rnn_size(d, 2 * n) + 2 * n + 1,
            "either the biases": 2 * rnn_size(d, n, biases=0) + 2 * n,
            "PyTorch": 2 * rnn_size(d, n, biases=2) + 2 * n + 1,
        }
        assert_named(asked, {phrase: [count] for phrase, count in counts.items()})


def test_the_worksheet_and_its_key_have_every_question_once(client):
    numbers = re.findall(r"<h3>(\d+)\.", client.get("/worksheet").text)
    assert numbers == [str(number) for number in range(1, 21)] * 2


def test_sets_never_change():
    assert [question(1, number).answer for number in (1, 2, 3, 4, 9, 11)] == [
        [1, 0],
        [3, 4],
        [43],
        [2],
        [0, 1],
        [21],
    ]
    drawn = [
        [linked(q)["model"]["layers"], q.scene.numbers, q.scene.first, q.scene.sentence, q.choices]
        for seed in (0, 1, 2, 999_999)
        for q in questions(seed)[:12]
    ]
    assert sha256(json.dumps(drawn).encode()).hexdigest()[:16] == "1bbe43819de35db2"
    later = [q.answer for seed in (0, 1, 2, 999_999) for q in questions(seed)[12:16]]
    written = " ".join(f"{n:.3f}" for answer in later for n in answer)
    assert sha256(written.encode()).hexdigest()[:16] == "dde76c83fbb19171"
    last = [q.answer for seed in (0, 1, 2, 999_999) for q in questions(seed)[16:20]]
    written = " ".join(f"{n:.3f}" for answer in last for n in answer)
    assert sha256(written.encode()).hexdigest()[:16] == "200fad84752ff3ca"


@pytest.mark.parametrize(
    ("number", "typed", "right"),
    [
        *((2, [shape], True) for shape in ("3x4", "3×4", "(3, 4)", " 3 X 4 ", "3 by 4", "[3,4]")),
        (10, ["0,96", "−0,76"], True),
        (10, [".964", "-0.8"], True),
        (10, ["0.9", "-0.76"], False),
        (10, ["1", "-1"], False),
        (3, ["43.01"], False),
    ],
)
def test_ways_of_writing_an_answer(client, number, typed, right):
    assert check(client, number, typed).json["right"] is right


@pytest.mark.parametrize(
    ("number", "typed", "cause"),
    [
        (1, ["1", ""], "each box"),
        (1, ["1", "nan"], "Unit 2"),
        (2, ["34"], "not a shape"),
        (4, [], "Pick an answer"),
        (13, ["1", "x"], "Kept"),
        (21, ["1"], "at most 20"),
    ],
)
def test_unreadable_answers_are_refused(client, number, typed, cause):
    response = check(client, number, typed)
    assert 400 <= response.status_code < 500
    assert cause in response.json["error"]


def test_the_keys_follow_all_the_variants(client):
    html = client.get("/worksheet?seed=999999&variants=2").text
    headings = re.findall(r"<h2>(\w+).*?Variant (\d) <small>set (\d+)", html)
    assert headings == [
        (kind, *variant)
        for kind, sides in (("Neural", 6), ("Answer", 2))
        for variant in (("1", "999999"), ("2", "0"))
        for _ in range(sides)
    ]


@pytest.mark.parametrize("query", ["variants=11", "variants=0", "seed=-1", "seed=²", "seed=<b>"])
def test_the_worksheet_states_its_limits(client, query):
    response = client.get(f"/worksheet?{query}")
    assert response.status_code == 400
    assert "must be a whole number from" in response.text
    assert "<b>" not in response.text

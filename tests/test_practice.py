"""Practice questions against plain arithmetic, their marking, and the worksheet."""

import json
import math
import re
import zlib
from base64 import urlsafe_b64decode
from hashlib import sha256
from urllib.parse import parse_qsl

import pytest

from webapp.practice.sets import question, questions

SEEDS = range(25)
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
        for q in questions(seed)
    ]
    assert sha256(json.dumps(drawn).encode()).hexdigest()[:16] == "1bbe43819de35db2"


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
        (13, ["1"], "at most 12"),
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
        for kind in ("Neural", "Answer")
        for variant in (("1", "999999"), ("2", "0"))
    ]


@pytest.mark.parametrize("query", ["variants=11", "variants=0", "seed=-1", "seed=²", "seed=<b>"])
def test_the_worksheet_states_its_limits(client, query):
    response = client.get(f"/worksheet?{query}")
    assert response.status_code == 400
    assert "must be a whole number from" in response.text
    assert "<b>" not in response.text

"""Each shape's values and gradients from /api/trace, against PyTorch's own modules and autograd."""

from importlib import import_module
from itertools import product

import msgspec
import pytest

from tests.frameworks import need
from tests.sample_runs import MIXED, NUMBERS, network_from
from tests.shapes import PADDED, SHAPES, WORDS, file_of, padded_file, writer_file
from tests.test_engine import assert_close, in_full
from webapp.models.format import dump
from webapp.models.model import Model

pytestmark = pytest.mark.slow

KINDS = ["rnn", "gru", "lstm"]
TEXT = ["good", "food", "soup", "the", "good", "bad"]
TAGS = [2, 0, 1, -1, 1, 0]
LEFT_OUT = -1


class Reference:
    """A model file in PyTorch. It uses nothing of the engine."""

    def __init__(self, torch, file):
        self.torch, self.file = torch, file
        self.weights = [
            {key: self.tensor(layer[key]).requires_grad_() for key in "WUb" if key in layer}
            for layer in file["layers"]
        ]

    def tensor(self, numbers):
        return self.torch.tensor(numbers, dtype=self.torch.float64)

    def one_hot(self, words):
        return self.tensor([[word == known for known in WORDS] for word in words])

    def levels(self):
        levels = []
        for layer, weights in zip(self.file["layers"], self.weights, strict=True):
            if layer.get("direction") != "backward":
                levels.append([])
            levels[-1].append(layer | weights)
        return levels

    def reply(self, x, targets, first=None):
        torch, levels = self.torch, self.levels()
        top = [sides for sides in levels if "U" in sides[0]][-1]
        for sides in levels:
            if "U" not in (layer := sides[0]):
                scores = torch.nn.functional.linear(x, layer["W"].T, layer.get("b"))
                x = self.activated(layer.get("activation"), scores)
                continue
            states, last = self.recurrent(sides, x, first if sides is top else None)
            read = {
                "last step": last,
                "last position": states[-1:],
                "mean of steps": states.mean(dim=0, keepdim=True),
                "every step": states,
            }
            x = read[self.file.get("output", "last step")] if sides is top else states
        loss = self.loss(scores, torch.tensor(targets))
        loss.backward()
        return {"states": states.tolist(), "outputs": x.tolist(), "loss": loss.item()}

    def activated(self, name, scores):
        if name == "softmax":
            return scores.softmax(dim=-1)
        return getattr(self.torch, name)(scores) if name else scores

    def loss(self, scores, targets):
        functional = self.torch.nn.functional
        if scores.shape[1] > 1:
            return functional.cross_entropy(scores, targets, ignore_index=LEFT_OUT)
        kept = targets != LEFT_OUT
        return functional.binary_cross_entropy_with_logits(scores[kept, 0], targets[kept].double())

    def recurrent(self, sides, x, first):
        """Every step's state, and the states that the directions end with."""
        forms = {(side["activation"], side["b"].ndim) for side in sides}
        if len(forms) > 1 or (sides[0]["type"], sides[0]["b"].ndim) == ("gru", 1):
            return self.one_by_one(sides, x)
        kind, units = sides[0]["type"], len(sides[0]["U"])
        options = {"nonlinearity": sides[0]["activation"]} if kind == "rnn" else {}
        module = getattr(self.torch.nn, kind.upper())(
            x.shape[1], units, bidirectional=len(sides) == 2, dtype=x.dtype, **options
        )
        parameters = {}
        for side, suffix in zip(sides, ["l0", "l0_reverse"], strict=False):
            parameters |= {f"{key}_{suffix}": part for key, part in self.laid_out(side).items()}
        start = None
        if first:
            h, c = (self.tensor([first.get(name, [0] * units)]) for name in "hc")
            start = (h, c) if kind == "lstm" else h
        states, last = self.torch.func.functional_call(module, parameters, (x, start), strict=True)
        return states, (last[0] if kind == "lstm" else last).reshape(1, -1)

    def laid_out(self, layer):
        W, U, b = (layer[key] for key in "WUb")
        if layer["type"] == "gru":
            blocks = (array.chunk(3, dim=-1) for array in (W, U, b))
            W, U, b = (self.torch.cat([r, z, n], dim=-1) for z, r, n in blocks)
        first, second = b if b.ndim == 2 else (b, self.torch.zeros_like(b))
        return {"weight_ih": W.T, "weight_hh": U.T, "bias_ih": first, "bias_hh": second}

    def one_by_one(self, sides, x):
        """For levels that no one module computes."""
        each = [self.alone(sides[0], x)]
        last = [each[0][-1:]]
        if len(sides) == 2:
            each.append(self.alone(sides[1], x.flip(0)).flip(0))
            last.append(each[1][:1])
        return self.torch.hstack(each), self.torch.hstack(last)

    def alone(self, layer, x):
        if (layer["type"], layer["b"].ndim) != ("gru", 1):
            return self.recurrent([layer], x, None)[0]
        # PyTorch has no GRU that resets before the product.
        (W_z, W_r, W_n), (U_z, U_r, U_n), (b_z, b_r, b_n) = (layer[k].chunk(3, -1) for k in "WUb")
        h, states = self.tensor([0] * len(U_z)), []
        for row in x:
            z, r = (row @ W_z + h @ U_z + b_z).sigmoid(), (row @ W_r + h @ U_r + b_r).sigmoid()
            h = z * h + (1 - z) * (row @ W_n + (r * h) @ U_n + b_n).tanh()
            states.append(h)
        return self.torch.stack(states)


@pytest.fixture(scope="module")
def torch():
    need("torch")
    module = import_module("torch")
    module.set_num_threads(1)
    return module


@pytest.fixture
def compare(client, torch):
    """Check a request against PyTorch on the same input, or on `read` where that differs."""

    def check(request, targets, read=None):
        reference = Reference(torch, request["model"])
        words = read or request.get("words")
        x = reference.one_hot(words) if words else reference.tensor(request["inputs"])
        expected = reference.reply(x, targets, request.get("initial_state"))
        reply = client.post("/api/trace", json=request | {"target": targets}).json
        for key, numbers in expected.items():
            assert_close(reply[key], numbers)
        for ours, theirs in zip(reply["gradients"], reference.weights, strict=True):
            assert ours.keys() == theirs.keys()
            for key, weight in theirs.items():
                assert weight.grad.abs().max() > 1e-7
                assert_close(in_full(ours[key], weight.shape), weight.grad.tolist())
        return expected

    return check


@pytest.mark.parametrize(("shape", "kind"), list(product(SHAPES, KINDS)))
@pytest.mark.parametrize(("classes", "embedding"), [(3, 2), (1, 0)])
def test_each_shape_and_cell(compare, shape, kind, classes, embedding):
    file = file_of(shape, kind, classes=classes, embedding=embedding) | {"format": 2}
    targets = [min(tag, max(classes - 1, 1)) for tag in TAGS] if SHAPES[shape][1] else [1]
    compare({"model": file, "words": TEXT}, targets)


@pytest.mark.parametrize(("name", "every_step"), list(product(MIXED, [False, True])))
def test_mixed_cells_on_numbers(compare, name, every_step):
    network = network_from(2, *MIXED[name], every_step=every_step)
    file = msgspec.to_builtins(dump(Model(network))) | {"format": 2}
    compare({"model": file, "inputs": NUMBERS}, [1, 0, 1] if every_step else [1])


@pytest.mark.parametrize(("shape", "kind"), list(product(["stack", "stacked tagger"], KINDS)))
def test_a_first_state_goes_to_the_top_layer(compare, shape, kind):
    first = {"h": [0.5, -1, 0.25]} | ({"c": [1, 2, -1]} if kind == "lstm" else {})
    request = {"model": file_of(shape, kind), "words": TEXT, "initial_state": first}
    compare(request, TAGS if SHAPES[shape][1] else [2])


@pytest.mark.parametrize(("shape", "kind"), list(product(["tagger", "stacked tagger"], KINDS)))
def test_a_writers_loss_is_that_of_the_next_tokens(client, compare, shape, kind):
    request = {"model": writer_file(shape, kind), "words": TEXT}
    following = [WORDS.index(word) if word in WORDS else LEFT_OUT for word in [*TEXT, "[end]"]]
    expected = compare(request, following, read=["[end]", *TEXT])
    assert_close(client.post("/api/trace", json=request).json["loss"], expected["loss"])


@pytest.mark.parametrize(("case", "kind"), list(product(PADDED, KINDS)), ids=str)
def test_padding_is_read_and_learned_from_like_any_word(client, torch, case, kind):
    file, (_, side, output) = padded_file(*case, kind), case
    before, after = (3 * (side == each) for each in ("before", "after"))
    fed = ["[end]"] * before + ["bad" if word == "soup" else word for word in TEXT]
    targets, own = [1], slice(before, before + len(TEXT))
    reference = Reference(torch, file)
    padded_targets = [LEFT_OUT] * before + TAGS + [LEFT_OUT] * after
    if output == "every step":
        targets = TAGS
    x = reference.one_hot(fed + ["[end]"] * after)
    expected = reference.reply(x, padded_targets if output == "every step" else targets)
    reply = client.post("/api/trace", json={"model": file, "words": TEXT, "target": targets}).json
    assert reply.get("padding", 0) == before + after
    assert_close(reply["states"], expected["states"][own])
    assert_close(reply["outputs"], expected["outputs"][own if output == "every step" else slice(1)])
    assert_close(reply["loss"], expected["loss"])
    for ours, theirs in zip(reply["gradients"], reference.weights, strict=True):
        for key, weight in theirs.items():
            assert_close(in_full(ours[key], weight.shape), weight.grad.tolist())

"""Live PyTorch modules, against PyTorch itself."""

import copy
import subprocess
import sys
from functools import partial
from importlib import import_module

import numpy as np
import pytest

from tests.frameworks import need
from webapp.errors import Refusal
from webapp.importers.door import from_live
from webapp.importers.options import Options
from webapp.importers.torch_module import read
from webapp.runs.checked import run_model
from webapp.runs.trace import returned

pytestmark = pytest.mark.slow
SENTENCE = [3, 1, 4, 1, 5, 9]
# Each module's layers after any embedding, and what its head reads.
EXPECTED = {
    "rnn": ("rnn dense", "last step"),
    "relu stack": ("rnn rnn rnn dense", "last step"),
    "gru": ("gru dense", "last step"),
    "lstm without bias": ("lstm dense", "last step"),
    "gru without bias": ("gru dense", "last step"),
    "max_norm": ("gru dense", "last step"),
    "steps first": ("gru dense", "last step"),
    "both ways": ("lstm lstm lstm lstm dense", "last step"),
    "both ways, sliced": ("gru gru dense", "last step"),
    "last position": ("gru gru dense", "last position"),
    "mean": ("lstm lstm dense", "mean of steps"),
    "pooled": ("gru dense", "mean of steps"),
    "every step": ("gru gru dense", "every step"),
    "classes before steps": ("gru dense", "every step"),
    "no head": ("gru", "every step"),
    "relu before the head": ("gru dense dense", "last step"),
    "softmax": ("gru dense", "last step"),
    "masked mean": ("gru dense", "mean of steps"),
    "masked mean, both ways": ("gru gru dense", "mean of steps"),
    "at each length": ("gru dense", "last step"),
    "gathered": ("lstm dense", "last step"),
    "packed": ("lstm lstm dense", "last step"),
    "packed tagger": ("gru gru dense", "every step"),
    "packed, no padding row": ("gru dense", "last step"),
    "given a mask": ("gru dense", "mean of steps"),
    "handed a state": ("lstm lstm dense", "last step"),
    "writer": ("lstm dense", "every step"),
    "tagger": ("lstm dense", "every step"),
    "one-hot": ("rnn dense", "last step"),
    "numbers": ("lstm lstm dense dense", "last step"),
    "float64": ("lstm lstm dense dense", "last step"),
    "gru cells": ("gru rnn dense", "every step"),
    "lstm cells": ("lstm rnn dense", "every step"),
    "by hand": ("rnn dense", "last step"),
    "by hand, joined": ("rnn dense", "mean of steps"),
    "by hand, matrices": ("rnn dense", "last step"),
    "by hand, gated": ("gru dense", "mean of steps"),
    "one step": ("rnn dense", "last step"),
    "fixed length": ("gru dense", "last step"),
    "dense": ("dense dense dense", "last step"),
}
MASKING = {"masked mean", "masked mean, both ways", "at each length", "gathered"}
MASKING |= {"packed", "packed tagger", "given a mask"}


@pytest.fixture(scope="module")
def torch():
    need("torch")
    return import_module("torch")


@pytest.fixture(scope="module")
def zoo(torch):  # noqa: ARG001
    return import_module("tests.torch_modules")


def test_every_module_is_tried(zoo):
    assert EXPECTED.keys() == zoo.MODULES.keys()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_module_is_read_and_agrees_with_pytorch(zoo, name):
    imported = from_live(zoo.made(zoo.MODULES[name]), None, Options())
    network, rules = imported.model.network, imported.model.lexicon.preprocessing
    kinds = " ".join(layer.kind for layer in network.layers).removeprefix("embedding ")
    assert (kinds, "every step" if network.every_step else network.summary) == EXPECTED[name]
    assert (rules and rules.mask) == (0 if name in MASKING else None)
    assert (network.padding and network.padding.length) == (9 if name == "fixed length" else None)
    assert imported.notes[-1].startswith("Checked against PyTorch")


def test_an_unknown_word_with_the_paddings_index_is_read_by_a_packed_module(torch, zoo):
    module = zoo.made(zoo.MODULES["packed"]).eval()
    model = from_live(module, None, Options(unknown=0)).model
    x = torch.tensor([[3, 0, 4, 0, 0]])
    expected = module(x if module.rnn.batch_first else x.T, torch.tensor([3])).detach().numpy()
    ours = returned(run_model(model, "3 soup 4", None))
    np.testing.assert_allclose(ours, expected.reshape(ours.shape), atol=1e-6)


@pytest.mark.parametrize("name", ["packed", "packed tagger", "masked mean", "at each length"])
def test_a_sentence_gets_the_answer_that_it_gets_in_a_padded_batch(torch, zoo, name):
    module = zoo.made(zoo.MODULES[name]).eval()
    batch = torch.tensor([[*SENTENCE[:3], 0, 0, 0], SENTENCE])
    lengths = [torch.tensor([3, 6])] if name.startswith("packed") else []
    theirs = module(batch.T if name == "packed" else batch, *lengths)[0].detach().numpy()
    ours = read(module).network.read([SENTENCE[:3]]).outputs
    assert ours == pytest.approx(np.atleast_2d(theirs)[:3], abs=1e-6)


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize("name", ["both ways", "last position", "mean", "every step"])
def test_padding_that_is_read_agrees_with_pytorch(zoo, name, side):
    imported = from_live(zoo.made(zoo.MODULES[name]), None, Options(length=10, padding=side))
    assert imported.model.network.padding.side == side
    assert imported.notes[-1].startswith("Checked against PyTorch")


def test_a_padding_row_is_no_mask(torch, zoo):
    module = zoo.made(zoo.MODULES["gru"]).eval()
    found = read(module)
    assert (found.padding_row, found.mask) == (0, None)
    theirs = module(torch.tensor([[3, 0, 0]])).detach().numpy()
    assert found.network.read([[3, 0, 0]]).outputs == pytest.approx(theirs, abs=1e-6)


def test_one_hot_words_are_the_modules_own(torch, zoo):
    module = zoo.made(zoo.OneHot)
    theirs = module(torch.tensor([SENTENCE])).detach().numpy()
    found = read(module)
    assert found.network.read([SENTENCE]).outputs == pytest.approx(theirs, abs=1e-6)
    assert found.call(np.array(SENTENCE)) == pytest.approx(theirs, abs=1e-6)


def test_a_module_of_one_step_is_looped_over(torch, zoo):
    module, rows = zoo.made(zoo.OneStep), np.linspace(-1, 1, 12).reshape(4, 3)
    hidden = module.initHidden()
    for row in torch.tensor(rows, dtype=torch.float32):
        output, hidden = module(row[None], hidden)
    found = read(module)
    scores = torch.tensor(found.network.feed(rows).outputs).log_softmax(1)
    assert found.scores == "log-probabilities"
    assert scores.numpy() == pytest.approx(output.detach().numpy(), abs=1e-6)


def test_the_notes_say_why_the_count_of_parameters_differs(zoo):
    assert "PyTorch counts 94 parameters, and Unrolled 90." in read(zoo.MODULES["rnn"]()).notes[0]
    assert read(zoo.MODULES["gru"]()).notes == []


def test_the_module_and_the_random_generator_are_left_as_they_were(torch, zoo):
    module = zoo.made(zoo.MODULES["max_norm"])
    module.kept = module(torch.tensor([[1]]))
    module.kept.sum().backward()
    module.fc.eval()
    weights, generator = copy.deepcopy(module.state_dict()), torch.get_rng_state()
    gradient = module.fc.weight.grad.clone()
    found = read(module)
    before = found.call(np.array(SENTENCE))
    assert (module.training, module.dropout.training, module.fc.training) == (True, True, False)
    torch.testing.assert_close(module.state_dict(), weights, rtol=0, atol=0)
    assert torch.equal(module.fc.weight.grad, gradient)
    assert torch.equal(torch.get_rng_state(), generator)
    module.fc.weight.data.zero_()
    assert np.array_equal(found.call(np.array(SENTENCE)), before)
    assert found.network.layers[-1].arrays["W"].all()


def test_wrappers_and_half_precision_are_seen_through(torch, zoo):
    module = zoo.made(zoo.MODULES["gru"]).bfloat16()
    imported = from_live(torch.nn.DataParallel(module), None, Options())
    assert np.array_equal(imported.model.network.layers[-1].arrays["b"], module.fc.bias.tolist())


def test_importing_the_reader_does_not_import_pytorch():
    code = "import sys, webapp.importers.torch_module; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False, timeout=60).returncode == 0


def refused(torch, zoo):
    """By a few words of the refusal: what makes the module."""
    nn, F = torch.nn, torch.nn.functional

    def head(pick, **settings):
        return partial(zoo.Classifier, lambda m, out, h, _: m.fc(pick(out, h)), **settings)

    def forward(method, **parts):
        def make():
            module = type("Odd", (zoo.Classifier,), {"forward": method})(None)
            for name, part in parts.items():
                setattr(module, name, part)
            return module

        return make

    def last(m, embedded, *state):
        return m.fc(m.rnn(embedded, *state)[0][:, -1])

    def windowed(m, x):
        return last(m, m.embedding(x[:, 1:] if 20 < x.size(1) < 23 else x))

    return {
        "max pooling": head(lambda out, _: out.max(dim=1).values),
        "“clamp”": head(lambda _, h: h[-1].clamp(-100, 100)),
        "“leaky_relu”": head(lambda _, h: F.leaky_relu(h[-1])),
        "LayerNorm": head(lambda _, h: F.layer_norm(h[-1], [4])),
        "as attention does": head(lambda out, h: (h.transpose(0, 1) @ out.mT @ out)[:, 0]),
        "as attention or": head(lambda out, _: (out * out[..., :1].softmax(1)).sum(1)),
        "adds its steps up": head(lambda out, _: out.sum(1)),
        "each step of its input": head(lambda out, _: out[:, 0]),
        "check `batch_first`": head(lambda out, _: out[:, -1], batch_first=False),
        "a convolution": partial(nn.Conv2d, 1, 2, 3),
        "the new state alone": forward(
            lambda m, x: m.fc(torch.cat([e := m.embedding(x), m.rnn(e)[0]], 2)), fc=nn.Linear(7, 2)
        ),
        "cell state": head(lambda _, h: h[1][-1], kind=nn.LSTM),
        "residual": head(lambda _, h: h[0] + h[1], num_layers=2),
        "side by side": head(lambda _, h: torch.cat([*h], 1), num_layers=2, wide=2),
        "without its forward half": head(lambda _, h: h[-1], bidirectional=True, wide=0.5),
        "the two directions": head(lambda _, h: h[0] + h[1], bidirectional=True, wide=0.5),
        "proj_size": head(lambda out, _: out[:, -1], kind=nn.LSTM, proj_size=2, wide=0.5),
        "scales or shifts": head(lambda _, h: h[-1] * 1.000001),
        "even when it is not training": head(lambda _, h: F.dropout(h[-1], 0.5)),
        "a choice made": head(lambda _, h: h[-1] if h.sum().item() < 99 else -h[-1]),
        "“numpy”": head(lambda _, h: torch.tensor(h[-1].numpy())),
        "something other than a recurrent": partial(
            zoo.Classifier, lambda m, out, *_: m.fc(out).tanh().mean(1)
        ),
        "dim=-1": partial(zoo.Classifier, lambda m, out, *_: m.fc(out[:, -1]).softmax(0)),
        "best class": partial(zoo.Classifier, lambda m, out, *_: m.fc(out).argmax(-1)),
        "first state": forward(
            lambda m, x: last(m, m.embedding(x), m.h0), h0=nn.Parameter(torch.ones(1, 1, 4))
        ),
        "random numbers": forward(lambda m, x: last(m, m.embedding(x), torch.randn(1, 1, 4))),
        "2,000 steps differently": forward(lambda m, x: last(m, m.embedding(x[:, :400]))),
        "21 steps differently": forward(windowed),
        "“lt”": forward(lambda m, x: last(m, m.embedding(torch.where(x < 10, x, 1)))),
        "the argument “title”": forward(lambda m, x, title: last(m, m.embedding(x + title))),
        "could not be run": forward(lambda m, x: m.fc(m.embedding(x))),
        "without a recurrent layer": forward(
            lambda m, x: m.fc(m.embedding(x).mean(1)), fc=nn.Linear(3, 2)
        ),
        "new kind of cell": partial(zoo.ByHand, zoo.gated_other_way),
        "no weights yet": lambda: zoo.dense().to("meta"),
        "5,000,000": lambda: nn.Linear(3000, 2000),
    }


def test_what_cannot_be_computed_is_named(torch, zoo, subtests):
    cases = refused(torch, zoo)
    assert len(cases) > 30
    for words, make in cases.items():
        with subtests.test(words), pytest.raises(Refusal, match=words):
            read(zoo.made(make))

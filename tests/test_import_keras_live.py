"""Models in the installed Keras, live and through both kinds of file, against its own outputs."""

import importlib
import os

import numpy as np
import pytest

from tests.frameworks import need
from tests.keras_files import imported, refusal_of, traced
from webapp.errors import Refusal
from webapp.importers.door import from_live
from webapp.importers.options import Options

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]
INDICES = [4, 8, 1]


@pytest.fixture(scope="module")
def keras():
    need("keras", "torch")
    os.environ.setdefault("KERAS_BACKEND", "torch")
    return importlib.import_module("keras")


def outputs_of(keras, model, batch):
    outputs = keras.ops.convert_to_numpy(model(np.array(batch)))
    return outputs.reshape(-1, outputs.shape[-1])


def shaken(model):
    rng = np.random.default_rng(0)
    model.set_weights([rng.normal(0, 0.6, array.shape) for array in model.get_weights()])
    return model


def chain(keras, layers, **embedding):
    first = [keras.Input((7,), dtype="int32"), keras.layers.Embedding(9, 3, **embedding)]
    return shaken(keras.Sequential(first + layers))


def both_ways_masked(keras):
    L = keras.layers
    both = L.Bidirectional(L.GRU(2, use_bias=False, dropout=0.5))
    noise = [L.SpatialDropout1D(0.5), L.GaussianNoise(1.0)]
    return chain(
        keras, [*noise, both, L.Dense(4), L.ReLU(), L.Dense(3), L.Softmax()], mask_zero=True
    )


def mean_with_padding(keras):
    L = keras.layers
    both = L.Bidirectional(L.LSTM(2, return_sequences=True))
    return chain(keras, [both, L.GlobalAveragePooling1D(), L.Dense(1)])


def cells_and_a_lone_activation(keras):
    L = keras.layers
    cells = L.RNN([L.SimpleRNNCell(2), L.GRUCell(3, reset_after=False)])
    return chain(keras, [cells, L.Activation("sigmoid"), L.Flatten(), L.Dense(3, "log_softmax")])


def masking_after_the_embedding(keras):
    model = chain(keras, [keras.layers.Masking(), keras.layers.LSTM(2, activation="relu")])
    table, *rest = model.get_weights()
    model.set_weights([np.vstack([np.zeros(3), table[1:]]), *rest])
    return model


def tagger(keras):
    L = keras.layers
    indices = keras.Input((7,), dtype="int32")
    states = L.Bidirectional(L.SimpleRNN(2, return_sequences=True))(L.Embedding(9, 3)(indices))
    return shaken(keras.Model(indices, L.TimeDistributed(L.Dense(4))(states)))


@pytest.mark.parametrize(
    "make",
    [
        both_ways_masked,
        mean_with_padding,
        cells_and_a_lone_activation,
        masking_after_the_embedding,
        tagger,
    ],
)
def test_a_model_gives_the_same_live_and_saved(keras, make, tmp_path):
    net = make(keras)
    expected = outputs_of(keras, net, [[0] * 4 + INDICES])[-len(INDICES) :]
    live = from_live(net, None, Options())
    assert live.notes[-1].startswith("Checked against Keras on 6 inputs")
    models = [live.model]
    for path in (tmp_path / "net.keras", tmp_path / "net.h5"):
        net.save(path)
        models.append(imported(path.read_bytes()).model)
    for model in models:
        np.testing.assert_allclose(traced(model, INDICES).outputs, expected, atol=1e-5)


def test_a_model_is_checked_at_its_own_length_whatever_is_chosen(keras):
    options = Options(length=3, padding="after", start=1, unknown=2)
    model, notes, _ = from_live(mean_with_padding(keras), None, options)
    assert (model.network.padding.length, notes[-1][:7]) == (3, "Checked")


@pytest.mark.parametrize("is_recurrent", [True, False])
def test_a_model_may_read_numbers(keras, is_recurrent):
    L, rows = keras.layers, [[0.5, -1.0], [0.0, 0.0], [2.0, 0.25]]
    first = [keras.Input((3, 2)), L.Masking(), L.GRU(3)] if is_recurrent else [keras.Input((2,))]
    net = shaken(keras.Sequential([*first, L.Dense(3, "tanh"), L.Dense(2)]))
    model = from_live(net, None, Options()).model
    expected = outputs_of(keras, net, [rows] if is_recurrent else rows)
    np.testing.assert_allclose(traced(model, rows).outputs, expected, atol=1e-5)
    assert model.returns == "outputs"


def own_class(keras, last_word):
    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.embedding = keras.layers.Embedding(9, 3)
            self.loop = keras.layers.GRU(2)
            self.head = keras.layers.Dense(2)

        def call(self, indices):
            return last_word(self.head(self.loop(self.embedding(indices))))

    net = Net()
    net(np.array([INDICES]))
    return shaken(net)


def test_a_class_of_the_users_is_read_if_it_only_runs_its_layers(keras):
    net = own_class(keras, lambda scores: scores)
    outputs = traced(from_live(net, None, Options()).model, INDICES).outputs
    np.testing.assert_allclose(outputs, outputs_of(keras, net, [INDICES]), atol=1e-5)


def test_a_class_that_computes_more_is_refused(keras):
    with pytest.raises(Refusal, match="differ from Keras’s"):
        from_live(own_class(keras, lambda scores: scores + 1e-4), None, Options())


def test_a_layer_of_the_users_is_named(keras):
    class Twice(keras.layers.Layer):
        def call(self, x):
            return 2 * x

    with pytest.raises(Refusal, match="Twice"):
        from_live(chain(keras, [keras.layers.GRU(2), Twice()]), None, Options())


def test_a_model_that_has_not_run_is_refused(keras):
    with pytest.raises(Refusal, match="no weights yet"):
        from_live(keras.Sequential([keras.layers.GRU(2)]), None, Options())


@pytest.mark.parametrize(
    ("wiring", "message"),
    [
        (lambda L, x: L.Add()([x, L.Dense(3)(x)]), "several inputs"),
        (lambda L, x: L.LSTM(2, return_state=True)(x)[2], "return_state"),
        (lambda L, x: L.GRU(2)(L.Dropout(0.5)(x, training=True)), "“training”"),
        (lambda L, x: [L.GRU(2)(x), L.GRU(2)(x)], "2 outputs"),
        (lambda L, x: L.GRU(2)((twice := L.Dense(3))(twice(x))), "more than once"),
        (lambda L, x: L.GlobalAveragePooling1D()(x), "straight after a recurrent layer"),
    ],
)
def test_wiring_that_is_not_one_chain_is_refused(keras, wiring, message):
    indices = keras.Input((7,), dtype="int32")
    net = keras.Model(indices, wiring(keras.layers, keras.layers.Embedding(9, 3)(indices)))
    with pytest.raises(Refusal, match=message):
        from_live(net, None, Options())


def test_weights_alone_are_refused(keras, tmp_path):
    tagger(keras).save_weights(path := tmp_path / "net.weights.h5")
    assert "only weights" in refusal_of(path.read_bytes())


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize("both_ways", [False, True])
@pytest.mark.parametrize("mean", [False, True])
def test_a_mask_under_a_second_layer_or_a_mean(keras, side, both_ways, mean):
    L = keras.layers
    first = L.LSTM(2, return_sequences=True)
    layers = [L.Bidirectional(first) if both_ways else first]
    layers += [L.GlobalAveragePooling1D() if mean else L.GRU(3), L.Dense(1, "sigmoid")]
    model = chain(keras, layers, mask_zero=True)
    ours = from_live(model, None, Options(padding=side)).model
    padded = [0] * 4 + INDICES if side == "before" else INDICES + [0] * 4
    expected = outputs_of(keras, model, [padded])
    np.testing.assert_allclose(traced(ours, INDICES).outputs, expected, atol=1e-6)

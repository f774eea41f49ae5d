"""Write tests/data/imports/keras/: tiny models as Keras saves them, with the outputs that it gave.

Run `python scripts/make_keras_files.py` where TensorFlow is installed, once for each version of
Keras: 2.15 (which needs Python 3.11), 3.10 and 3.16. The version goes into the files' names. It
imports nothing from Unrolled, so the numbers owe nothing to the code that they test.
"""

import importlib
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent.parent / "tests" / "data" / "imports" / "keras"
TEXTS = ["the food is good", "the soup isn't good, the wine is bad", "Été bad bad service"]
SENTENCES = [
    "The food is GOOD!",
    "Été, été: isn't\tthe soup-wine bad?",
    "bad",
    "the wine is bad and the food is good and the soup is cold",
]
INDICES = [[3], [5, 1, 8], [2, 0, 7, 4], [8, 7, 6, 5, 4, 3, 2, 1]]
ROWS = [[[0.5, -1.0]], [[0.25, 2.0], [-1.0, -1.0], [-1.0, 0.75], [1.5, 0.0]]]
LENGTH = 6


def sequence_models(keras: Any) -> dict[str, Any]:
    """Those that read indices. Each is saved in the formats that its name lists."""
    layers = keras.layers

    def chain(*rest: Any, **embedding: Any) -> Any:
        first = [keras.Input((LENGTH,), dtype="int32"), layers.Embedding(9, 3, **embedding)]
        return keras.Sequential([*first, *rest])

    indices = keras.Input((LENGTH,), dtype="int32")
    x = layers.Embedding(9, 3, mask_zero=True)(indices)
    x = layers.Bidirectional(layers.LSTM(2, return_sequences=True))(layers.Dropout(0.5)(x))
    x = layers.GRU(3, reset_after=False, return_sequences=True)(x)
    masked = keras.Model(indices, layers.Dense(3)(layers.GlobalAveragePooling1D()(x)))
    masked.compile(loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    cells = layers.RNN([layers.GRUCell(2), layers.LSTMCell(2)], return_sequences=True)
    inner = keras.Sequential([layers.Dense(3, trainable=False), layers.Dense(3), cells])
    return {
        "simple.h5": chain(layers.SimpleRNN(4, activation="relu"), layers.Dense(1, "sigmoid")),
        "masked.keras.h5": masked,
        "nested.keras.h5": chain(
            inner,
            layers.TimeDistributed(layers.Dense(3, use_bias=False)),
            layers.Activation("softmax"),
        ),
    }


def text_model(keras: Any) -> Any:
    layers = keras.layers
    words = layers.TextVectorization(output_sequence_length=LENGTH)
    words.adapt(TEXTS)
    rest = [layers.Embedding(14, 3), layers.GRU(3), layers.Dense(1, "sigmoid")]
    return keras.Sequential([keras.Input((1,), dtype="string"), words, *rest])


def number_model(keras: Any) -> Any:
    layers = keras.layers
    rest = [layers.Masking(-1.0), layers.LSTM(3), layers.Dense(2)]
    model = keras.Sequential([keras.Input((None, 2)), *rest])
    model.compile(loss="mse")
    return model


def saved(model: Any, name: str, inputs: list[Any], batches: list[Any]) -> dict[str, Any]:
    """Give the model weights that are far from its first ones, save it and run it."""
    rng = np.random.default_rng(0)
    for weight in model.weights:
        if hasattr(weight, "assign") and "float" in str(weight.dtype):
            weight.assign(rng.normal(0, 0.5, weight.shape).astype("float32"))
    stem, *suffixes = name.split(".")
    outputs = [np.asarray(model(batch))[0].tolist() for batch in batches]
    for suffix in suffixes:
        model.save(FOLDER / f"{stem}.{suffix}")
        if suffix == "keras":
            deflate(FOLDER / f"{stem}.{suffix}")
    return {f"{stem}.{suffix}": {"inputs": inputs, "outputs": outputs} for suffix in suffixes}


def deflate(path: Path) -> None:
    """Keras stores the parts as they are. Packed, they take a tenth of the room."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def tokenizers(keras: Any) -> list[dict[str, Any]]:
    """Keras 2's `Tokenizer`, with the indices that it makes of each sentence."""
    results = []
    settings: list[dict[str, Any]] = [
        {},
        {"num_words": 6, "oov_token": "<OOV>"},
        {"num_words": 5, "lower": False, "filters": "!,"},
        {"char_level": True, "oov_token": True},
    ]
    for each in settings:
        tokenizer = keras.preprocessing.text.Tokenizer(**each)
        tokenizer.fit_on_texts(TEXTS)
        indices = dict(zip(SENTENCES, tokenizer.texts_to_sequences(SENTENCES), strict=True))
        results.append({"json": tokenizer.to_json(), "indices": indices})
    return results


def main() -> None:
    keras, tf = importlib.import_module("keras"), importlib.import_module("tensorflow")
    prefix = "-".join(keras.__version__.split(".")[:2])
    FOLDER.mkdir(parents=True, exist_ok=True)
    padded = [np.array([([0] * LENGTH + each)[-LENGTH:]]) for each in INDICES]
    expected: dict[str, Any] = {}
    for name, model in sequence_models(keras).items():
        expected |= saved(model, f"{prefix}-{name}", INDICES, padded)
    strings = [tf.constant([[sentence]]) for sentence in SENTENCES]
    expected |= saved(text_model(keras), f"{prefix}-text.keras", SENTENCES, strings)
    rows = [np.array([each], "float32") for each in ROWS]
    expected |= saved(number_model(keras), f"{prefix}-numbers.keras.h5", ROWS, rows)
    (FOLDER / f"{prefix}.json").write_text(json.dumps(expected) + "\n")
    if prefix.startswith("2"):
        (FOLDER / "tokenizers.json").write_text(json.dumps(tokenizers(keras)) + "\n")


if __name__ == "__main__":
    main()

"""The model as JSON: reading it with every check, and writing it."""

import re
from typing import Annotated, Any

import msgspec
import numpy as np

from webapp import limits
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.layers import Embedding, Layer, Shape
from webapp.engine.network import LAYER_TYPES, Network
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.models.model import Lexicon, Model
from webapp.text.words import fold
from webapp.validation import explained

FORMATS = (1, 2)
# The format that brought each field, where it is not the first. Earlier formats ignore it.
FIELDS_SINCE = {"split_unspaced": 2}
Numbers = list[float | list[float]]
Name = Annotated[str, msgspec.Meta(max_length=limits.CHARACTERS)]


class LayerFile(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """One layer, laid out as Keras's `get_weights()` returns it."""

    type: str
    activation: str | None = None
    W: Numbers | None = None
    U: Numbers | None = None
    b: Numbers | None = None


class ModelFile(msgspec.Struct, omit_defaults=True, kw_only=True):
    """A whole model."""

    format: int
    name: Name = ""
    untrained: bool = False
    vocabulary: list[Name] = []
    stop_words: list[Name] = []
    split_unspaced: bool = False
    labels: list[Name] = []
    layers: list[LayerFile]


def text_of(file: bytes) -> str:
    """A model file is UTF-8, with or without a byte order mark."""
    try:
        return file.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("This is not a model file: it is not UTF-8 text. Save it as UTF-8.") from None


def loads(text: bytes | str) -> Model:
    """Read a model from JSON text, or from a file's bytes."""
    if isinstance(text, bytes):
        text = text_of(text)
    try:
        return load(msgspec.json.decode(text, type=ModelFile))
    except msgspec.ValidationError as error:
        raise Refusal(f"This is not a model file. {explained(error)}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        place = re.search(r"byte \d+", str(error))
        broken = f"its JSON is broken at {place[0]}" if place else "it is not whole JSON"
        raise Refusal(
            f"This is not a model file: {broken}. A model is JSON with “format” and “layers”."
        ) from None


def load(file: ModelFile) -> Model:
    """Check a decoded model, and make its network."""
    if file.format not in FORMATS:
        known = " and ".join(map(str, FORMATS))
        raise Refusal(f"The model has format {file.format}; this version reads formats {known}.")
    if not file.layers:
        raise Refusal("The model has no layers. Give it at least one.")
    limits.check(len(file.layers), limits.LAYERS, "The model", "layers")
    split_unspaced = file.split_unspaced and file.format >= FIELDS_SINCE["split_unspaced"]
    lexicon = Lexicon(file.vocabulary, file.stop_words, split_unspaced)
    layers: list[Layer] = []
    width = len(file.vocabulary)
    for number, spec in enumerate(file.layers, 1):
        layers.append(_layer(spec, number, width))
        width = layers[-1].units
    _check_words(file.vocabulary)
    _check_labels(file.labels, layers[-1])
    return Model(Network(layers), lexicon, file.labels, file.name, file.untrained)


def dump(model: Model) -> ModelFile:
    """The model as it is written to JSON, in the earliest format that can describe it."""
    layers = [
        LayerFile(
            layer.kind,
            None if isinstance(layer, Embedding) else layer.activation,
            **{key: array.tolist() for key, array in layer.arrays.items()},
        )
        for layer in model.network.layers
    ]
    return ModelFile(
        format=FIELDS_SINCE["split_unspaced"] if model.lexicon.split_unspaced else 1,
        name=model.name,
        untrained=model.untrained,
        vocabulary=model.lexicon.vocabulary,
        stop_words=model.lexicon.stop_words,
        split_unspaced=model.lexicon.split_unspaced,
        labels=model.labels,
        layers=layers,
    )


def as_array(numbers: list[Any], what: str) -> Array:
    """Nested lists as a finite, non-empty array."""
    try:
        array = np.array(numbers, dtype=np.float64)
    except ValueError as error:
        raise Refusal(f"{what} has rows of different lengths. Make them equally long.") from error
    if not array.size:
        raise Refusal(f"{what} is empty. Fill it with numbers.")
    if not np.isfinite(array).all():
        raise Refusal(f"{what} holds a number that is not finite. Replace it.")
    return array


def written(shape: Shape) -> str:
    """A shape as people write it: 5×3."""
    return "×".join(map(str, shape))


def _layer(spec: LayerFile, number: int, width: int) -> Layer:
    """`width` is what the layer must take in, or 0 when nothing before it says."""
    if spec.type not in LAYER_TYPES:
        types = ", ".join(LAYER_TYPES)
        raise Refusal(f"Layer {number} has the type “{spec.type}”. Use one of: {types}.")
    kind, title = LAYER_TYPES[spec.type], f"Layer {number} ({spec.type})"
    activation = spec.activation or kind.default_activation
    if activation not in ACTIVATIONS:
        names = ", ".join(ACTIVATIONS)
        raise Refusal(f"{title} has the activation “{activation}”. Use one of: {names}.")
    if kind is Embedding and (number > 1 or activation != "linear"):
        raise Refusal(f"{title} must be the first layer, and have no activation.")
    given = {"W": spec.W, "U": spec.U, "b": spec.b}
    arrays = {key: as_array(rows, f"{title}: {key}") for key, rows in given.items() if rows}
    needed = list(kind.shapes(1, 1))
    if list(arrays) != needed:
        has = ", ".join(arrays) or "none"
        raise Refusal(f"{title} needs the weights {', '.join(needed)}, but has {has}.")
    rows, *rest = arrays["W"].shape
    if not rest or rest[0] % kind.gate_count:
        raise Refusal(
            f"{title}: W is {written(arrays['W'].shape)}, but should be a list of rows, "
            f"inputs × {'units' if kind.gate_count == 1 else f'({kind.gate_count} × units)'}."
        )
    units = rest[0] // kind.gate_count
    limits.check(units, limits.UNITS, title, "units")
    for key, shapes in kind.shapes(width or rows, units).items():
        if arrays[key].shape not in shapes:
            source = f"layer {number - 1} has {width} units"
            source = source if number > 1 else f"the vocabulary has {width} words"
            reason = source if key == "W" else f"W is {written(arrays['W'].shape)}"
            raise Refusal(
                f"{title}: {key} is {written(arrays[key].shape)}, but should be "
                f"{' or '.join(map(written, shapes))}, because {reason}."
            )
    return kind(arrays, activation)


def _check_words(vocabulary: list[str]) -> None:
    seen: set[str] = set()
    for word in vocabulary:
        if (key := fold(word)) in seen:
            raise Refusal(
                f"The vocabulary lists “{word}” twice (capitals and accents do not count). "
                "Remove one, with its row of W."
            )
        seen.add(key)


def _check_labels(labels: list[str], last: Layer) -> None:
    limits.check(sum(map(len, labels)), limits.LABEL_CHARACTERS, "The list of labels", "characters")
    classes = max(2, last.units)
    lone_softmax = last.activation == "softmax" and len(labels) == last.units
    if labels and len(labels) != classes and not lone_softmax:
        raise Refusal(
            f"The model has {len(labels)} labels, but its last layer has {last.units} units "
            f"and so needs {classes}."
        )

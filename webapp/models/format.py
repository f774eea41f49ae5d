"""The model as JSON: reading it with every check, and writing it."""

import re
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from webapp import limits
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.layers import Dense, Embedding, Layer, Shape
from webapp.engine.network import LAYER_TYPES, Network
from webapp.engine.padding import Padding
from webapp.engine.run import Summary
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.models.coherence import check_coherent, check_partner
from webapp.models.model import Lexicon, Model, Returns, Tokeniser
from webapp.models.packing import Packed, is_float32
from webapp.models.preprocessing import Preprocessing
from webapp.validation import explained

Numbers = list[float | list[float]]
Name = Annotated[str, msgspec.Meta(max_length=limits.CHARACTERS)]
# From so many weights a model is packed: if a framework's long decimals fill it, and in any case.
PACKED_FLOAT32, PACKED = 20_000, 300_000


class LayerFile(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """One layer, laid out as Keras's `get_weights()` returns it."""

    type: str
    activation: str | None = None
    W: Numbers | None = None
    U: Numbers | None = None
    b: Numbers | None = None


class DirectedLayerFile(LayerFile):
    """A layer of format 2, whose matrices may be packed."""

    W: Numbers | Packed | None = None  # type: ignore[assignment]
    U: Numbers | Packed | None = None  # type: ignore[assignment]
    direction: Literal["forward", "backward"] = "forward"


class _File(msgspec.Struct, omit_defaults=True, kw_only=True, tag_field="format"):
    name: Name = ""
    untrained: bool = False
    vocabulary: list[Name] = []
    stop_words: list[Name] = []
    labels: list[Name] = []


class Format1(_File, tag=1, kw_only=True):
    """A whole model. Keys that it does not know are ignored."""

    layers: list[LayerFile]


class Format2(_File, tag=2, kw_only=True, forbid_unknown_fields=True):
    """A model that format 1 cannot describe."""

    tokeniser: Tokeniser = "words"
    split_unspaced: bool = False
    preprocessing: Preprocessing | None = None
    padding: Padding | None = None
    output: Literal[Summary, "every step"] = "last step"
    returns: Returns = "outputs"
    end_mark: Name = ""
    layers: list[DirectedLayerFile]


ModelFile = Format1 | Format2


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
    if not file.layers:
        raise Refusal("The model has no layers. Give it at least one.")
    limits.check(len(file.layers), limits.LAYERS, "The model", "layers")
    limits.check(sum(each.size for each in packed_in(file)), limits.WEIGHTS, "The model", "weights")
    lexicon = Lexicon(file.vocabulary, file.stop_words)
    layers: list[Layer] = []
    for number, spec in enumerate(file.layers, 1):
        is_last = number == len(file.layers)
        layers.append(_layer(spec, layers, len(file.vocabulary), is_last=is_last))
    network = Network(layers)
    model = Model(network, lexicon, file.labels, file.name, file.untrained)
    if isinstance(file, Format2):
        lexicon.split_unspaced, lexicon.tokeniser = file.split_unspaced, file.tokeniser
        lexicon.end_mark, lexicon.preprocessing = file.end_mark, file.preprocessing
        network.padding, model.returns = file.padding, file.returns
        if file.output == "every step":
            network.every_step = True
        else:
            network.summary = file.output
    check_coherent(model)
    return model


def packed_in(file: ModelFile) -> list[Packed]:
    """The arrays that are written as base64."""
    arrays: list[object] = [array for layer in file.layers for array in (layer.W, layer.U)]
    return [array for array in arrays if isinstance(array, Packed)]


def dump(model: Model) -> ModelFile:
    """The model as it is written to JSON, in the earliest format that can describe it."""
    network, lexicon = model.network, model.lexicon
    shared: dict[str, Any] = {
        "name": model.name,
        "untrained": model.untrained,
        "vocabulary": lexicon.vocabulary,
        "stop_words": lexicon.stop_words,
        "labels": model.labels,
    }
    packs = _is_worth_packing(network)
    own_tokeniser = lexicon.split_unspaced or lexicon.tokeniser != "words" or lexicon.preprocessing
    own_shape = network.every_step or network.both_ways or network.depends_on_length
    if not (packs or own_tokeniser or own_shape or model.returns != "outputs"):
        return Format1(**shared, layers=[LayerFile(**_fields(layer)) for layer in network.layers])
    if network.every_step or network.summary != "last step":
        shared["output"] = "every step" if network.every_step else network.summary
    return Format2(
        **shared,
        tokeniser=lexicon.tokeniser,
        split_unspaced=lexicon.split_unspaced,
        preprocessing=lexicon.preprocessing,
        padding=network.padding,
        returns=model.returns,
        end_mark=lexicon.end_mark,
        layers=[
            DirectedLayerFile(
                **_fields(layer, packs=packs), direction="backward" if layer.backward else "forward"
            )
            for layer in network.layers
        ],
    )


def _is_worth_packing(network: Network) -> bool:
    if network.parameters < PACKED_FLOAT32:
        return False
    matrices = (layer.arrays["W"] for layer in network.layers)
    return network.parameters > PACKED or any(W.any() and is_float32(W) for W in matrices)


def _fields(layer: Layer, *, packs: bool = False) -> dict[str, Any]:
    activation = None if isinstance(layer, Embedding) else layer.activation
    arrays = {
        key: Packed.of(array) if packs and key != "b" else array.tolist()
        for key, array in layer.arrays.items()
    }
    return {"type": layer.kind, "activation": activation, **arrays}


def as_array(numbers: list[Any] | Packed, what: str) -> Array:
    """Nested lists as a finite, non-empty array."""
    try:
        array = numbers.array(what) if isinstance(numbers, Packed) else np.array(numbers, float)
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


def _layer(spec: LayerFile, before: list[Layer], words: int, *, is_last: bool) -> Layer:
    number = len(before) + 1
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
    given: dict[str, Numbers | Packed | None] = {"W": spec.W, "U": spec.U, "b": spec.b}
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
    most = limits.OUTPUT_UNITS if is_last and kind is Dense else limits.UNITS
    limits.check(units, most, title, "units")
    backward = isinstance(spec, DirectedLayerFile) and spec.direction == "backward"
    layer = kind(arrays, activation, backward)
    if backward:
        check_partner(layer, before, title)
    width, source = _coming_in(layer, before, words)
    for key, shapes in kind.shapes(width or rows, units).items():
        if arrays[key].shape not in shapes:
            reason = source if key == "W" else f"W is {written(arrays['W'].shape)}"
            raise Refusal(
                f"{title}: {key} is {written(arrays[key].shape)}, but should be "
                f"{' or '.join(map(written, shapes))}, because {reason}."
            )
    return layer


def _coming_in(layer: Layer, before: list[Layer], words: int) -> tuple[int, str]:
    """How many numbers the layer must take in, or 0 when nothing says; and what does say."""
    if not before:
        return words, f"the vocabulary has {words} words"
    last, number = before[-1], len(before)
    if layer.backward:
        return last.width, f"it reads the same {last.width} numbers as layer {number}"
    if last.backward:
        return 2 * last.units, f"layers {number - 1} and {number} have {last.units} units each"
    return last.units, f"layer {number} has {last.units} units"

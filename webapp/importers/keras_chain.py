"""A Keras model's description as one row of layers. Any other wiring is refused."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.keras_settings import Config, cannot_compute, is_from_keras
from webapp.importers.keras_wiring import Mask, wired
from webapp.importers.wording import quoted

MODELS = {"Sequential", "Functional", "Model"}
# Most are dropped or folded into others, so that far fewer count towards `limits.LAYERS`.
MOST_LAYERS = 200
_WORD_BREAK = re.compile(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])")


class KerasLayer(NamedTuple):
    """A layer as Keras describes it, and where it stands within nested models."""

    kind: str
    config: Config
    # The layer's name, after those of the models around it.
    names: tuple[str, ...] = ()
    # Its place in a .keras archive, which goes by class and not by name.
    path: str = ""
    # In a functional model: the mask that is passed to it.
    mask: Mask | None = None

    @property
    def title(self) -> str:
        """How a message begins that is about this layer."""
        return f"The layer {quoted(self.names[-1])} ({quoted(self.kind)[1:-1]})"

    def inner(self, entry: Config, folder: str) -> KerasLayer:
        """The layer or cell that this one wraps. It goes by this one's name."""
        return KerasLayer(kind_of(entry), entry["config"], self.names, f"{self.path}/{folder}")


def kind_of(entry: Config) -> str:
    """A class's name. A user's own keeps its module in front, so as not to pass for Keras's."""
    kind, module = str(entry["class_name"]), entry.get("module", "keras")
    if is_from_keras(module):
        return kind
    return f"{module or 'custom'}.{kind}"


def folders(entries: list[Config]) -> list[str]:
    """What an archive calls each layer of a list: simple_rnn, simple_rnn_1 and so on."""
    seen, result = Counter[str](), []
    for entry in entries:
        name = _WORD_BREAK.sub("_", entry["class_name"][:100]).lower()
        result.append(f"{name}_{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return result


def chain_of(model: Config) -> list[KerasLayer]:
    """Every layer in the order in which it runs, with nested models opened up."""
    if kind_of(model) not in MODELS or "layers" not in _config_of(model):
        raise Refusal(
            f"The model is of its own class, {quoted(model['class_name'])}, and the file does not "
            "hold its code. In your notebook, import unrolled, run "
            'unrolled.load(model, vocabulary).save("model.json"), and open that file.'
        )
    chain = []
    for layer in _layers(model, (), ""):
        chain.append(layer)
        limits.check(len(chain), MOST_LAYERS, "The model", "Keras layers or more")
    return chain


def _config_of(model: Config) -> Config:
    """Until Keras 2.2.3, a `Sequential` was only the list of its layers."""
    config: Config | list[Config] = model["config"]
    return {"layers": config} if isinstance(config, list) else config


def _layers(model: Config, names: tuple[str, ...], path: str) -> Iterator[KerasLayer]:
    config = _config_of(model)
    entries = config["layers"]
    limits.check(len(entries), MOST_LAYERS, "The model", "Keras layers")
    places = folders(entries)
    order: list[tuple[int, Mask | None]] = [(place, None) for place in range(len(entries))]
    if "output_layers" in config:
        order = wired(config)
    if shape := config.get("build_input_shape"):
        yield KerasLayer("InputLayer", {"batch_shape": shape}, (*names, "input"))
    for place, mask in order:
        entry = entries[place]
        own_names = (*names, entry["config"].get("name") or entry.get("name", ""))
        own_path = f"{path}/layers/{places[place]}".lstrip("/")
        if kind_of(entry) in MODELS:
            yield from _nested(entry, own_names, own_path, mask)
        else:
            yield KerasLayer(kind_of(entry), entry["config"], own_names, own_path, mask)


def _nested(
    model: Config, names: tuple[str, ...], path: str, mask: Mask | None
) -> Iterator[KerasLayer]:
    if "layers" not in _config_of(model):
        raise cannot_compute(f"{quoted(names[-1])} is a model of its own class", "Use Sequential.")
    for layer in _layers(model, names, path):
        if layer.kind != "InputLayer" and mask:
            yield layer._replace(mask=mask)
            mask = None
        else:
            yield layer


def declared_shape(chain: list[KerasLayer]) -> list[Any] | None:
    """The shape of one input, without the batch, if the model declares it."""
    for layer in chain:
        shape = layer.config.get("batch_shape") or layer.config.get("batch_input_shape")
        if isinstance(shape, dict):
            shape = shape.get("items") or shape.get("config")
        if shape:
            return list(shape[1:])
        if layer.kind != "InputLayer":
            break
    return None

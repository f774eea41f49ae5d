"""The path from a functional model's input to its output, as Keras 2 and Keras 3 write it."""

from typing import Any, NamedTuple

from webapp.errors import Refusal
from webapp.importers.keras_settings import Config, cannot_compute
from webapp.importers.wording import damaged, quoted

_ONE_CHAIN = "Use layers that each read only the one before."
# What Keras 3 puts between the comparison that makes a mask and the layer that gets it.
_MASK_STEPS = {"Any", "Cast", "Identity"}


class Tensor(NamedTuple):
    """One of the outputs of a layer, by that layer's name."""

    layer: str
    output: int


class Mask(NamedTuple):
    """Keras 3 writes masks out as operations. This one skips the steps that equal `value`."""

    source: str
    value: object


class Call(NamedTuple):
    arguments: list[Any]
    keywords: Config


def wired(model: Config) -> list[tuple[int, Mask | None]]:
    """The places in `model["layers"]` of those that run, in order, each with its mask."""
    entries = {entry["name"]: entry for entry in model["layers"]}
    places = {entry["name"]: place for place, entry in enumerate(model["layers"])}
    _only(model["input_layers"], "inputs")
    tensor = _only(model["output_layers"], "outputs")
    order: list[tuple[int, Mask | None]] = []
    for _ in entries:
        entry = entries[tensor.layer]
        title = f"The layer {quoted(tensor.layer)} ({quoted(entry['class_name'])[1:-1]})"
        if tensor.output:
            raise cannot_compute(f"{title} passes on its state, by return_state", _ONE_CHAIN)
        if not entry["inbound_nodes"]:
            return [(places[tensor.layer], None), *order]
        call = _call(entry, title)
        source = _only_source(call, title)
        order.insert(0, (places[tensor.layer], _mask(call.keywords.get("mask"), entries, title)))
        tensor = source
    raise damaged("its layers are wired in a circle")


def _only(ends: Any, what: str) -> Tensor:
    listed = list(ends.values()) if isinstance(ends, dict) else ends
    if isinstance(listed[0], str):
        listed = [listed]
    if len(listed) != 1:
        raise cannot_compute(f"The model has {len(listed)} {what}", "Give it only one.")
    name, _, output = listed[0]
    return Tensor(name, output)


def _call(entry: Config, title: str) -> Call:
    node, *others = entry["inbound_nodes"]
    if others:
        raise cannot_compute(f"{title} is used more than once", _ONE_CHAIN)
    if isinstance(node, dict):
        return Call(list(node["args"]), node.get("kwargs", {}))
    # Keras 2: the name, node, output and keywords of each input.
    inputs = [node] if isinstance(node[0], str) else node
    keywords = inputs[0][3] if len(inputs[0]) > 3 else {}
    return Call([Tensor(each[0], each[2]) for each in inputs], keywords)


def _only_source(call: Call, title: str) -> Tensor:
    for key, value in call.keywords.items():
        is_idle = value is None or (key, value) == ("training", False)
        if key != "mask" and not is_idle:
            raise cannot_compute(f"{title} is called with {quoted(key)}", "Call it without that.")
    source = _tensor(call.arguments[0]) if len(call.arguments) == 1 else None
    if source is None:
        raise cannot_compute(f"{title} has several inputs", _ONE_CHAIN)
    return source


def _tensor(written: Any) -> Tensor | None:
    if isinstance(written, Tensor):
        return written
    if isinstance(written, list) and len(written) == 1:
        return _tensor(written[0])
    if isinstance(written, dict) and written.get("class_name") == "__keras_tensor__":
        name, _, output = written["config"]["keras_history"]
        return Tensor(name, output)
    return None


def _mask(written: Any, entries: dict[str, Config], title: str) -> Mask | None:
    if written is None:
        return None
    for _ in entries:
        if not (tensor := _tensor(written)):
            break
        entry = entries[tensor.layer]
        if entry["class_name"] not in {"NotEqual", *_MASK_STEPS}:
            break
        written, *rest = _call(entry, title).arguments
        if entry["class_name"] == "NotEqual" and rest and (source := _tensor(written)):
            return Mask(source.layer, rest[0])
    raise own_mask(title)


def own_mask(title: str) -> Refusal:
    return cannot_compute(f"{title} is given a mask of your own", "Use mask_zero or Masking.")

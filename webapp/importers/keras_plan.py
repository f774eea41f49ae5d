"""What each layer of a Keras model becomes. One that we cannot compute is refused by name."""

from collections.abc import Callable
from dataclasses import dataclass, field

from webapp.engine.run import Summary
from webapp.errors import Refusal
from webapp.importers.keras_cells import RECURRENT, cells_of
from webapp.importers.keras_chain import KerasLayer
from webapp.importers.keras_settings import (
    LOG_SOFTMAX,
    activation,
    cannot_compute,
    check_precision,
    check_settings,
    count,
)
from webapp.importers.keras_weights import Planned
from webapp.importers.keras_wiring import Mask, own_mask
from webapp.importers.wording import quoted

# These act only in training.
_IDLE = {
    "Dropout", "SpatialDropout1D", "GaussianDropout", "AlphaDropout", "GaussianNoise",
    "ActivityRegularization", "Identity",
}  # fmt: skip
_READ = (
    "It reads Embedding, SimpleRNN, GRU, LSTM, Bidirectional and Dense layers, with dropout, "
    "masking, activations and GlobalAveragePooling1D."
)


@dataclass
class Plan:
    """A model's layers as ours, and what lies around them."""

    layers: list[Planned] = field(default_factory=list)
    vectorizer: KerasLayer | None = None
    mask_zero: bool = False
    # The value of a `Masking` layer. After an embedding, it masks the words whose rows have it.
    mask_value: float | None = None
    # Whether there is still a value for each step.
    in_time: bool = True
    summary: Summary = "last step"
    notes: list[str] = field(default_factory=list)

    @property
    def is_recurrent(self) -> bool:
        return any(layer.kind not in {"embedding", "dense"} for layer in self.layers)


def plan_of(chain: list[KerasLayer]) -> Plan:
    """Go through the layers in their order."""
    plan = Plan()
    # The names that the next layer's input goes by, and those of the mask that Keras itself makes.
    sources: list[str] = []
    masks: list[Mask] = []
    for layer in chain:
        if layer.mask and layer.mask not in masks:
            raise own_mask(layer.title)
        _add(plan, layer)
        if layer.kind == "Masking" or layer.config.get("mask_zero"):
            masks = [Mask(name, layer.config.get("mask_value", 0)) for name in sources]
        if layer.kind != "InputLayer":
            sources = []
        sources += layer.names
    if not plan.layers:
        raise Refusal("The model has no layers with weights. Give it at least one.")
    for planned in plan.layers[:-1]:
        if planned.activation == LOG_SOFTMAX:
            raise cannot_compute(f"{planned.source.title} has a log_softmax", "Put that last.")
    return plan


def _add(plan: Plan, layer: KerasLayer) -> None:
    if layer.kind == "InputLayer":
        return
    if layer.kind == "TextVectorization" and not (plan.layers or plan.vectorizer):
        plan.vectorizer = layer
        return
    if layer.kind not in {*_READERS, *_IDLE}:
        raise Refusal(f"{layer.title} is of a kind that Unrolled cannot compute. {_READ}")
    check_precision(layer.config, layer.title)
    if layer.kind in _READERS:
        _READERS[layer.kind](plan, layer)


def _misplaced(layer: KerasLayer, where: str) -> Refusal:
    return Refusal(f"{layer.title} can be computed only {where}. Move it, or leave it out.")


def _embedding(plan: Plan, layer: KerasLayer) -> None:
    check_settings(layer.config, layer.title, {"output_dim", "mask_zero"}, {"sparse": False})
    if plan.layers or plan.mask_value is not None:
        raise _misplaced(layer, "as the first layer, with no Masking before it")
    plan.mask_zero = bool(layer.config.get("mask_zero"))
    plan.layers.append(Planned(layer, "embedding", count(layer.config, "output_dim", layer.title)))


def _masking(plan: Plan, layer: KerasLayer) -> None:
    check_settings(layer.config, layer.title, {"mask_value"}, {})
    if plan.mask_value is not None or any(each.kind != "embedding" for each in plan.layers):
        raise _misplaced(layer, "once, on the input or straight after the embedding")
    plan.mask_value = float(layer.config.get("mask_value", 0))


def _recurrent(plan: Plan, layer: KerasLayer) -> None:
    if not plan.in_time:
        raise _misplaced(layer, "where the layers before it pass on every step")
    cells, plan.in_time = cells_of(layer)
    plan.layers += cells


def _dense(plan: Plan, layer: KerasLayer) -> None:
    config, title = layer.config, layer.title
    check_settings(config, title, {"units", "activation", "use_bias"}, {})
    units, function = count(config, "units", title), activation(config, title, may_be_last=True)
    plan.layers.append(Planned(layer, "dense", units, function, bool(config.get("use_bias", True))))


def _at_each_step(plan: Plan, layer: KerasLayer) -> None:
    check_settings(layer.config, layer.title, {"layer"}, {})
    inner = layer.inner(layer.config["layer"], "layer")
    if inner.kind not in {"Dense", "Activation", "ReLU", *_IDLE}:
        raise cannot_compute(f"{layer.title} wraps {quoted(inner.kind)}", "Wrap a Dense layer.")
    _add(plan, inner)


def _activation(plan: Plan, layer: KerasLayer) -> None:
    check_settings(layer.config, layer.title, {"activation"}, {})
    _activate(plan, layer, activation(layer.config, layer.title, may_be_last=True))


def _relu(plan: Plan, layer: KerasLayer) -> None:
    fixed = {"max_value": None, "negative_slope": 0, "threshold": 0}
    check_settings(layer.config, layer.title, (), fixed)
    _activate(plan, layer, "relu")


def _softmax(plan: Plan, layer: KerasLayer) -> None:
    check_settings(layer.config, layer.title, (), {"axis": -1})
    if plan.in_time and (plan.mask_zero or plan.mask_value is not None):
        # This layer would apply the mask of the steps to the classes.
        raise cannot_compute(f"{layer.title} gets a mask", "Use Activation('softmax').")
    _activate(plan, layer, "softmax")


def _activate(plan: Plan, layer: KerasLayer, function: str) -> None:
    if function == "linear":
        return
    if not plan.layers:
        raise _misplaced(layer, "after a layer with weights")
    last = plan.layers[-1]
    if last.kind == "dense" and last.activation == "linear":
        last.activation = function
        return
    units = 2 * last.units if last.backward else last.units
    plan.layers.append(Planned(layer, "dense", units, function, is_identity=True))
    plan.notes.append(
        f"{layer.title} is shown as a dense layer whose weights pass each number on unchanged, "
        "which adds to the count of parameters."
    )


def _mean(plan: Plan, layer: KerasLayer) -> None:
    fixed = {"data_format": "channels_last", "keepdims": False}
    check_settings(layer.config, layer.title, (), fixed)
    if not (plan.in_time and plan.layers) or plan.layers[-1].kind in {"embedding", "dense"}:
        raise _misplaced(layer, "straight after a recurrent layer that passes on every step")
    plan.in_time, plan.summary = False, "mean of steps"


def _flatten(plan: Plan, layer: KerasLayer) -> None:
    if plan.in_time and plan.layers and (plan.is_recurrent or plan.layers[0].kind == "embedding"):
        raise cannot_compute(
            f"{layer.title} lays all steps side by side",
            "Use the last state of a recurrent layer, or GlobalAveragePooling1D after one.",
        )


_READERS: dict[str, Callable[[Plan, KerasLayer], None]] = {
    **dict.fromkeys(RECURRENT, _recurrent),
    "Embedding": _embedding,
    "Masking": _masking,
    "Dense": _dense,
    "TimeDistributed": _at_each_step,
    "Activation": _activation,
    "ReLU": _relu,
    "Softmax": _softmax,
    "GlobalAveragePooling1D": _mean,
    "Flatten": _flatten,
}

"""A Keras model in memory, read by the same description that its file would hold."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webapp.engine.layers import Embedding
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.importers.found import Found
from webapp.importers.keras_chain import KerasLayer, chain_of
from webapp.importers.keras_model import MASK_READERS, Source, found_in
from webapp.importers.keras_settings import Config, cannot_compute, is_from_keras
from webapp.importers.keras_weights import Planned, Stored, shared_out
from webapp.importers.wording import quoted


def read(model: Any) -> Found:
    """A model of the user's own class is taken as its layers in order, which the door checks."""
    if not (model.built and model.weights):
        raise Refusal("The model has no weights yet. Train it, or call it on one input first.")
    chain = chain_of(_description(model))
    readers = (_layer_at(model, layer.names) for layer in chain if layer.kind in MASK_READERS)
    found = found_in(
        Source(
            chain,
            store=partial(_arrays, model),
            words_of=partial(_words_of, model),
            loss=_loss(getattr(model, "loss", None)),
            drops_masks=not all(layer.supports_masking for layer in readers),
        )
    )
    if found.lexicon:
        found.call_on_text = partial(_on_text, model)
    else:
        found.call = partial(_on_numbers, model, found)
    return found


def _description(layer: Any) -> Config:
    kind = type(layer)
    entry = {"class_name": kind.__name__, "module": kind.__module__, "config": {"name": layer.name}}
    if hasattr(layer, "layers") and not is_from_keras(kind.__module__):
        config = {"name": layer.name, "layers": list(map(_description, layer.layers))}
        return {"class_name": "Sequential", "config": config}
    if not is_from_keras(kind.__module__):
        return entry
    try:
        return entry | {"config": layer.get_config()}
    except Exception as error:
        own = next(_own_classes(layer), None)
        what = f"the layer {quoted(own)}" if own else "a layer or function"
        raise cannot_compute(f"The model has {what} of your own", "Use Keras’s layers.") from error


def _own_classes(layer: Any) -> Iterator[str]:
    if not is_from_keras(type(layer).__module__):
        yield type(layer).__name__
    for inner in getattr(layer, "layers", []):
        yield from _own_classes(inner)


def _loss(loss: Any) -> object:
    if isinstance(loss, list | tuple | dict):
        return [_loss(each) for each in (loss.values() if isinstance(loss, dict) else loss)]
    if hasattr(loss, "get_config") and not isinstance(loss, type):
        return {"class_name": type(loss).__name__, "from_logits": _from_logits(loss)}
    return getattr(loss, "__name__", loss)


def _from_logits(loss: Any) -> bool:
    return is_from_keras(type(loss).__module__) and bool(loss.get_config().get("from_logits"))


def _layer_at(model: Any, names: tuple[str, ...]) -> Any:
    for name in names:
        model = model.get_layer(name)
    return model


def _arrays(model: Any, plan: list[Planned]) -> list[list[Stored]]:
    result = []
    for names in dict.fromkeys(planned.source.names for planned in plan):
        within = [planned for planned in plan if planned.source.names == names]
        variables = _layer_at(model, names).weights
        if len(variables) != sum(len(planned.keys) for planned in within):
            raise Refusal(
                f"{within[0].source.title} has never run, or runs more than once. "
                "Use each layer once, or remove it."
            )
        arrays = [Stored(tuple(each.shape), partial(_as_array, each)) for each in variables]
        result += shared_out(arrays, within)
    return result


def _words_of(model: Any, layer: KerasLayer) -> list[str]:
    return list(map(str, _layer_at(model, layer.names).get_vocabulary()))


def _as_array(tensor: Any) -> Array:
    """From a tensor or variable of any backend."""
    value = getattr(tensor, "value", None)
    if hasattr(value, "detach"):
        tensor = value
    if hasattr(tensor, "detach"):
        tensor = tensor.detach().cpu()
    return np.array(tensor.numpy() if hasattr(tensor, "numpy") else tensor, float)


def _rows(output: Any) -> Array:
    if isinstance(output, list | tuple | dict):
        output = next(iter(output.values() if isinstance(output, dict) else output))
    array = _as_array(output)
    return array.reshape(-1, array.shape[-1] if array.ndim > 1 else 1)


def _on_numbers(model: Any, found: Found, given: NDArray[Any]) -> Array:
    reads_indices = isinstance(found.network.layers[0], Embedding)
    batch = given.astype(np.int32 if reads_indices else np.float32)
    return _rows(model(batch[None] if found.network.cell else batch, training=False))


def _on_text(model: Any, sentence: str) -> Array:
    # A `TextVectorization` has imported it already.
    batch = sys.modules["tensorflow"].constant([sentence])
    shapes = [tensor.shape for tensor in getattr(model, "inputs", None) or []]
    is_column = bool(shapes) and len(shapes[0]) == 2
    return _rows(model(batch[:, None] if is_column else batch, training=False))

"""A Keras model's description and weights, from wherever they came, as a `Found`."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from webapp import limits
from webapp.engine.layers import Embedding, Layer
from webapp.engine.network import Network
from webapp.engine.padding import Padding
from webapp.errors import Refusal
from webapp.importers import keras_text, word_rows
from webapp.importers.found import Found
from webapp.importers.keras_cells import RECURRENT
from webapp.importers.keras_chain import KerasLayer, declared_shape
from webapp.importers.keras_plan import Plan, plan_of
from webapp.importers.keras_settings import LOG_SOFTMAX, cannot_compute
from webapp.importers.keras_weights import Store, layers_of
from webapp.importers.reading import masking
from webapp.importers.wording import damaged, quoted

# A description may hold a vocabulary.
DESCRIPTION_BYTES = 4 * limits.LISTED_BYTES
MASK_READERS = {*RECURRENT, "TimeDistributed"}
_MEAN = "GlobalAveragePooling1D"
_REGRESSION = ("meansquared", "meanabsolute", "mse", "mae", "mape", "msle", "huber", "logcosh")


class Source(NamedTuple):
    """What a file or a live model offers."""

    chain: list[KerasLayer]
    store: Store
    # A `TextVectorization`'s words, if they can be had.
    words_of: Callable[[KerasLayer], list[str] | None]
    # The loss that it was compiled with, as Keras writes it.
    loss: Any
    # Whether the mask ends at a layer that reads it, so that those after it see the padding.
    drops_masks: bool


def drops_masks(version: object) -> bool:
    """Whether a file's version of Keras is one in which no recurrent layer passes a mask on."""
    return [int(part) for part in re.findall(r"\d+", str(version))[:2]] >= [3, 16]


def described(text: str | bytes) -> Any:
    """A description's JSON, which Keras may write with NaN or Infinity in it."""
    limits.check(len(text), DESCRIPTION_BYTES, "The description of the layers", "bytes")
    return json.loads(text)


@contextmanager
def trusting_description() -> Iterator[None]:
    """The readers expect a description as Keras writes it. Any other is damaged."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError) as e:
        raise damaged("its description of the layers cannot be read") from e


def found_in(source: Source) -> Found:
    """The network, and all that the model says of its input and output."""
    plan = plan_of(source.chain)
    is_logarithm = plan.layers[-1].activation == LOG_SOFTMAX
    if is_logarithm:
        if plan.layers[-1].units == 1:
            raise cannot_compute("The model ends in a log_softmax of one unit", "Use a sigmoid.")
        plan.layers[-1].activation = "linear"
    length = _length(plan, source.chain)
    layers = layers_of(plan.layers, source.store)
    _check_finite(layers)
    network = Network(layers, plan.in_time and plan.is_recurrent, plan.summary)
    found = Found(framework="Keras", network=network, length=length, notes=plan.notes)
    found.mask = _mask(plan, layers[0])
    if found.mask is not None and source.drops_masks and _mask_ends_early(source.chain):
        found.mask_ends_early = True
        found.notes.append(
            "This version of Keras does not pass a mask on from a recurrent layer, so only the "
            "first one skips padding. The same is done here."
        )
    found.scores = "log-probabilities" if is_logarithm else _scores(source.loss, layers[-1])
    unbiased = (planned.source.names[-1] for planned in plan.layers if not planned.has_bias)
    for name in dict.fromkeys(unbiased):
        found.notes.append(f"The layer {quoted(name)} has no bias, so one of zeros is shown.")
    if plan.vectorizer:
        _add_words(found, plan.vectorizer, source.words_of(plan.vectorizer))
    return found


def _check_finite(layers: list[Layer]) -> None:
    if not all(np.isfinite(array).all() for layer in layers for array in layer.arrays.values()):
        raise Refusal(
            "Some of the model’s weights are NaN or infinite, as when training has diverged. "
            "Train it again, with a lower learning rate or clipped gradients."
        )


def _length(plan: Plan, chain: list[KerasLayer]) -> int | None:
    if plan.vectorizer:
        return None
    first, shape = plan.layers[0], declared_shape(chain)
    rank = 2 if plan.is_recurrent and first.kind != "embedding" else 1
    if shape is not None and len(shape) != rank:
        raise cannot_compute(
            f"The model’s input has the shape {quoted(tuple(shape))}",
            "Give it one sequence of indices or of rows, or one row of numbers.",
        )
    length = (shape and shape[0]) or first.source.config.get("input_length")
    return length if plan.is_recurrent and isinstance(length, int) and length > 0 else None


def _mask(plan: Plan, first: Layer) -> float | None:
    if plan.mask_value is None:
        return 0 if plan.mask_zero else None
    if not plan.is_recurrent or not np.isfinite(plan.mask_value):
        raise cannot_compute(
            "The model has a Masking layer with no recurrent layer or no finite value",
            "Leave it out.",
        )
    if not isinstance(first, Embedding):
        return plan.mask_value
    # This mask takes the place of the embedding's own.
    rows = np.flatnonzero((first.arrays["W"] == np.float32(plan.mask_value)).all(axis=1))
    if len(rows) > 1:
        raise cannot_compute(
            f"The Masking layer skips {len(rows):,} different words", "Use mask_zero instead."
        )
    if not len(rows):
        plan.notes.append("The Masking layer skips nothing: no row of the embedding has its value.")
    return int(rows[0]) if len(rows) else None


def _mask_ends_early(chain: list[KerasLayer]) -> bool:
    """Whether a layer that would skip the masked steps comes after one that drops the mask."""
    first, *later = (layer for layer in chain if layer.kind in {*MASK_READERS, _MEAN})
    if not any(layer.kind in {*RECURRENT, _MEAN} for layer in later):
        return False
    if first.kind in {"TimeDistributed", "RNN"} or first.config.get("zero_output_for_mask"):
        raise cannot_compute(f"{first.title} ends the mask", "Train the model without the mask.")
    return True


def _scores(loss: Any, last: Layer) -> Literal["logits", "numbers"] | None:
    written = json.dumps(loss, default=str).lower().replace("_", "")
    if '"fromlogits": true' in written:
        # Several units with a binary loss are each a question of their own, and not classes.
        return "numbers" if "binary" in written and last.units > 1 else "logits"
    return "numbers" if any(f'"{name}' in written for name in _REGRESSION) else None


def _add_words(found: Found, layer: KerasLayer, words: list[str] | None) -> None:
    splitting, length = keras_text.vectorizer_rules(layer.config, layer.title)
    embedding = found.network.layers[0]
    if not isinstance(embedding, Embedding):
        raise cannot_compute(f"{layer.title} has no Embedding after it", "Add one.")
    words = words or keras_text.listed_words(layer.config)
    if len(words) <= len(keras_text.RESERVED):
        raise Refusal(
            f"{layer.title} has no vocabulary here. Adapt it, and save the model as .keras, "
            "since an .h5 file leaves the words out."
        )
    if len(words) > embedding.width:
        raise Refusal(
            f"{layer.title} has {len(words):,} words, but the embedding has only "
            f"{embedding.width:,} rows. Give the embedding a row for each."
        )
    limits.check(embedding.width, limits.LISTED_WORDS, "The model", "rows for words")
    rows = word_rows.filled(dict(enumerate(words)), embedding.width, [(0, "pad")])
    rules = masking(found, replace(splitting.rules, most=length, keep="first"))
    found.lexicon = splitting.lexicon(rows, rules)
    found.padding = Padding(length, "after") if length else None

"""An imported model against the framework that it came from, on the same inputs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from webapp import limits
from webapp.engine.activations import log_softmax
from webapp.engine.layers import Embedding
from webapp.engine.padding import Padding
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.importers.found import Found
from webapp.importers.reading import Reading, padding_that_counts
from webapp.models.model import Model
from webapp.runs.checked import run_model
from webapp.runs.trace import returned

TOLERANCE = 1e-5
# The pages show three decimals.
_VISIBLE = 1e-4
LENGTHS = (1, 2, 3, 5, 8, 13)
_NO_WORD = "\0"
# Ours, then the framework's.
Pair = tuple[Array, Array]
Call = Callable[[NDArray[Any]], Array]


def checked(model: Model, found: Found, reading: Reading) -> list[str]:
    """Notes on how closely the two agree. If they do not, a refusal."""
    if found.call_on_text:
        pairs = list(_on_sentences(model, _guarded(found.call_on_text, found)))
    elif found.call and isinstance(model.network.layers[0], Embedding):
        pairs = list(_on_indices(model, found, _guarded(found.call, found), reading))
    elif found.call:
        pairs = list(_on_numbers(model, found, _guarded(found.call, found)))
    else:
        return _unchecked(model, found)
    for ours, theirs in pairs:
        if ours.shape != theirs.shape:
            raise _mismatch(f"have the shape {ours.shape}, and the model’s {theirs.shape}")
    gap = float(np.max([_gap(ours, theirs) for ours, theirs in pairs]))
    if gap <= TOLERANCE:
        how = f"differ by at most {gap:.1e}" if gap else "are the same"
        note = f"Checked against {found.framework} on {len(pairs)} inputs: the outputs {how}."
        if model.lexicon.vocabulary and not found.call_on_text:
            note += (
                " Both got the same indices. How a sentence is split and padded is only assumed, "
                "so compare one with your notebook."
            )
        return [note]
    if _magnified_rounding(model) > TOLERANCE:
        raise Refusal(
            f"The model was not imported: its outputs differ from {found.framework}’s by "
            f"{gap:.2g}, as its loop magnifies the smallest rounding over its many steps of "
            "padding. Train it with a mask, with less padding, or with a GRU or an LSTM."
        )
    raise _mismatch(f"differ from {found.framework}’s by {gap:.2g}")


def _unchecked(model: Model, found: Found) -> list[str]:
    notes = [
        f"Read from a file, it was not checked against {found.framework}. Try an input in both."
    ]
    if (gap := _magnified_rounding(model)) > _VISIBLE:
        notes.append(
            "Over its steps of padding, this network magnifies the smallest rounding, so its "
            f"outputs may differ from {found.framework}’s by {gap:.1g} or more."
        )
    return notes


def _magnified_rounding(model: Model) -> float:
    """How far a padded word's outputs move if the weights move by float32's last digit."""
    network, rng = model.network, np.random.default_rng(0)
    if network.padding is None:
        return 0.0

    def nudged(array: Array) -> Array:
        return array * (1 + np.finfo(np.float32).eps * rng.uniform(-1, 1, array.shape))

    layers = [
        replace(layer, arrays=layer.arrays | {"U": nudged(layer.arrays["U"])})
        if "U" in layer.arrays
        else layer
        for layer in network.layers
    ]
    sentence = [[network.layers[0].width - 1]]
    return _gap(replace(network, layers=layers).outputs(sentence), network.outputs(sentence))


def _gap(ours: Array, theirs: Array) -> float:
    """The largest difference; for outputs beyond ±1, as a share of the largest."""
    with np.errstate(all="ignore"):
        return float(np.abs(ours - theirs).max() / max(1.0, np.abs(theirs).max()))


def _mismatch(how: str) -> Refusal:
    return Refusal(
        f"The model was not imported: run one after another, its layers give outputs that {how}. "
        "If it computes something besides its layers, take that out. If it is on a GPU, which "
        "may round more coarsely, load it on the CPU."
    )


def _guarded[Input](call: Callable[[Input], Array], found: Found) -> Callable[[Input], Array]:
    def guarded(given: Input) -> Array:
        try:
            return np.asarray(call(given), float)
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(
                f"The model cannot be checked: {found.framework} raised {type(error).__name__} on "
                "a trial input. Make it run on one sequence, with no other argument."
            ) from error

    return guarded


def _on_indices(model: Model, found: Found, call: Call, reading: Reading) -> Iterator[Pair]:
    rng, words = np.random.default_rng(0), model.lexicon.vocabulary
    padding = reading.padding
    if found.length:
        # The framework may take no other length, whatever was chosen.
        side = reading.options.padding or "before"
        padding = Padding(found.length, side, padding.row if padding else int(found.mask or 0))
    model = _padded_otherwise(model, padding_that_counts(found, padding))
    rules = model.lexicon.preprocessing
    opening = [rules.start] if rules and rules.start is not None else []
    room = (padding.length if padding else limits.WORDS) - len(opening)
    unmasked = [row for row in range(len(words)) if row != found.mask]
    # The framework's call takes the masked index for padding, wherever it stands.
    is_usable = found.mask is None or (
        rules and rules.mask is not None and not rules.mask_ends_early
    )
    for length in LENGTHS:
        indices = rng.choice(unmasked or [0], max(1, min(length, room))).tolist()
        if len(indices) > 2 and is_usable:
            indices[1] = int(found.mask or found.padding_row or 0)
        typed = [words[index] for index in indices]
        unknown = rules and rules.unknown
        if len(indices) > 3 and isinstance(unknown, int) and (is_usable or unknown != found.mask):
            indices[2], typed[2] = unknown, _NO_WORD
        given = np.array(_with_padding(opening + indices, padding))
        theirs = call(given)
        if model.network.every_step and len(theirs) == len(given):
            is_word = _with_padding([1] * len(opening + indices), padding, filler=0)
            theirs = theirs[np.array(is_word, bool) & (given != found.mask)]
        yield returned(run_model(model, typed, None)), theirs


def _padded_otherwise(model: Model, padding: Padding | None) -> Model:
    network = replace(model.network, padding=padding)
    rules = model.lexicon.preprocessing
    uncut = rules and msgspec.structs.replace(rules, most=None)
    return replace(model, network=network, lexicon=replace(model.lexicon, preprocessing=uncut))


def _with_padding(
    items: list[int], padding: Padding | None, filler: int | None = None
) -> list[int]:
    if padding is None:
        return items
    stretch = [padding.row if filler is None else filler] * padding.count(len(items))
    return stretch + items if padding.side == "before" else items + stretch


def _on_numbers(model: Model, found: Found, call: Call) -> Iterator[Pair]:
    rng, network = np.random.default_rng(0), model.network
    for length in LENGTHS:
        steps = found.length if found.length and network.cell else length
        rows = rng.normal(size=(steps, network.layers[0].width)).astype(np.float32).astype(float)
        kept = np.ones(steps, bool)
        if found.mask is not None and not found.mask_ends_early and steps > 2:
            rows[1], kept[1] = found.mask, False
        theirs = call(rows)
        if network.every_step and len(theirs) == steps:
            theirs = theirs[kept]
        yield _fed(model, found, rows[kept]), theirs


def _fed(model: Model, found: Found, rows: Array) -> Array:
    if len(rows) <= limits.ROWS:
        return returned(run_model(model, None, rows.tolist()))
    # The framework insists on more rows than a run may have, so only the layers are checked.
    outputs = found.network.feed(rows).outputs
    return log_softmax(outputs) if found.scores == "log-probabilities" else outputs


def _on_sentences(model: Model, call: Callable[[str], Array]) -> Iterator[Pair]:
    rng, lexicon = np.random.default_rng(0), model.lexicon
    known = [word for word in lexicon.vocabulary if word.isalnum()] or ["a"]
    for length in LENGTHS:
        words = [known[place] for place in rng.integers(len(known), size=length)]
        sentence = " ".join(words)
        if length > 2:
            sentence = f"{words[0].upper()},  isn't\tÉtÉ-{words[1]} {sentence.title()}!"
        ours = returned(run_model(model, sentence, None))
        theirs = call(sentence)
        yield ours, theirs[: len(ours)] if model.network.every_step else theirs

"""An imported model against the framework that it came from, on the same inputs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from webapp import limits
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
LENGTHS = (1, 2, 3, 5, 8, 13)
_NO_WORD = "\0"
# Ours, then the framework's.
Pair = tuple[Array, Array]
Call = Callable[[NDArray[Any]], Array]


def checked(model: Model, found: Found, reading: Reading) -> str:
    """A note on how closely the two agree. If they do not, a refusal."""
    if found.call_on_text:
        pairs = list(_on_sentences(model, found.call_on_text))
    elif found.call and isinstance(model.network.layers[0], Embedding):
        pairs = list(_on_indices(model, found, _guarded(found.call, found), reading))
    elif found.call:
        pairs = list(_on_numbers(model, found, _guarded(found.call, found)))
    else:
        return (
            f"It was read from the file alone, and not checked against {found.framework}. "
            "Try one input in both."
        )
    gap = float(np.max([_gap(ours, theirs, found) for ours, theirs in pairs]))
    if not gap <= TOLERANCE:
        raise _mismatch(found, f"differ from {found.framework}’s by {gap:.2g}")
    return (
        f"Checked against {found.framework} on {len(pairs)} inputs: "
        f"the outputs differ by at most {max(gap, 1e-16):.0e}."
    )


def _gap(ours: Array, theirs: Array, found: Found) -> float:
    """The largest difference; for outputs beyond ±1, as a share of the largest."""
    if ours.shape != theirs.shape:
        raise _mismatch(found, f"have the shape {ours.shape}, and the model’s {theirs.shape}")
    with np.errstate(all="ignore"):
        return float(np.abs(ours - theirs).max() / max(1.0, np.abs(theirs).max()))


def _mismatch(found: Found, how: str) -> Refusal:
    return Refusal(
        f"The model was not imported: run one after another, its layers give outputs that {how}. "
        "Either it computes something besides its layers, which must be taken out, or it rounds "
        "more coarsely, as on a GPU: then load it on the CPU."
    )


def _guarded(call: Call, found: Found) -> Call:
    def guarded(given: NDArray[Any]) -> Array:
        try:
            return np.asarray(call(given), float)
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(
                f"The model cannot be checked: {found.framework} raised {type(error).__name__} on "
                f"an input of {len(given):,} steps. It must run on one sequence and nothing else."
            ) from error

    return guarded


def _on_indices(model: Model, found: Found, call: Call, reading: Reading) -> Iterator[Pair]:
    rng, words = np.random.default_rng(0), model.lexicon.vocabulary
    padding = reading.padding
    if found.length:
        # The framework may take no other length, whatever was chosen.
        side = reading.options.padding or "before"
        padding = Padding(found.length, side, padding.row if padding else int(found.mask or 0))
    model = _padded_otherwise(model, padding, found.mask)
    rules = model.lexicon.preprocessing
    opening = [rules.start] if rules and rules.start is not None else []
    room = (padding.length if padding else limits.WORDS) - len(opening)
    unmasked = [row for row in range(len(words)) if row != found.mask]
    for length in LENGTHS:
        indices = rng.choice(unmasked or [0], max(1, min(length, room))).tolist()
        if len(indices) > 2:
            indices[1] = int(found.mask or found.padding_row or 0)
        typed = [words[index] for index in indices]
        if len(indices) > 3 and rules and isinstance(rules.unknown, int):
            indices[2], typed[2] = rules.unknown, _NO_WORD
        given = np.array(_with_padding(opening + indices, padding))
        theirs = call(given)
        if model.network.every_step and len(theirs) == len(given):
            is_word = _with_padding([1] * len(opening + indices), padding, filler=0)
            theirs = theirs[np.array(is_word, bool) & (given != found.mask)]
        yield returned(run_model(model, typed, None)), theirs


def _padded_otherwise(model: Model, padding: Padding | None, mask: float | None) -> Model:
    network = replace(model.network, padding=padding_that_counts(model.network, padding, mask))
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
        if found.mask is not None and steps > 2:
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
    if found.scores != "log-probabilities":
        return outputs
    logarithms: Array = outputs - np.logaddexp.reduce(outputs, axis=1, keepdims=True)
    return logarithms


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

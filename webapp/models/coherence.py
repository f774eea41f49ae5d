"""Whether a model's parts belong together: its words, labels, directions and outputs."""

from webapp import limits
from webapp.engine.layers import Cell, Dense, Layer
from webapp.errors import Refusal
from webapp.models.model import Lexicon, Model


def check_coherent(model: Model) -> None:
    """Refuse a model whose layers fit each other, but not the rest of it."""
    network = model.network
    _check_words(model.lexicon)
    if network.every_step and not network.cell:
        raise Refusal("An output at every step needs a recurrent layer. Add one.")
    if network.depends_on_length and not network.cell:
        raise Refusal("Padding, and a summary of the steps, need a recurrent layer. Add one.")
    _check_rows(model)
    if network.padding:
        sums = sum(cell.gate_count * cell.units for _, cell, _ in network.passes(0))
        things = "sums to compute (its padded length × its recurrent units × their gates)"
        limits.check(network.padding.length * sums, limits.PADDED_SUMS, "The model", things)
    if model.writes:
        _check_writer(model)
    _check_labels(model.labels, network.layers[-1])


def check_partner(backward: Layer, before: list[Layer], title: str) -> None:
    """A backward layer is the second half of a layer that reads both ways."""
    partner = before[-1] if before else None
    if (
        not isinstance(partner, Cell)
        or partner.backward
        or (partner.kind, partner.units) != (backward.kind, backward.units)
    ):
        raise Refusal(
            f"{title} reads backward, so it must be a recurrent layer that follows a forward one "
            "of the same type and size."
        )


def _check_words(lexicon: Lexicon) -> None:
    seen: set[str] = set()
    ignored = "capitals" if lexicon.tokeniser == "letters" else "capitals and accents"
    remark = "" if lexicon.preprocessing else f" ({ignored} do not count)"
    for word in lexicon.vocabulary:
        if (key := lexicon.key(word)) in seen:
            raise Refusal(
                f"The vocabulary lists “{word}” twice{remark}. Remove one, with its row of W."
            )
        seen.add(key)


def _check_rows(model: Model) -> None:
    steps, padding = model.lexicon.preprocessing, model.network.padding
    named = {
        "padding": padding and padding.row,
        "start mark": steps and steps.start,
        "row for unknown words": steps and steps.unknown,
    }
    words = len(model.lexicon.vocabulary)
    for name, row in named.items():
        if isinstance(row, int) and row >= words:
            raise Refusal(
                f"The {name} has the index {row:,}, but the vocabulary has only {words:,} words, "
                "counted from 0."
            )


def _check_writer(model: Model) -> None:
    network, lexicon, last = model.network, model.lexicon, model.network.layers[-1]
    words = len(lexicon.vocabulary)
    needs = {
        "its end mark in the vocabulary": lexicon.end_mark in lexicon.vocabulary,
        "an output at every step": network.every_step,
        "no backward layer, which would see the answer": not network.both_ways,
        f"a dense last layer with a softmax of {words:,} units, one for each token": (
            isinstance(last, Dense) and (last.activation, last.units) == ("softmax", words)
        ),
        "no labels, as its classes are its tokens": not model.labels,
        "no stop words": not lexicon.stop_words,
        "no preprocessing or padding": not (lexicon.preprocessing or network.padding),
    }
    for need, is_met in needs.items():
        if not is_met:
            raise Refusal(f"A model with an end mark writes, and so needs {need}.")


def _check_labels(labels: list[str], last: Layer) -> None:
    limits.check(sum(map(len, labels)), limits.LABEL_CHARACTERS, "The list of labels", "characters")
    units = 2 * last.units if last.backward else last.units
    classes = max(2, units)
    lone_softmax = last.activation == "softmax" and len(labels) == units
    if labels and len(labels) != classes and not lone_softmax:
        raise Refusal(
            f"The model has {len(labels)} labels, but its last layer has {units} units "
            f"and so needs {classes}."
        )

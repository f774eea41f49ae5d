"""The lecture networks: small enough, and rounded enough, to check by hand."""

from itertools import product

import numpy as np

from scripts.shipped.examples import NEGATIVE, NEUTRAL, POSITIVE
from scripts.shipped.networks import LABELS, Layers, build, round_weights
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.layers import GatedCell
from webapp.engine.run import Run
from webapp.engine.training import Adam, train_step
from webapp.engine.values import Array
from webapp.models.model import Lexicon, Model

WORDS = ["the", "food", "good", "bad", "not"]
EPOCHS = 1500

_SUBJECTS = ("", "food", "the food", "food is", "the food is")
_NO_OPINION = "the, food, the food, the food is, food is, is the food, not, the food is not"
_NEITHER = ("not good not bad", "not bad not good")


def phrases() -> dict[str, float]:
    """Every sensible phrase of the lecture's words, with its target. Model-labelled."""
    opinions = read_labelled(SETS["lecture"].path.read_bytes()).examples
    targets = [(NEGATIVE, POSITIVE)[target] for target in opinions.targets]
    return (
        dict(zip(opinions.texts, targets, strict=True))
        | dict.fromkeys(map(str.strip, map(" ".join, product(_SUBJECTS, _NEITHER))), NEUTRAL)
        | dict.fromkeys(_NO_OPINION.split(", "), NEUTRAL)
    )


def train(layers: Layers, seeds: int, *, with_is: bool = False) -> Model:
    """Of the seeds that get every phrase right with rounded weights, the liveliest."""
    lexicon = Lexicon([*WORDS, "is"]) if with_is else Lexicon(WORDS, ["is"])
    networks = [build(layers, len(lexicon.vocabulary), seed) for seed in range(seeds)]
    gated = isinstance(networks[0].cell, GatedCell)
    texts = phrases()
    if gated:
        texts |= {f"{text} the food": y for text, y in texts.items() if "food" not in text}
    sentences = [[t.index for t in lexicon.tokens(text) if t.status == "known"] for text in texts]
    targets = np.array(list(texts.values()))
    if not networks[0].cell:
        # Phrases that counts cannot tell apart, and that disagree, are a tie.
        counts = [
            sorted(word for word in words if word >= WORDS.index("good")) for words in sentences
        ]
        tied = [np.ptp(targets[[other == bag for other in counts]]) > 0 for bag in counts]
        targets[tied] = NEUTRAL
    # Decay keeps weights small, but too much kills ReLUs. A phrase may miss by the tolerance.
    decay, tolerance = (0.07, 0.16) if networks[0].cell else (0.03, 0.07)
    for network in networks:
        for layer in network.layers:
            if layer.activation == "relu":
                layer.arrays["b"] += 1.0  # start every unit switched on
        optimiser = Adam(0.0, clip=1.0, decay=decay)
        for epoch in range(EPOCHS):
            optimiser.rate = 0.03 * (1 - epoch / EPOCHS)
            train_step(network, optimiser, sentences, targets)
            if isinstance(network.cell, GatedCell):
                _keep_readable(network.cell)
        round_weights(network, 1)
    runs = [network.read(sentences) for network in networks]
    errors = [np.abs(run.outputs[:, 0] - targets).max() for run in runs]
    passed = [k for k, error in enumerate(errors) if error <= max(tolerance, min(errors))]
    interest = _gate_travel if gated else _liveliness
    return Model(networks[max(passed, key=lambda k: interest(runs[k]))], lexicon, LABELS)


def _keep_readable(cell: GatedCell) -> None:
    """Bound the weights, and make the keeping gate open on "the" and "food" and close on "not"."""
    for array in cell.arrays.values():
        array.clip(-4, 4, out=array)
    W, U, b = (cell.blocks()[f"{part}_{cell.keeping_gate}"].of(cell.arrays) for part in "WUb")
    W[:2] = W[:2].clip(2.5, None)
    W[WORDS.index("not"), 0] = min(W[WORDS.index("not"), 0], -2.5)
    U.clip(-1, 1, out=U)
    b.clip(0, 1, out=b)


def _gate_travel(run: Run) -> float:
    """How much the stillest gate moves from word to word, as a mean over its units."""
    gates: dict[str, list[Array]] = {}
    for value in run.tape.values:
        if value.op.name == "sigmoid" and value is not run.output:
            gates.setdefault(value.name, []).append(value.data)
    return min(float(np.vstack(rows).std(axis=0).mean()) for rows in gates.values())


def _liveliness(run: Run) -> float:
    """The mean slope of the stillest hidden unit. Dead or saturated units make a dull picture."""
    slopes: dict[int, list[Array]] = {}
    for value in run.tape.values:
        if value.op.name in ACTIVATIONS and value is not run.output:
            slope = ACTIVATIONS[value.op.name].backward(value.data, np.ones_like(value.data))
            slopes.setdefault(value.layer, []).append(slope)
    return min(float(np.vstack(rows).mean(axis=0).min()) for rows in slopes.values())

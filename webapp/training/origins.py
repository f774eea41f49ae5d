"""The network that training starts from, before it is fitted to the data's words."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.engine.values import Array, Indices
from webapp.errors import Refusal
from webapp.explain.recipes import model_of
from webapp.explain.request import Recipe
from webapp.models.catalogue import TITLES, shipped
from webapp.models.model import Lexicon, Model
from webapp.training import rows
from webapp.training.plan import Count, Epochs, Optimiser, Rate, Seed, Size

FEEDFORWARD = "feedforward"
# The share of sample rows that shipped weights must get right to be worth starting from.
AGREEMENT = 0.7
# Classes whose mean P(positive) differ by less than this are about subjects, not opinions.
OPINIONATED = 0.3
SAMPLE_CHARACTERS = 300


class Choices(msgspec.Struct, kw_only=True):
    """What the user decides. None leaves it to the size of the data and the kind of start."""

    cell: str = "rnn"
    # A network of the user's own, which takes the place of `cell`.
    network: Recipe | None = None
    random: bool = False
    optimiser: Optimiser = "adam"
    rate: Rate | None = None
    epochs: Epochs | None = None
    seed: Seed = 0


class Survey(msgspec.Struct):
    """What must be known of the data to build a network for it."""

    classes: Annotated[list[str], Meta(min_length=2)]
    training: Size
    held_out: Count
    counts: dict[str, Size]
    held_out_words: list[str]
    sample: Annotated[list[tuple[str, Count]], Meta(min_length=1, max_length=rows.SAMPLE)]


@dataclass
class Origin:
    """A model, perhaps a shipped one and so not to be changed, and how much it knows already."""

    model: Model
    knows: Literal["nothing", "words", "task"]
    notes: list[str] = field(default_factory=list)


def kinds() -> list[str]:
    """What `Choices.cell` may be."""
    return [*CELLS, FEEDFORWARD]


def origin_of(choices: Choices, survey: Survey) -> Origin:
    """The same origin for the same choices and data."""
    limits.check(len(survey.classes), limits.UNITS, "The data", "classes")
    letters = sum(map(len, survey.classes))
    limits.check(letters, limits.LABEL_CHARACTERS, "The list of labels", "characters")
    if choices.cell not in kinds():
        raise Refusal(f"There is no cell “{choices.cell[:20]}”. Use one of: {', '.join(kinds())}.")
    rng = np.random.default_rng(choices.seed)
    lecture = shipped("lecture").lexicon
    if choices.network:
        origin = _own(model_of(choices.network).model, rng, random=choices.random)
    elif survey.counts.keys() <= {*lecture.vocabulary, *lecture.stop_words}:
        hidden = _hidden(choices.cell, len(lecture.vocabulary), 3, rng)
        origin = Origin(Model(Network([hidden]), lecture), "nothing")
        origin.notes.append("The lecture’s five one-hot words always start from random weights.")
    elif choices.random:
        layers = _body(choices.cell, Embedding.random(1, 12, "linear", rng), rng)
        origin = Origin(Model(Network(layers)), "nothing", ["Starts from random weights."])
    else:
        origin = _from_shipped(choices.cell, survey, rng)
    _fit_output(origin, len(survey.classes), rng, own=bool(choices.network))
    return origin


def _own(model: Model, rng: np.random.Generator, *, random: bool) -> Origin:
    if not random:
        note = "Starts from your network’s own weights, edits included."
        return Origin(model, "nothing" if model.untrained else "task", [note])
    layers = [type(k).random(k.width, k.units, k.activation, rng) for k in model.network.layers]
    note = "Starts from random weights, in the shape of your network."
    return Origin(replace(model, network=Network(layers)), "nothing", [note])


def _hidden(cell: str, width: int, units: int, rng: np.random.Generator) -> Layer:
    return CELLS.get(cell, Dense).random(width, units, "tanh", rng)


def _body(cell: str, vectors: Layer, rng: np.random.Generator) -> list[Layer]:
    """Word vectors, and a new layer to read them. Without a cell, it reads their sum."""
    hidden = _hidden(cell, vectors.units, vectors.units, rng)
    if (U := hidden.arrays.get("U")) is not None and U.shape[0] == U.shape[1]:
        # Near the identity, a square U keeps its state over words that say nothing.
        U[:] = 0.8 * np.eye(len(U)) + 0.1 * U
    hidden.arrays["W"] *= 0.5
    return [vectors, hidden]


def _from_shipped(cell: str, survey: Survey, rng: np.random.Generator) -> Origin:
    if (name := f"reviews-{cell}") in TITLES and len(survey.classes) == 2:
        model = shipped(name)
        agreement = _agreement(model.network, model.lexicon, survey)
        if max(agreement, 1 - agreement) >= AGREEMENT:
            *body, last = model.network.layers
            sign = 1 if agreement > 1 / 2 else -1
            last = replace(last, arrays={key: sign * array for key, array in last.arrays.items()})
            note = (
                f"Starts from the weights of {model.name}, which already sorts these classes, "
                "so most of the accuracy was learned from other reviews."
            )
            return Origin(Model(Network([*body, last]), model.lexicon), "task", [note])
    model = shipped("reviews-rnn")
    positive, targets = _opinions(model.network, model.lexicon, survey)
    if np.ptp([positive[targets == k].mean() for k in set(targets.tolist())]) < OPINIONATED:
        model = shipped("topics")
    note = f"Starts from the word vectors of {model.name}; the other weights are random."
    layers = _body(cell, model.network.layers[0], rng)
    return Origin(Model(Network(layers), model.lexicon), "words", [note])


def _opinions(network: Network, lexicon: Lexicon, survey: Survey) -> tuple[Array, Indices]:
    """P(positive) and the class of each sample row."""
    sentences = rows.encode(lexicon, [text[:SAMPLE_CHARACTERS] for text, _ in survey.sample])
    return network.read(sentences).outputs[:, 0], np.array([target for _, target in survey.sample])


def _agreement(network: Network, lexicon: Lexicon, survey: Survey) -> float:
    """Judged on the sentences, since the names of classes may be anything."""
    p, targets = _opinions(network, lexicon, survey)
    positive = p > 1 / 2
    # Each class counts equally, or always giving the commoner answer would pass.
    shares = [np.mean(positive[targets == k] == k) if k in targets else 0.5 for k in (0, 1)]
    return float(np.mean(shares))


def _fit_output(origin: Origin, classes: int, rng: np.random.Generator, *, own: bool) -> None:
    """End in one sigmoid for two classes, or else a softmax."""
    layers = list(origin.model.network.layers)
    last, wanted = layers[-1], ((1, "sigmoid") if classes == 2 else (classes, "softmax"))
    if isinstance(last, Dense) and (last.units, last.activation) in {wanted, (classes, "softmax")}:
        return
    replaced = own and isinstance(last, Dense)
    width = layers.pop().width if replaced else last.units
    layers.append(Dense.random(width, *wanted, rng))
    limits.check(len(layers), limits.LAYERS, "With an output layer, the network", "layers")
    origin.model = replace(origin.model, network=Network(layers))
    if own:
        origin.knows = "words" if origin.knows == "task" else origin.knows
        origin.notes.append(f"It has a new output layer for the {classes} classes.")

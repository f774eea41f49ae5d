"""A network as the Customise form describes it, and a new one built from that description."""

import math
import re
from typing import Literal

import msgspec
import numpy as np

from webapp import limits
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.models.catalogue import shipped
from webapp.models.model import Lexicon, Model
from webapp.text.words import fold, split_words

# One decimal is easy to follow by hand, but too coarse for the small weights of a wide layer.
WIDEST_BY_HAND = 8


class Design(msgspec.Struct, kw_only=True):
    """The form's fields, with lists of words as they are typed."""

    source: Literal["lecture", "typed", "numbers"] = "lecture"
    sentences: str = "The food is good.\nThe service is not bad."
    stop_words: str = "is"
    width: int = 2
    encoding: Literal["one-hot", "embedding"] = "one-hot"
    embedding: int = 2
    # Empty for a feedforward network.
    cell: str = ""
    # Which form of the cell, as `Layer.variant` counts them. A cell with one form ignores it.
    variant: int = 0
    # The units and activation of each layer between embedding and output, any cell first.
    hidden: list[tuple[int, str]] = []
    output: Literal["two", "several", "numbers", "state"] = "two"
    pair: str = "negative, positive"
    classes: str = "negative, neutral, positive"
    outputs: int = 1
    activation: str = "sigmoid"
    seed: int = 0

    def labels(self) -> list[str]:
        """The names of the classes, if the output has any."""
        if self.output not in {"two", "several"}:
            return []
        typed = self.pair if self.output == "two" else self.classes
        parts = re.split(r"[,\n]" if "," in typed else r"[;\n]", typed)
        names = [name.strip() for name in parts if name.strip()]
        if self.output == "two" and len(names) != 2:
            raise Refusal("Two classes need two names with a comma between, such as: no, yes.")
        if len(names) < 2:
            raise Refusal("Name at least two classes, with commas between them.")
        if len(set(names)) < len(names):
            raise Refusal("Two classes have the same name. Give each its own.")
        limits.check(
            max(map(len, names)), limits.CLASS_NAME_CHARACTERS, "A class name", "characters"
        )
        return names

    def stops(self) -> list[str]:
        """The words to drop."""
        return _distinct_words(self.stop_words, "The list of stop words")

    def vocabulary(self) -> list[str]:
        """The words to know, in the order in which they first appear."""
        if self.source != "typed":
            return shipped("lecture").lexicon.vocabulary if self.source == "lecture" else []
        stops = set(map(fold, self.stops()))
        words = [w for w in _distinct_words(self.sentences, "The text") if fold(w) not in stops]
        if not words:
            raise Refusal("The text has no words other than stop words. Type a sentence or two.")
        return words

    def plan(self) -> list[tuple[type[Layer], int, str]]:
        """Each layer's type, units and activation."""
        if self.cell and self.cell not in CELLS:
            raise Refusal(f"There is no cell “{self.cell[:20]}”. Use one of: {', '.join(CELLS)}.")
        plan: list[tuple[type[Layer], int, str]] = []
        if self.encoding == "embedding" and self.source != "numbers":
            plan.append((Embedding, self.embedding, "linear"))
        for k, (units, activation) in enumerate(self.hidden):
            plan.append((CELLS[self.cell] if self.cell and not k else Dense, units, activation))
        if self.output != "state":
            units = 1 if self.output == "two" else len(self.labels()) or self.outputs
            plan.append((Dense, units, self.activation))
        if not plan:
            raise Refusal("The network has no layers. Give it an output.")
        limits.check(len(plan), limits.LAYERS, "The network", "layers")
        for number, (_, units, activation) in enumerate(plan, 1):
            _check_size(units, f"Layer {number}", "units")
            if activation not in ACTIVATIONS:
                raise Refusal(f"Layer {number} needs one of: {', '.join(ACTIVATIONS)}.")
        return plan


def design_of(model: Model) -> Design:
    """The form's fields for a model. Those that do not apply to it keep their defaults."""
    design, layers = Design(source="numbers"), list(model.network.layers)
    if words := model.lexicon.vocabulary:
        design.stop_words = ", ".join(model.lexicon.stop_words)
        design.source = "lecture"
        if words != design.vocabulary():
            design.source, design.sentences = "typed", " ".join(words)
    else:
        design.width = layers[0].width
    if isinstance(layers[0], Embedding):
        design.encoding, design.embedding = "embedding", layers.pop(0).units
    if cell := model.network.cell:
        design.cell, design.variant = cell.kind, cell.variant
    design.output = "state"
    if layers and isinstance(layers[-1], Dense):
        last = layers.pop()
        design.output, design.outputs, design.activation = "numbers", last.units, last.activation
        if len(model.labels) > last.units:
            design.output, design.pair = "two", ", ".join(model.labels)
        elif len(model.labels) > 1:
            design.output, design.classes = "several", ", ".join(model.labels)
    design.hidden = [(layer.units, layer.activation) for layer in layers]
    return design


def build(design: Design, vocabulary: list[str]) -> Model:
    """A network with short random weights, the same for the same design and seed."""
    if not 0 <= design.seed <= limits.SEED:
        raise Refusal(f"The seed must be a whole number from 0 to {limits.SEED:,}.")
    if not vocabulary:
        _check_size(design.width, "An input row", "numbers")
    rng = np.random.default_rng(design.seed)
    layers, width, weights = [], len(vocabulary) or design.width, 0
    for kind, units, activation in design.plan():
        weights += sum(math.prod(shapes[0]) for shapes in kind.shapes(width, units).values())
        limits.check(weights, limits.WEIGHTS, "The network", "or more weights")
        layer = kind.random(width, units, activation, rng, design.variant)
        decimals = 1 if max(width, units) <= WIDEST_BY_HAND else 2
        # Adding zero turns −0.0 into 0.0.
        layer.arrays = {key: array.round(decimals) + 0.0 for key, array in layer.arrays.items()}
        layers.append(layer)
        width = units
    lexicon = Lexicon(vocabulary, design.stops() if vocabulary else [])
    return Model(Network(layers), lexicon, design.labels(), untrained=True)


def _check_size(count: int, owner: str, things: str) -> None:
    if count < 1:
        raise Refusal(f"{owner} has {count} {things}. Give it 1 to {limits.UNITS}.")
    limits.check(count, limits.UNITS, owner, things)


def _distinct_words(text: str, owner: str) -> list[str]:
    limits.check(len(text), limits.PASTED_CHARACTERS, owner, "characters")
    words: dict[str, str] = {}
    for word in split_words(text):
        words.setdefault(fold(word), word)
    return list(words.values())

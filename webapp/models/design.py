"""A network as the Customise form describes it, and a new one built from that description."""

import math
import re
from dataclasses import replace
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from webapp import limits
from webapp.engine.activations import ACTIVATIONS
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.models.catalogue import shipped
from webapp.models.model import END, Lexicon, Model
from webapp.text.words import fold, split_letters, split_words

# One decimal is easy to follow by hand, but too coarse for the small weights of a wide layer.
WIDEST_BY_HAND = 8


class Planned(NamedTuple):
    """A layer without its weights."""

    kind: type[Layer]
    units: int
    activation: str
    backward: bool = False


class Design(msgspec.Struct, kw_only=True):
    """The form's fields, with lists of words as they are typed."""

    source: Literal["lecture", "typed", "letters", "numbers"] = "lecture"
    sentences: str = "The food is good.\nThe service is not bad."
    stop_words: str = "is"
    width: int = 2
    encoding: Literal["one-hot", "embedding"] = "one-hot"
    embedding: int = 2
    # Empty for a feedforward network.
    cell: str = ""
    # Which form of the cell, as `Layer.variant` counts them. A cell with one form ignores it.
    variant: int = 0
    # How many of the hidden layers are recurrent, and whether those read both ways.
    levels: int = 1
    both_ways: bool = False
    # The units and activation of each layer between embedding and output, any cells first.
    hidden: list[tuple[int, str]] = []
    output: Literal["two", "several", "numbers", "state", "next"] = "two"
    # A network whose output is the next token has one at every step anyway.
    every_step: bool = False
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
        if self.output == "next" or self.source not in ("lecture", "typed"):
            return []
        return _distinct_words(self.stop_words, "The list of stop words")

    @property
    def has_step_outputs(self) -> bool:
        """Whether each step has an output."""
        return bool(self.cell) and (self.every_step or self.output == "next")

    def lexicon(self, kept: Lexicon | None = None) -> Lexicon:
        """The tokens to know, which are those `kept` from an earlier network if any are."""
        writes = self.output == "next"
        if kept is None:
            kept = Lexicon(
                self._vocabulary(), tokeniser="letters" if self.source == "letters" else "words"
            )
        words, mark = kept.vocabulary, kept.end_mark
        if writes and not mark:
            words, mark, kept = [*words, END], END, replace(kept, preprocessing=None)
        elif mark and not writes:
            words, mark = [word for word in words if word != mark], ""
        return replace(kept, vocabulary=words, stop_words=self.stops(), end_mark=mark)

    def _vocabulary(self) -> list[str]:
        """The words in the order in which they first appear, or the letters in the alphabet's."""
        if self.source == "letters":
            limits.check(len(self.sentences), limits.PASTED_CHARACTERS, "The text", "characters")
            letters = {each for line in self.sentences.splitlines() for each in split_letters(line)}
            if not letters:
                raise Refusal("The text has no letters. Type a few words or names.")
            return sorted(letters)
        if self.source != "typed":
            return shipped("lecture").lexicon.vocabulary if self.source == "lecture" else []
        stops = set(map(fold, self.stops()))
        words = [w for w in _distinct_words(self.sentences, "The text") if fold(w) not in stops]
        if not words:
            raise Refusal("The text has no words other than stop words. Type a sentence or two.")
        return words

    def plan(self, tokens: int) -> list[Planned]:
        """The layers, for a vocabulary of so many tokens."""
        self._check_shape()
        plan = []
        if self.encoding == "embedding" and self.source != "numbers":
            plan.append(Planned(Embedding, self.embedding, "linear"))
        for k, (units, activation) in enumerate(self.hidden):
            is_cell = bool(self.cell) and k < self.levels
            plan.append(Planned(CELLS[self.cell] if is_cell else Dense, units, activation))
            if is_cell and self.both_ways:
                plan.append(plan[-1]._replace(backward=True))
        if self.output == "next":
            plan.append(Planned(Dense, tokens, "softmax"))
        elif self.output != "state":
            units = 1 if self.output == "two" else len(self.labels()) or self.outputs
            plan.append(Planned(Dense, units, self.activation))
        if not plan:
            raise Refusal("The network has no layers. Give it an output.")
        things = "layers, counting each direction" if self.both_ways else "layers"
        limits.check(len(plan), limits.LAYERS, "The network", things)
        for number, (kind, units, activation, _) in enumerate(plan, 1):
            is_output = number == len(plan) and kind is Dense
            most = limits.OUTPUT_UNITS if is_output else limits.UNITS
            _check_size(units, most, f"Layer {number}", "units")
            if activation not in ACTIVATIONS:
                raise Refusal(f"Layer {number} needs one of: {', '.join(ACTIVATIONS)}.")
        return plan

    def _check_shape(self) -> None:
        if self.cell and self.cell not in CELLS:
            raise Refusal(f"There is no cell “{self.cell[:20]}”. Use one of: {', '.join(CELLS)}.")
        if self.cell:
            _check_size(self.levels, limits.DRAWN_LEVELS, "The network", "recurrent layers")
        if self.output != "next":
            return
        if not (self.cell and self.hidden) or self.source == "numbers":
            raise Refusal("To guess the next token, a network must be recurrent, and read text.")
        if self.both_ways:
            raise Refusal(
                "A network that reads both ways would already have seen the next token. "
                "Let it read forward only, or choose another output."
            )


def design_of(model: Model) -> Design:
    """The form's fields for a model. Those that do not apply to it keep their defaults."""
    network, lexicon = model.network, model.lexicon
    design = Design(source="numbers", every_step=network.every_step and not model.writes)
    layers = [layer for layer in network.layers if not layer.backward]
    if words := [word for word in lexicon.vocabulary if word != lexicon.end_mark]:
        design.stop_words, design.source = ", ".join(lexicon.stop_words), "lecture"
        if lexicon.tokeniser == "letters":
            design.source, design.sentences = "letters", lexicon.joined(words)
        elif words != shipped("lecture").lexicon.vocabulary:
            design.source, design.sentences = "typed", " ".join(words)
    else:
        design.width = layers[0].width
    if isinstance(layers[0], Embedding):
        design.encoding, design.embedding = "embedding", layers.pop(0).units
    if cell := model.network.cell:
        design.cell, design.variant = cell.kind, cell.variant
        design.levels, design.both_ways = network.level(len(network.layers)), network.both_ways
    design.output = "state"
    if layers and isinstance(layers[-1], Dense):
        last = layers.pop()
        design.output, design.outputs, design.activation = "numbers", last.units, last.activation
        if model.writes:
            design.output, design.outputs = "next", 1
        elif len(model.labels) > last.units:
            design.output, design.pair = "two", ", ".join(model.labels)
        elif len(model.labels) > 1:
            design.output, design.classes = "several", ", ".join(model.labels)
    design.hidden = [(layer.units, layer.activation) for layer in layers]
    return design


def build(design: Design, lexicon: Lexicon) -> Model:
    """A network with short random weights, the same for the same design and seed."""
    if not 0 <= design.seed <= limits.SEED:
        raise Refusal(f"The seed must be a whole number from 0 to {limits.SEED:,}.")
    if not lexicon.vocabulary:
        _check_size(design.width, limits.LISTED_UNITS, "An input row", "numbers")
    rng = np.random.default_rng(design.seed)
    layers: list[Layer] = []
    width, weights = len(lexicon.vocabulary) or design.width, 0
    for kind, units, activation, backward in design.plan(len(lexicon.vocabulary)):
        if backward:
            width = layers[-1].width
        weights += sum(math.prod(shapes[0]) for shapes in kind.shapes(width, units).values())
        limits.check(weights, limits.WEIGHTS, "The network", "or more weights")
        layer = kind.random(width, units, activation, rng, design.variant)
        decimals = 1 if max(width, units) <= WIDEST_BY_HAND else 2
        # Adding zero turns −0.0 into 0.0.
        arrays = {key: array.round(decimals) + 0.0 for key, array in layer.arrays.items()}
        layers.append(replace(layer, arrays=arrays, backward=backward))
        width = 2 * units if backward else units
    network = Network(layers, design.has_step_outputs and bool(design.hidden))
    return Model(network, lexicon, design.labels(), untrained=True)


def _check_size(count: int, most: int, owner: str, things: str) -> None:
    if count < 1:
        raise Refusal(f"{owner} has {count} {things}. Give it 1 to {most:,}.")
    limits.check(count, most, owner, things)


def _distinct_words(text: str, owner: str) -> list[str]:
    limits.check(len(text), limits.PASTED_CHARACTERS, owner, "characters")
    words: dict[str, str] = {}
    for word in split_words(text):
        words.setdefault(fold(word), word)
    return list(words.values())

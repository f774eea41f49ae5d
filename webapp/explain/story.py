"""A run told as beats."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from webapp.runs.prominence import ranking

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from webapp.engine.layers import Layer
    from webapp.engine.training import Gradients
    from webapp.engine.values import Value
    from webapp.explain.cells.view import CellView
    from webapp.explain.moment import Moment
    from webapp.explain.notation import Notation
    from webapp.explain.recipe import Recipe
    from webapp.models.address import Address
    from webapp.runs.checked import Reading
    from webapp.runs.derivatives import Derivatives
    from webapp.text.words import Token

_DERIVED = re.compile(r"([dgs]|p\d)(.+)")


class Phase(NamedTuple):
    """A kind of beat: one idea, with the values it computes and how it is told."""

    name: str
    caption: Callable[[Moment], str]
    working: Callable[[Moment], str]
    computes: tuple[str, ...] = ()
    # Going backward: the products along whose wires gradients travel.
    flows: tuple[str, ...] = ()


class Beat(NamedTuple):
    """A phase at one place in the network. Play passes over a beat of zero seconds."""

    phase: Phase
    chapter: str
    seconds: float
    layer: int = 0
    step: int = 0
    values: tuple[Value, ...] = ()
    backward: bool = False
    flows: tuple[Value, ...] = ()


@dataclass
class Story:
    """A reading with all that is needed to tell it."""

    recipe: Recipe
    reading: Reading
    notation: Notation
    targets: list[int]
    loss: Value | None
    pinned: list[Address]
    view: CellView | None
    beats: list[Beat] = field(default_factory=list)
    gradients: Gradients | None = None
    derivatives: Derivatives | None = None
    symbols: dict[Value, str] = field(default_factory=dict)
    _rankings: dict[int, list[int]] = field(default_factory=dict)

    @property
    def layers(self) -> list[Layer]:
        """The network's layers as stored. Layer k of an address is `layers[k - 1]`."""
        return self.reading.model.network.layers

    @property
    def cell(self) -> CellView:
        """How the recurrent layer is drawn and told."""
        if self.view is None:
            raise LookupError("A feedforward network has no cell.")
        return self.view

    @cached_property
    def gate_words(self) -> dict[str, str]:
        """What the notation calls each of the cell's gates, such as `forget`."""
        return {**self.cell.gates, **self.notation.letters.words}

    def gate_title(self, gate: str) -> str:
        """A gate's whole name, such as `forget gate`."""
        word = self.gate_words[gate]
        return word if word == "candidate" else f"{word} gate"

    @cached_property
    def loop(self) -> int:
        """The recurrent layer's number, or 0."""
        return self.reading.model.network.depth_in_time

    @property
    def steps(self) -> int:
        """How many time steps there are."""
        return len(self.reading.run.states)

    @cached_property
    def words(self) -> list[Token]:
        """The words that the network read; none when it read numbers."""
        return self.reading.kept

    @cached_property
    def places(self) -> list[int]:
        """Where each word that was read stands among all the sentence's words."""
        return [k for k, token in enumerate(self.reading.tokens) if token.status != "stop"]

    @cached_property
    def values(self) -> dict[tuple[int, str, int], Value]:
        """Every signal and weight, by layer, name and step."""
        run = self.reading.run
        weights = [weight for layer in run.weights for weight in layer.values()]
        return {(v.layer, v.name, v.step): v for v in run.tape.values + weights}

    def find(self, layer: int, name: str, step: int) -> Value | None:
        """A value of either pass, if there is one at this address."""
        if (value := self.values.get((layer, name, step))) or not self.derivatives:
            return value
        if not (match := _DERIVED.fullmatch(name)):
            return None
        source = self.values.get((layer, match[2], step))
        if source is None and match[2][0] in "WUb":
            source = self.values.get((layer, match[2], 0))
        return source and self.derivatives.find(match[1], source, step)

    def get(self, layer: int, name: str, step: int) -> Value:
        """A value that is sure to exist."""
        if (value := self.find(layer, name, step)) is None:
            raise KeyError((layer, name, step))
        return value

    def gradient(self, value: Value) -> list[Value]:
        """The value's gradient, if a beat shows it."""
        found = self.find(value.layer, f"d{value.name}", value.step)
        return [found] if found in self.beat_of and found.name == f"d{value.name}" else []

    @cached_property
    def gradient_scale(self) -> float:
        """The largest gradient at any neuron, against which all are coloured."""
        run = self.reading.run
        neurons = run.states + [value for value in run.tape.values if not value.step]
        grads = [value.grad for value in neurons if value.grad is not None and value.name != "L"]
        return float(np.abs(np.concatenate(grads, axis=None)).max()) or 1.0

    @cached_property
    def beat_of(self) -> dict[Value, int]:
        """The beat at which each computed value appears."""
        return {value: k for k, beat in enumerate(self.beats) for value in beat.values}

    @cached_property
    def verdict(self) -> str:
        """The word under the output. Random weights pass no judgement."""
        if self.reading.model.untrained:
            return "untrained"
        if self.reading.run.classes == 1:
            return "always 1"
        return self.reading.verdicts()[self.example] or "no verdict"

    def width(self, layer: int) -> int:
        """How many numbers a layer passes on; layer 0 is the input."""
        return self.layers[layer - 1].units if layer else self.layers[0].width

    def signal(self, layer: int, step: int = 0) -> Value:
        """What a layer passes on; layer 0 is the input."""
        if not layer:
            return self.values[0, "x", step]
        return self.values[layer, self.layers[layer - 1].output_name, step]

    def into(self, layer: int, step: int = 0) -> Value:
        """What a layer takes in."""
        return self.signal(layer - 1, self.steps if 0 < self.loop == layer - 1 else step)

    def ranking(self, layer: int) -> list[int]:
        """A layer's units, those that matter most for this input first."""
        if layer not in self._rankings:
            steps = range(1, self.steps + 1) if self.loop and layer <= self.loop else [0]
            onward = self.layers[layer].arrays["W"] if layer < len(self.layers) else None
            ranked = ranking([self.signal(layer, step) for step in steps], onward)
            width = self.width(layer)
            pins = [unit for at, unit in self._pins() if at == layer and unit < width]
            self._rankings[layer] = list(dict.fromkeys(pins + ranked))
        return self._rankings[layer]

    def pin(self, pinned: list[Address]) -> None:
        """Bring other units forward."""
        self.pinned, self._rankings = pinned, {}
        vars(self).pop("example", None)

    def _pins(self) -> Iterator[tuple[int, int]]:
        """The layer and unit of each pinned number, latest first. A weight pins both its ends."""
        for at in reversed(self.pinned):
            yield at.layer, at.column
            if (kind := at.name.lstrip("ds")[:1]) in ("W", "U"):
                yield at.layer - (kind == "W"), at.row

    @cached_property
    def example(self) -> int:
        """Which of several examples the stage shows: the one last picked, or else the fullest."""
        inputs = self.reading.rows
        usual = 0 if inputs is None else int(np.count_nonzero(inputs, axis=1).argmax())
        rows = (at.row for at in reversed(self.pinned) if at.name.lstrip("ds")[:1] not in "WUbL")
        return min(next(rows, usual), len(self.reading.run.order) - 1)

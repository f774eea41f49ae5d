"""A run told as beats, and one moment of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from webapp.explain.prominence import ranking
from webapp.explain.typeset import plain

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from webapp.engine.layers import Layer
    from webapp.engine.values import Value
    from webapp.explain.address import Address
    from webapp.explain.notation import Notation
    from webapp.explain.request import Room
    from webapp.explain.selection import Selection
    from webapp.reading import Reading
    from webapp.text.words import Token


class Phase(NamedTuple):
    """A kind of beat: one idea, with the values it computes and how it is told."""

    name: str
    caption: Callable[[Moment], str]
    working: Callable[[Moment], str]
    computes: tuple[str, ...] = ()


class Beat(NamedTuple):
    """A phase at one place in the network. Play passes over a beat of zero seconds."""

    phase: Phase
    chapter: str
    seconds: float
    layer: int = 0
    step: int = 0
    values: tuple[Value, ...] = ()


@dataclass
class Story:
    """A reading with all that is needed to tell it."""

    reading: Reading
    notation: Notation
    targets: list[int]
    loss: Value | None
    pinned: list[Address]
    beats: list[Beat] = field(default_factory=list)
    _rankings: dict[int, list[int]] = field(default_factory=dict)

    @property
    def layers(self) -> list[Layer]:
        """The network's layers. Layer k of an address is `layers[k - 1]`."""
        return self.reading.run.layers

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

    @cached_property
    def born(self) -> dict[Value, int]:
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
            width = self.layers[layer - 1].units if layer else self.layers[0].width
            pins = [unit for at, unit in self._pins() if at == layer and unit < width]
            self._rankings[layer] = list(dict.fromkeys(pins + ranked))
        return self._rankings[layer]

    def _pins(self) -> Iterator[tuple[int, int]]:
        """The layer and unit of each pinned number, latest first. A weight pins both its ends."""
        for at in reversed(self.pinned):
            yield at.layer, at.column
            if at.name[0] in "WU":
                yield at.layer - (at.name[0] == "W"), at.row

    @cached_property
    def example(self) -> int:
        """Which of several examples the stage shows: the one last picked."""
        rows = (at.row for at in reversed(self.pinned) if at.name[0] not in "WUbL")
        return min(next(rows, 0), len(self.reading.run.order) - 1)


@dataclass
class Moment:
    """A story at one beat, in a room of some size."""

    story: Story
    index: int
    room: Room
    selection: Selection | None = None

    def at(self, index: int) -> Moment:
        """The same story and room at another beat."""
        return Moment(self.story, index, self.room, self.selection)

    @cached_property
    def place(self) -> Beat:
        """The beat whose layer and step are kept in view: this one, or the picked number's."""
        if not self.selection:
            return self.beat
        story, value = self.story, self.selection.number.value
        if value in story.born:
            return story.beats[story.born[value]]
        if self.selection.is_weight and (value.layer > story.loop or self.beat.step):
            return self.beat._replace(
                layer=max(value.layer, story.loop),
                step=self.beat.step * (value.layer <= story.loop),
            )
        return self.beat if self.selection.is_weight else story.beats[0]

    @cached_property
    def beat(self) -> Beat:
        """The beat being told."""
        return self.story.beats[self.index]

    @property
    def layer(self) -> Layer:
        """The layer that the beat is about."""
        return self.story.layers[self.beat.layer - 1]

    @property
    def word(self) -> Token | None:
        """The word being read, if the input is a sentence."""
        words = self.story.words
        return words[self.beat.step - 1] if words and self.beat.step else None

    def value(self, name: str, back: int = 0) -> Value:
        """A signal of this beat's layer and step (or `back` steps ago), or one of its weights."""
        layer = self.beat.layer
        weight = self.story.reading.run.weights[layer - 1].get(name)
        return weight or self.story.values[layer, name, self.beat.step - back]

    def known(self, value: Value) -> bool:
        """Whether the value has been computed by the end of this beat."""
        return self.story.born.get(value, 0) <= self.index

    def fresh(self, value: Value) -> bool:
        """Whether this beat computes the value."""
        return self.story.born.get(value) == self.index and not self.selection

    def symbol(self, value: Value) -> str:
        """The value's symbol in TeX."""
        return self.story.notation.symbol(value)

    def name(self, value: Value | str) -> str:
        """The symbol of a value, or of one of this layer's by its name, for a caption."""
        return plain(self.symbol(self.value(value) if isinstance(value, str) else value))

    def units(self, layer: int, most: int) -> list[int]:
        """Up to `most` of a layer's units, in order: all of them, or the most prominent."""
        layers = self.story.layers
        width = layers[layer - 1].units if layer else layers[0].width
        return list(range(width)) if width <= most else sorted(self.story.ranking(layer)[:most])

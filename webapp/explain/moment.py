"""One moment of a story: what is known by then, and what it is called."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from webapp.drawing.typeset import plain
from webapp.runs.derived import Derived
from webapp.runs.prominence import largest

if TYPE_CHECKING:
    from webapp.engine.layers import Layer
    from webapp.engine.run import Pass
    from webapp.engine.values import Value
    from webapp.explain.cells.view import CellView
    from webapp.explain.recipe import Viewport
    from webapp.explain.selection import Selection
    from webapp.explain.story import Beat, Story
    from webapp.text.words import Token


@dataclass
class Moment:
    """A story at one beat, in a viewport of some size."""

    story: Story
    index: int
    viewport: Viewport
    selection: Selection | None = None

    def at(self, index: int) -> Moment:
        """The same story and viewport at another beat."""
        return Moment(self.story, index, self.viewport, self.selection)

    @cached_property
    def place(self) -> Beat:
        """The beat whose layer and step are kept in view: this one, or the picked number's."""
        if not self.selection:
            return self.beat
        story, value = self.story, self.selection.number.value
        if (computing := story.script.beat_of(value)) is not None:
            return story.beats[computing]
        if isinstance(value, Derived):
            return story.script.going_back(value.layer, value.step) or self.beat
        if not self.selection.is_weight:
            return story.beats[0]
        if not story.run.in_time(value.layer):
            return self.beat._replace(layer=value.layer, step=0)
        return self.beat

    @cached_property
    def beat(self) -> Beat:
        """The beat being told."""
        return self.story.beats[self.index]

    @cached_property
    def values(self) -> list[Value]:
        """What the beat computes."""
        return [self.story.get(*key) for key in self.beat.computed]

    @property
    def layer(self) -> Layer:
        """The layer that the beat is about."""
        return self.story.layers[self.beat.layer - 1]

    @cached_property
    def shown_pass(self) -> Pass:
        """The pass in view: the picked number's or the beat's; or else the first, then the last."""
        run = self.story.run
        picked = self.selection and run.pass_of(self.selection.number.value.layer)
        is_early = not self.place.layer and not self.place.backward
        return picked or run.pass_of(self.place.layer) or run.passes[0 if is_early else -1]

    @property
    def cell(self) -> CellView:
        """How that pass is drawn and told."""
        return self.story.views[self.shown_pass.layer]

    def gate_title(self, gate: str) -> str:
        """The whole name of one of its gates."""
        return self.story.gate_title(self.shown_pass.layer, gate)

    @property
    def at_output(self) -> bool:
        """Whether the place in view is a step's own output, rather than its cell."""
        return bool(self.place.step) and self.place.layer >= self.story.run.head.start

    @cached_property
    def gate(self) -> str:
        """The gate whose weights the moment is about; nothing in a cell without gates."""
        about = [*self.beat.flows, *self.values]
        if self.selection:
            products = [term.product for term in self.selection.terms if term.product]
            about = [self.selection.number.value, *products]
        about += self.story.run.weights[self.shown_pass.layer - 1].values()
        return next((value.gate for value in about if value.gate), "")

    @property
    def word(self) -> Token | None:
        """The word being read, if the input is a sentence."""
        words = self.story.words
        return words[self.beat.step - 1] if words and self.beat.step else None

    def value(self, name: str) -> Value:
        """A signal of this beat's layer and step, or one of its weights."""
        layer = self.beat.layer
        weight = self.story.run.weights[layer - 1].get(name)
        return weight or self.story.get(layer, name, self.beat.step)

    def previous(self, name: str) -> Value:
        """A signal of the step whose state comes into this beat's."""
        return self.story.get(self.beat.layer, name, self.shown_pass.previous(self.beat.step))

    def known(self, value: Value) -> bool:
        """Whether the value has been computed by the end of this beat."""
        return (self.story.script.beat_of(value) or 0) <= self.index

    def fresh(self, value: Value) -> bool:
        """Whether this beat computes the value."""
        return self.story.script.beat_of(value) == self.index and not self.selection

    def symbol(self, value: Value) -> str:
        """The value's symbol in TeX."""
        return self.story.notation.symbol(value)

    def heading(self, value: Value) -> str:
        """The symbol over a column of neurons, where a gradient has no room for its ∂L/."""
        return self.story.notation.short_symbol(value)

    def name(self, value: Value | str) -> str:
        """The symbol of a value, or of one of this layer's by its name, for a caption."""
        return plain(self.symbol(self.value(value) if isinstance(value, str) else value))

    def letter(self, name: str) -> str:
        """The symbol of one of the cell's values with no time step, for a caption."""
        return plain(self.story.notation.letter(self.shown_pass.layer, name))

    def units(self, layer: int, most: int, step: int = 0) -> list[int]:
        """Up to `most` of a layer's units, in order: all of them, or the most prominent.

        Those of an output at every step are the likeliest at `step`, or else at the one in view.
        """
        run = self.story.run
        if run.width(layer) <= most:
            return list(range(run.width(layer)))
        if not (run.every_step and layer == len(run.layers)):
            return sorted(self.story.focus.ranking(layer)[:most])
        step, targets = step or self.place.step or run.steps, self.story.targets
        ranked = [*self.story.focus.pinned_units(layer)[:1]]
        # The true class, once it is known: before that it would give a draw away.
        if (loss := self.story.step_loss(step)) and self.known(loss):
            ranked.append(targets[step - 1])
        ranked += largest(run.answers[step - 1].data[0], most)
        return sorted(list(dict.fromkeys(ranked))[:most])

"""A run told as beats."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np

from webapp.explain.focus import Focus
from webapp.runs.course import Course
from webapp.runs.derived import gradient_key
from webapp.runs.predictions import predict, predictions
from webapp.runs.prominence import own_scales
from webapp.runs.spellings import corrected, spellings

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from webapp.engine.layers import Layer
    from webapp.engine.run import Pass
    from webapp.engine.training import Gradients
    from webapp.engine.values import Array, Key, Value
    from webapp.explain.caption import Caption
    from webapp.explain.cells.view import CellView
    from webapp.explain.moment import Moment
    from webapp.explain.notation import Notation
    from webapp.explain.recipe import Recipe
    from webapp.models.address import Address
    from webapp.runs.checked import CheckedRun
    from webapp.runs.derivatives import Derivatives
    from webapp.runs.predictions import Prediction
    from webapp.text.words import Token

PADDING = "padding"


class Phase(NamedTuple):
    """A kind of beat: one idea, with the values it computes and how it is told."""

    name: str
    caption: Callable[[Moment], Caption]
    working: Callable[[Moment], str]
    # The names of values of the beat's layer and step.
    computes: tuple[str, ...] = ()
    # Going backward: the products along whose wires gradients travel.
    flows: tuple[str, ...] = ()
    # Going backward: the value of another layer or step whose gradient it finds, if any.
    reaches: Callable[[CheckedRun, int, int], Value] | None = None


class Beat(NamedTuple):
    """A phase at one place in the network. Play passes over a beat of zero seconds."""

    phase: Phase
    chapter: str
    seconds: float
    layer: int
    step: int
    # By key, as a gradient's value is made only when it is looked at.
    computed: tuple[Key, ...]
    backward: bool
    flows: tuple[Value, ...]


class Passage(NamedTuple):
    """Beats in a row at one layer and step: a phase and a time for each."""

    chapter: str
    phases: Sequence[Phase]
    seconds: Sequence[float]
    layer: int = 0
    step: int = 0
    backward: bool = False
    # The places of those that tell something new, whose headlines Play leaves time to read.
    teaching: Sequence[int] = ()
    # By a beat's place: what it computes beyond the values that its phase names.
    also_computed: Mapping[int, tuple[Key, ...]] = {}


class Script(Sequence[Beat]):
    """The beats in their order. A long run has thousands, so each is made when it is looked at."""

    def __init__(self, run: CheckedRun, passages: Iterable[Passage]) -> None:
        self._run = run
        self._passages = list(passages)
        *self._firsts, self._length = accumulate((len(p.phases) for p in self._passages), initial=0)
        self._made: dict[int, Beat] = {}
        self._found: dict[Key, int | None] = {}
        self._at: dict[tuple[int, int], list[tuple[int, Passage]]] = defaultdict(list)
        for first, passage in self.passages():
            self._at[passage.layer, passage.step].append((first, passage))
            for place, keys in passage.also_computed.items():
                for key in keys:
                    self._found[key] = first + place

    def passages(self) -> Iterable[tuple[int, Passage]]:
        """Each passage, after the number of its first beat."""
        return zip(self._firsts, self._passages, strict=True)

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Beat: ...
    @overload
    def __getitem__(self, index: slice) -> list[Beat]: ...
    def __getitem__(self, index: int | slice) -> Beat | list[Beat]:
        if isinstance(index, slice):
            return [self[k] for k in range(self._length)[index]]
        if index not in self._made:
            self._made[index] = self._beat(range(self._length)[index])
        return self._made[index]

    def _beat(self, index: int) -> Beat:
        number = bisect_right(self._firsts, index) - 1
        passage, place = self._passages[number], index - self._firsts[number]
        phase, layer, step = passage.phases[place], passage.layer, passage.step
        values = self._run.values
        named = [(layer, name, step) for name in phase.computes]
        if not passage.backward:
            # The forms of a cell share their phases, but not all of their values.
            named = [key for key in named if key in values]
        return Beat(
            phase,
            passage.chapter,
            passage.seconds[place],
            layer,
            step,
            computed=(*named, *passage.also_computed.get(place, ())),
            backward=passage.backward,
            flows=tuple(values[layer, name, step] for name in phase.flows),
        )

    def beat_of(self, value: Value) -> int | None:
        """The beat at which a value appears, if one computes it."""
        return self.beat_at(value.key)

    def beat_at(self, key: Key) -> int | None:
        """The same for a value that need not be made first."""
        if key not in self._found:
            self._found[key] = self._naming(*key)
        return self._found[key]

    def _naming(self, layer: int, name: str, step: int) -> int | None:
        for first, passage in self._at.get((layer, step), ()):
            for index, phase in enumerate(passage.phases, first):
                if name in phase.computes:
                    return index
        return None

    def padding_beat(self, layer: int) -> int:
        """The beat in which a recurrent layer reads the run's padding."""
        return next(first for first, each in self._at[layer, 0] if each.chapter == PADDING)

    def going_back(self, layer: int, step: int) -> Beat | None:
        """The first beat of the backward pass at a layer and step, if it has one there."""
        here = self._at.get((layer, step), ())
        return next((self[first] for first, passage in here if passage.backward), None)


class Backward(NamedTuple):
    """The backward pass: for the stored weights, and written out value by value."""

    gradients: Gradients
    derivatives: Derivatives


@dataclass(frozen=True, kw_only=True)
class Story:
    """A run with all that is needed to tell it. It never changes: `pinning` makes another."""

    recipe: Recipe
    run: CheckedRun
    notation: Notation
    # How each recurrent layer is drawn and told, by its number.
    views: Mapping[int, CellView]
    targets: list[int]
    loss: Value | None
    backward: Backward | None
    script: Script
    pinned: tuple[Address, ...] = ()

    def pinning(self, pinned: Iterable[Address]) -> Story:
        """The same story with other units brought forward."""
        return replace(self, pinned=tuple(pinned))

    @cached_property
    def focus(self) -> Focus:
        """The units and the example in view."""
        return Focus(self.run, self.pinned)

    @cached_property
    def prediction(self) -> Prediction:
        """The answer for the example in view, or else at the last step."""
        if self.run.every_step:
            return self.prediction_at(self.run.steps)
        return predictions(self.run)[self.focus.example]

    def prediction_at(self, step: int) -> Prediction:
        """The answer of one step, where each has its own."""
        return predict(self.run, step, self.run.answers[step - 1].data[0], heard=True)

    @property
    def outputs_in_time(self) -> bool:
        """Whether each step has an output, made by a layer that reads its state."""
        return self.run.every_step and bool(self.run.head)

    @property
    def only_scores(self) -> bool:
        """Whether a writer writes nothing, so that the loss is its answer."""
        return bool(self.run.following) and not self.recipe.write

    @cached_property
    def verdict_beat(self) -> int:
        """The beat by which all is answered. Only the loss and the backward pass follow it."""
        forward = sum(len(each.phases) for _, each in self.script.passages() if not each.backward)
        return forward - (2 if self.loss and not self.only_scores else 1)

    @cached_property
    def counted_steps(self) -> list[int]:
        """The steps whose own output has a loss."""
        return [loss.step for loss in self.loss.inputs] if self.loss and self.run.every_step else []

    def reached_steps(self, each: Pass) -> range:
        """The steps of a pass that get a gradient: a writer's last may have no loss to send one."""
        return each.steps[: self.counted_steps[-1]] if self.run.following else each.steps

    def step_loss(self, step: int) -> Value | None:
        """The loss of a step's own output, if it has one."""
        return self.run.values.get((len(self.layers) + 1, "L", step))

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The nearest known spelling of unknown words."""
        return spellings(self.run, self.recipe.sentence or "")

    @cached_property
    def corrected(self) -> str:
        """The sentence with those spellings; empty if there are none."""
        return corrected(self.recipe.sentence or "", self.spellings)

    @cached_property
    def course(self) -> Course:
        """A recurrent network's answer so far, step by step."""
        return Course(self.run)

    @property
    def beats(self) -> Sequence[Beat]:
        """Those of the script."""
        return self.script

    @property
    def layers(self) -> list[Layer]:
        """The network's layers as stored. Layer k of an address is `layers[k - 1]`."""
        return self.run.model.network.layers

    @property
    def words(self) -> list[Token]:
        """The words that the network read; none when it read numbers."""
        return self.run.words

    @property
    def noun(self) -> str:
        """What one step reads."""
        return self.run.model.lexicon.noun if self.words else "row"

    @property
    def gated(self) -> bool:
        """Whether any recurrent layer has gates."""
        return any(view.diagram.gated for view in self.views.values())

    def gate_words(self, layer: int) -> dict[str, str]:
        """What the notation calls each of a cell's gates, such as `forget`."""
        return {**self.views[layer].gates, **self.notation.letters(layer).words}

    def gate_title(self, layer: int, gate: str) -> str:
        """A gate's whole name, such as `forget gate`."""
        word = self.gate_words(layer)[gate]
        return word if gate == self.views[layer].candidate else f"{word} gate"

    def layer_title(self, layer: int) -> str:
        """What a recurrent layer is called among several: `layer 2`, `the backward layer`."""
        network = self.run.model.network
        level = network.level(layer)
        partners = network.layers[layer - 1 : layer + 1]
        if not any(each.backward for each in partners):
            return f"layer {level}"
        way = "backward" if partners[0].backward else "forward"
        return f"{way} layer {level}" if network.level(len(self.layers)) > 1 else f"the {way} layer"

    @property
    def gradient_scale(self) -> float:
        """The size against which gradients are coloured."""
        return self.backward.derivatives.scale if self.backward else 1.0

    def shades(self, layer: int, signals: Array) -> Array:
        """How deeply to colour a layer's signals, from −1 to 1. The root lets small ones show."""
        if layer not in self._signal_scales:
            return signals
        shades: Array = np.sign(signals) * np.sqrt(np.abs(signals) / self._signal_scales[layer])
        return shades

    @cached_property
    def _signal_scales(self) -> dict[int, float]:
        return own_scales(self.run)

    def find(self, layer: int, name: str, step: int) -> Value | None:
        """A value of either pass, if there is one at this address."""
        value = self.run.values.get((layer, name, step))
        if value is None and self.backward:
            return self.backward.derivatives.find(layer, name, step)
        return value

    def get(self, layer: int, name: str, step: int) -> Value:
        """A value that is sure to exist."""
        if (value := self.find(layer, name, step)) is None:
            raise KeyError((layer, name, step))
        return value

    def gradient(self, value: Value) -> Value | None:
        """The value's own gradient, if a beat shows it."""
        key = gradient_key(value)
        return None if self.script.beat_at(key) is None else self.find(*key)

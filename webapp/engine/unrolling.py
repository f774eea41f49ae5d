"""One layer going through all steps, and what it then passes on."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from webapp.engine.batching import mirrored
from webapp.engine.bulk import BulkTape
from webapp.engine.layers import Cell, Layer, State, Weights
from webapp.engine.padding import Stretch
from webapp.engine.run import BOTH, PADDING_TOTAL, SUMMARY, Summary
from webapp.engine.tape import Tape
from webapp.engine.values import Array, Role, Value


class Signals(NamedTuple):
    """A value for each step, from left to right. On a `BulkTape`, one holds all the steps."""

    words: list[Value]
    padding: list[Value]


class Passed(NamedTuple):
    """What a recurrent layer took in, and what it put out at each step."""

    number: int
    cell: Cell
    inputs: Signals
    outputs: Signals


class Unrolling:
    """`sizes[t]` examples are running at step t + 1."""

    def __init__(self, tape: Tape, sizes: list[int], stretch: Stretch | None) -> None:
        self._tape, self._sizes, self._stretch = tape, sizes, stretch

    def at_each_step(self, layer: Layer, w: Weights, signals: Signals, *, in_time: bool) -> Signals:
        """A layer without a state. Steps of padding that have the same input share the work."""
        tape, words = self._tape, []
        for x in signals.words:
            tape.step = x.step if in_time else 0
            words.append(layer.step(tape, w, x, ())[0])
        with tape.closing():
            made = {x: layer.step(tape, w, x, ())[0] for x in dict.fromkeys(signals.padding)}
        return Signals(words, [made[x] for x in signals.padding])

    def through(
        self, cell: Cell, w: Weights, signals: Signals, first: Mapping[str, Array]
    ) -> Passed:
        """A recurrent layer. Where padding comes first, step 0 is the state that it leaves."""
        tape, stretch, way = self._tape, self._stretch, -1 if cell.backward else 1
        leads = stretch is not None and stretch.comes_first(backward=cell.backward)
        if stretch and leads:
            with tape.closing():
                state = self._pad(stretch, cell, w, self._first(cell, first, 1), signals.padding)
            state = self._carried(cell, state)
        else:
            state = self._first(cell, first, self._sizes[0])
        states = self._read(cell, w, state, signals.words)
        if stretch and not leads:
            with tape.closing():
                state = self._carried(cell, states[-1])
                stretch.handed_on |= dict(zip(states[-1], state, strict=True))
                self._pad(stretch, cell, w, state, signals.padding)
        words = [state[0] for state in states[::way]]
        return Passed(tape.layer, cell, signals, Signals(words, self._put_out_in_padding(cell)))

    def _put_out_in_padding(self, cell: Cell) -> list[Value]:
        """At a step that they skip, two directions put out zeros, as Keras's do."""
        stretch, layer = self._stretch, self._tape.layer
        if stretch is None:
            return []
        if layer in stretch.skipping and len(stretch.skipping) == 2:
            with self._tape.closing():
                return [self._first(cell, {}, 1)[0]] * stretch.count
        return [state[0] for state in stretch.states[layer]]

    def _first(self, cell: Cell, given: Mapping[str, Array], rows: int) -> State:
        zeros = np.zeros((rows, cell.units))
        return tuple(
            self._tape.record(name, zeros + given.get(name, 0.0)).marked(Role.STATE)
            for name in cell.state_names
        )

    def _carried(self, cell: Cell, state: State) -> State:
        parts = zip(cell.state_names, state, strict=True)
        return tuple(self._tape.carry(name, part).marked(Role.STATE) for name, part in parts)

    def _pad(
        self, stretch: Stretch, cell: Cell, w: Weights, state: State, inputs: list[Value]
    ) -> State:
        way, states = -1 if cell.backward else 1, []
        for x in inputs[::way]:
            if self._tape.layer not in stretch.skipping:
                state = cell.step(self._tape, w, x, state)
            states.append(state)
        stretch.states[self._tape.layer] = states[::way]
        return state

    def _read(self, cell: Cell, w: Weights, state: State, inputs: list[Value]) -> list[State]:
        """The state after each word, in the order in which the cell takes them."""
        tape, sizes = self._tape, self._sizes
        if not isinstance(tape, BulkTape):
            steps = list(enumerate(inputs, 1))
            return self._unroll(cell, w, state, steps[::-1] if cell.backward else steps)
        # Read backward, a batch is that of the sentences turned round.
        whole = tape.reordered(inputs[0], mirrored(sizes)) if cell.backward else inputs[0]
        tape.begin(whole)
        states = self._unroll(cell, w, state, enumerate([whole] * len(sizes), 1))
        tape.end()
        return states

    def _unroll(
        self, cell: Cell, w: Weights, state: State, steps: Iterable[tuple[int, Value]]
    ) -> list[State]:
        tape, states, running = self._tape, [], self._sizes[0]
        for (step, x), size in zip(steps, self._sizes, strict=True):
            tape.step = step
            if size != running:
                state, running = tuple(tape.widen(part, size) for part in state), size
            state = cell.step(tape, w, x, state)
            for part in state:
                part.role = Role.STATE
            if step == 1 and isinstance(tape, BulkTape):
                tape.check("the new state", *state)
            states.append(state)
        return states

    def every_step(self, sides: list[Passed]) -> Signals:
        """What the next layer gets at each step, from one direction or from both."""
        tape, words = self._tape, [side.outputs.words for side in sides]
        if isinstance(tape, BulkTape):
            words[0] = [tape.join(words[0])]
            if len(sides) == 2:
                words[1] = [tape.reordered(tape.join(words[1][::-1]), mirrored(self._sizes))]
        if len(sides) == 1:
            return Signals(words[0], sides[0].outputs.padding)
        both = []
        for forward, backward in zip(*words, strict=True):
            tape.step = forward.step
            both.append(tape.beside(BOTH, forward, backward))
        with tape.closing():
            pairs = zip(*(side.outputs.padding for side in sides), strict=True)
            return Signals(both, [tape.beside(BOTH, *pair) for pair in pairs])

    def summed_up(self, sides: list[Passed], summary: Summary) -> Signals:
        """The one vector that a head gets, from one direction or from both."""
        self._tape.step = 0
        vectors = [self._summary(side, summary) for side in sides]
        return Signals([self._tape.beside(BOTH, *vectors)] if len(sides) == 2 else vectors, [])

    def _summary(self, side: Passed, summary: Summary) -> Value:
        tape, (words, padding) = self._tape, side.outputs
        tape.layer = side.number
        if summary == "mean of steps":
            terms = list(words)
            if padding:
                with tape.closing():
                    total = tape.add(PADDING_TOTAL, *padding)
                terms.append(tape.carry(PADDING_TOTAL, total))
            return tape.average(SUMMARY, terms, len(words) + len(padding))
        whole = [*padding, *words] if self._stretch and self._stretch.before else [*words, *padding]
        read = whole[0] if side.cell.backward and summary == "last step" else whole[-1]
        last_word = words[0] if side.cell.backward else words[-1]
        if read is last_word:
            return read
        is_unread = side.cell.backward and summary == "last position"
        return tape.carry(SUMMARY, read, *([last_word] if is_unread else []))

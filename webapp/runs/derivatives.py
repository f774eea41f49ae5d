"""The backward pass written out as values, so that it is drawn and explained like the forward one.

The numbers are the engine's. `operations.py` says which others each is made of.
"""

from collections import defaultdict
from functools import cached_property
from itertools import chain

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.run import Run
from webapp.engine.values import Array, Role, Value, Weight
from webapp.runs.derived import Derived, DerivedName, Kind, Making, gradient_at, is_bias
from webapp.runs.operations import rule_of


def find_source(run: Run, layer: int, name: str, step: int) -> Value | None:
    """The forward value that an address names, or that the derived value it names belongs to."""
    if value := run.values.get((layer, name, step)):
        return value
    if (derived := DerivedName.parse(name)) is None or not 0 < layer <= len(run.layers):
        return None
    weight = run.weights[layer - 1].get(derived.source)
    return weight or run.values.get((layer, derived.source, step))


class Derivatives:
    """The gradients of a run whose backward pass has been made."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._made: dict[tuple[str, int, int], Derived] = {}
        self._users: dict[Value, list[Value]] = {}
        self._places: dict[int, list[int]] = defaultdict(list)
        for place, value in enumerate(run.tape.values):
            self._places[value.step].append(place)

    def _at(self, *steps: int) -> list[Value]:
        """The values of some steps, in the tape's order."""
        places = sorted(place for step in set(steps) for place in self._places[step])
        return [self._run.tape.values[place] for place in places]

    def _users_of(self, value: Value) -> list[Value]:
        """The values through which a gradient comes back to this one, once for each use."""
        if value not in self._users:
            if value.step:
                near = self._at(value.step - 1, value.step, value.step + 1, 0)
            elif self._run.in_time(value.layer):
                near = self._run.tape.values
            else:
                near = self._at(0)
            users = [user for user in near if value in user.inputs]
            if self._run.stretch and value in self._run.stretch.handed_on:
                users.append(self._run.stretch.handed_on[value])
            self._users[value] = [u for u in users for part in _handed_to(u) if part is value]
        return self._users[value]

    @cached_property
    def in_padding(self) -> dict[Value, list[Value]]:
        """For each weight, its uses in the padding that a gradient has reached."""
        users: dict[Value, list[Value]] = defaultdict(list)
        for user in chain.from_iterable(self._run.tape.closed.values()):
            for part in _handed_to(user):
                if isinstance(part, Weight):
                    users[part].append(user)
        return dict(users)

    @cached_property
    def scale(self) -> float:
        """The largest gradient at any neuron, against which all are coloured."""
        run = self._run
        states = [run.signal(each.layer, step) for each in run.passes for step in each.steps]
        neurons = states + self._at(0)
        grads = [v.grad for v in neurons if v.grad is not None and v.role is not Role.LOSS]
        return float(np.abs(np.concatenate(grads, axis=None)).max()) or 1.0

    def find(self, layer: int, name: str, step: int) -> Value | None:
        """The derived value at an address, if the backward pass has one."""
        wanted, source = DerivedName.parse(name), find_source(self._run, layer, name, step)
        users = self._users_of(source) if source else None
        if wanted is None or source is None or not users:
            return None
        if isinstance(source, Weight):
            used = any(user.step == step for user in users)
            if wanted.kind is Kind.GRADIENT and (used or not step):
                return self.total(source, step)
            if wanted.kind is Kind.SHARE and not step and source in self.in_padding:
                return self.padding_share(source)
            return self.share(source, step) if wanted.kind is Kind.SHARE and used else None
        if wanted.kind is Kind.SLOPE and source.op.name in ACTIVATIONS:
            return self.slope(source)
        if wanted.kind is Kind.PATH and wanted.path < len(users):
            return self.path(source, wanted.path)
        return self.of(source) if wanted.kind is Kind.GRADIENT else None

    def release(self) -> None:
        """Let go of what was worked out. It refers back here, and would wait for the collector."""
        self._made.clear()

    def _once(self, made: Derived) -> Derived:
        return self._made.setdefault((made.name, made.layer, made.step), made)

    def of(self, value: Value) -> Value:
        """∂L/∂value: the sum of what comes back from each place where the value was used."""
        name = str(DerivedName(Kind.GRADIENT, value.name))
        if known := self._made.get((name, value.layer, value.step)):
            return known
        users = self._users_of(value)

        def paths() -> tuple[Value, ...]:
            return tuple(self.path(value, k) for k in range(len(users)))

        making = Making("add", paths, lambda: gradient_at(value))
        if len(users) == 1:
            if (back := rule_of(users[0]).back) is None:
                return self.of(users[0])
            making = back(self, value, users[0])._replace(data=making.data)
        return self._once(Derived(Kind.GRADIENT, value, making))

    def path(self, value: Value, k: int) -> Value:
        """What comes back to a value from its k-th use."""
        user = self._users_of(value)[k]
        if (back := rule_of(user).back) is None:
            return self.of(user)
        return self._once(Derived(Kind.PATH, value, back(self, value, user), path=k))

    def slope(self, a: Value) -> Derived:
        """g′(z), where a = g(z)."""
        backward = ACTIVATIONS[a.op.name].backward
        making = Making("slope", lambda: (a,), lambda: backward(a.data, np.ones_like(a.data)))
        return self._once(Derived(Kind.SLOPE, a, making))

    def share(self, W: Weight, step: int) -> Derived:
        """What one use of a weight adds to its gradient: signalᵀ·gradient."""
        return self._once(Derived(Kind.SHARE, W, self._use(W, step), step=step))

    def padding_share(self, W: Weight) -> Derived:
        """What all the steps of padding together add to a weight's gradient."""
        making = Making("padding", lambda: (), lambda: _sum(W, self.in_padding[W]))
        return self._once(Derived(Kind.SHARE, W, making))

    def _turn(self, W: Weight, step: int) -> int:
        """Which of a weight's uses is at this step. Step 0 stands for the first."""
        return [user.step for user in self._users_of(W)].index(step) if step else 0

    def _use(self, W: Weight, step: int) -> Making:
        user = self._users_of(W)[self._turn(W, step)]
        if is_bias(W):
            return Making("rows", lambda: (self.of(user),), lambda: _sum(W, [user]))
        return Making("outer", lambda: (user.inputs[0], self.of(user)), lambda: _sum(W, [user]))

    def total(self, W: Weight, step: int = 0) -> Derived:
        """A weight's gradient from its last use back to `step`; step 0 is the whole of it."""
        users = self._users_of(W)
        if not users[0].step:
            return self._once(Derived(Kind.GRADIENT, W, self._use(W, 0)))
        padded = self.in_padding.get(W)
        if padded and not step:
            whole = Making(
                "running",
                lambda: (self.total(W, users[0].step), self.padding_share(W)),
                lambda: _sum(W, users + padded),
            )
            return self._once(Derived(Kind.GRADIENT, W, whole))
        turn = self._turn(W, step)

        def inputs() -> tuple[Value, ...]:
            later = [self.total(W, user.step) for user in users[turn + 1 : turn + 2]]
            return (*later, self.share(W, users[turn].step))

        making = Making("running", inputs, lambda: _sum(W, users[turn:]))
        total = Derived(Kind.GRADIENT, W, making, step=step)
        total.is_partial = turn > 0 or bool(padded)
        return self._once(total)


def _handed_to(user: Value) -> tuple[Value, ...]:
    """The inputs to which a value hands a gradient back."""
    if user.grad is None:
        return ()
    # The loss is taken from the scores, so nothing flows back through the output itself.
    return user.inputs[:1] if user.role is Role.LOSS else user.inputs


def _sum(W: Weight, users: list[Value]) -> Array:
    signals = [] if is_bias(W) else [user.inputs[0] for user in users]
    return W.gradient(signals, [gradient_at(user) for user in users]).dense(W.data.shape)

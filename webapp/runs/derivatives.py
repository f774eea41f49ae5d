"""The backward pass written out as values, so that it is drawn and explained like the forward one.

The numbers are the engine's. This module only says, rule by rule, which others each is made of.
Names add a letter to the forward value's: `d` its gradient, `g` its activation's slope,
`s` one step's share of a weight's gradient, `p0`, `p1`… the paths that add up to a gradient.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.network import Run
from webapp.engine.values import GIVEN, Array, Operation, Value, Weight


class Derived(Value):
    """A value of the backward pass, laid out like `source` and worked out only when looked at."""

    def __init__(
        self,
        letter: str,
        source: Value,
        rule: str,
        inputs: Callable[[], tuple[Value, ...]],
        data: Callable[[], Array],
        step: int | None = None,
    ) -> None:
        self.letter, self.source = letter, source
        self.layer, self.name = source.layer, letter + source.name
        self.step = source.step if step is None else step
        self.op = Operation(rule, GIVEN.backward)
        self._inputs, self._data = inputs, data

    @cached_property
    def inputs(self) -> tuple[Value, ...]:  # type: ignore[override]
        return self._inputs()

    @cached_property
    def data(self) -> Array:  # type: ignore[override]
        with np.errstate(all="ignore"):
            return self._data()


def source_of(value: Value) -> Value:
    """The forward value whose shape and units a value has."""
    return value.source if isinstance(value, Derived) else value


def is_bias(value: Value) -> bool:
    return isinstance(source_of(value), Weight) and source_of(value).name.startswith("b")


def is_matrix(value: Value) -> bool:
    """Whether a value is laid out in × out, rather than as examples × units."""
    return isinstance(source_of(value), Weight) and not is_bias(value)


def _grad(value: Value) -> Array:
    return np.zeros_like(value.data) if value.grad is None else value.grad


class Derivatives:
    """The gradients of a run whose backward pass has been made."""

    def __init__(self, run: Run) -> None:
        self._made: dict[tuple[str, Value, int], Derived] = {}
        self._users: dict[Value, list[Value]] = defaultdict(list)
        for value in run.tape.values:
            # The loss is taken from the scores, so nothing flows back through the output itself.
            for part in value.inputs[:1] if value.name == "L" else value.inputs:
                if value.grad is not None:
                    self._users[part].append(value)

    def find(self, letter: str, source: Value, step: int) -> Value | None:
        """The value with this letter, if the backward pass has one."""
        users = self._users.get(source, [])
        if isinstance(source, Weight):
            used = bool(users) and users[0].step <= step <= users[-1].step
            if letter == "d" and (used or (users and not step)):
                return self.total(source, step)
            return self.share(source, step) if letter == "s" and used else None
        if not users or not source.layer:
            return None
        if letter == "g":
            return self.slope(source) if source.op.name in ACTIVATIONS else None
        if letter[0] == "p":
            return self.path(source, int(letter[1])) if int(letter[1]) < len(users) else None
        return self.of(source) if letter == "d" else None

    def _once(self, made: Derived) -> Derived:
        return self._made.setdefault((made.letter, made.source, made.step), made)

    def of(self, value: Value) -> Value:
        """∂L/∂value: the sum of what comes back from each place where the value was used."""
        if known := self._made.get(("d", value, value.step)):
            return known
        users = self._users[value]
        if len(users) != 1:
            rule = "add"

            def inputs() -> tuple[Value, ...]:
                return tuple(self.path(value, k) for k in range(len(users)))
        elif users[0].op.name == "add":
            return self.of(users[0])
        else:
            rule, inputs, _ = self._rule(value, users[0])
        return self._once(Derived("d", value, rule, inputs, lambda: _grad(value)))

    def path(self, value: Value, k: int) -> Value:
        """What comes back to a value from its k-th use."""
        user = self._users[value][k]
        if user.op.name == "add":
            return self.of(user)
        return self._once(Derived(f"p{k}", value, *self._rule(value, user)))

    def slope(self, a: Value) -> Derived:
        """g′(z), where a = g(z)."""
        backward = ACTIVATIONS[a.op.name].backward
        return self._once(
            Derived("g", a, "slope", lambda: (a,), lambda: backward(a.data, np.ones_like(a.data)))
        )

    def _rule(
        self, value: Value, user: Value
    ) -> tuple[str, Callable[[], tuple[Value, ...]], Callable[[], Array]]:
        """The chain rule through one operation: its name, what it takes and what it gives."""
        op, other = user.op.name, user.inputs[value is user.inputs[0]] if user.inputs[1:] else user
        if op == "cross_entropy":
            return "error", lambda: user.inputs[1:], lambda: _grad(value)
        if op == "matmul":
            return "back", lambda: (self.of(user), other), lambda: _grad(user) @ other.data.T
        if op == "multiply":
            return "multiply", lambda: (self.of(user), other), lambda: _grad(user) * other.data
        if op == "complement":
            return "negate", lambda: (self.of(user),), lambda: -_grad(user)

        def through() -> Array:
            return ACTIVATIONS[op].backward(user.data, _grad(user))

        if op == "softmax":
            return "unmix", lambda: (self.of(user), user), through
        return "multiply", lambda: (self.of(user), self.slope(user)), through

    def share(self, W: Weight, step: int) -> Derived:
        """What one use of a weight adds to its gradient: signalᵀ·gradient."""
        return self._once(Derived("s", W, *self._use(W, step), step))

    def _use(
        self, W: Weight, step: int
    ) -> tuple[str, Callable[[], tuple[Value, ...]], Callable[[], Array]]:
        user = self._users[W][max(step, 1) - 1]
        if is_bias(W):
            return "rows", lambda: (self.of(user),), lambda: self._sum(W, [user])
        return "outer", lambda: (user.inputs[0], self.of(user)), lambda: self._sum(W, [user])

    def total(self, W: Weight, step: int = 0) -> Derived:
        """A weight's gradient from the last step back to `step`; step 0 is the whole of it."""
        users, first = self._users[W], max(step, 1)
        if not users[0].step:
            return self._once(Derived("d", W, *self._use(W, 0)))

        def inputs() -> tuple[Value, ...]:
            later = (self.total(W, first + 1),) if first < len(users) else ()
            return (*later, self.share(W, first))

        def data() -> Array:
            return self._sum(W, users[first - 1 :])

        return self._once(Derived("d", W, "running", inputs, data, step))

    @staticmethod
    def _sum(W: Weight, users: list[Value]) -> Array:
        part = Weight(W.layer, W.name, W.data)
        part.arrived = [_grad(user) for user in users]
        part.signals = [] if is_bias(W) else [user.inputs[0] for user in users]
        return part.gradient().dense(W.data.shape)

"""The values of the backward pass, each laid out like the forward value that it belongs to."""

import re
from collections.abc import Callable
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webapp.engine.values import GIVEN, Array, Key, Operation, Role, Value

_NAME = re.compile(r"(?:([dgs])|p(\d\d?))(.+)")


class Kind(Enum):
    """What a derived value is. An address puts this letter before the forward value's name."""

    GRADIENT = "d"
    # Of its activation.
    SLOPE = "g"
    # One step's share of a weight's gradient.
    SHARE = "s"
    # One of the paths that add up to a gradient. Its number follows the letter.
    PATH = "p"


class DerivedName(NamedTuple):
    """The name in an address, taken apart."""

    kind: Kind
    source: str
    path: int = 0

    @classmethod
    def parse(cls, name: str) -> DerivedName | None:
        """None if no derived value could have this name."""
        if not (match := _NAME.fullmatch(name)):
            return None
        letter, path, source = match.groups()
        return cls(Kind(letter), source) if letter else cls(Kind.PATH, source, int(path))

    def __str__(self) -> str:
        path = self.path if self.kind is Kind.PATH else ""
        return f"{self.kind.value}{path}{self.source}"


class Making(NamedTuple):
    """How a derived value is made: by which operation, from what, and with what result."""

    operation: str
    inputs: Callable[[], tuple[Value, ...]]
    data: Callable[[], Array]


class Derived(Value):
    """Worked out only when it is looked at."""

    # Whether it is a weight's gradient from only some of its steps.
    is_partial = False

    def __init__(
        self, kind: Kind, source: Value, making: Making, *, step: int | None = None, path: int = 0
    ) -> None:
        self.kind, self.source, self._making = kind, source, making
        self.layer, self.name = source.layer, str(DerivedName(kind, source.name, path))
        self.step = source.step if step is None else step
        self.role, self.gate = Role.GRADIENT, source.gate
        self.op = Operation(making.operation, GIVEN.backward)

    @cached_property
    def inputs(self) -> tuple[Value, ...]:  # type: ignore[override]
        return self._making.inputs()

    @cached_property
    def data(self) -> Array:  # type: ignore[override]
        with np.errstate(all="ignore"):
            return self._making.data()


def gradient_key(value: Value) -> Key:
    """Where a value's own gradient is found."""
    return value.layer, Kind.GRADIENT.value + value.name, value.step


def is_derived(value: Value, kind: Kind) -> bool:
    """Whether it is a derived value of this kind."""
    return isinstance(value, Derived) and value.kind is kind


def source_of(value: Value) -> Value:
    """The forward value whose shape and units a value has."""
    return value.source if isinstance(value, Derived) else value


def is_bias(value: Value) -> bool:
    """Whether it is a bias, or laid out as one."""
    return source_of(value).role is Role.BIAS


def is_matrix(value: Value) -> bool:
    """Whether a value is laid out in × out, rather than as examples × units."""
    return source_of(value).role in (Role.INPUT_WEIGHTS, Role.LOOP_WEIGHTS)


def gradient_at(value: Value) -> Array:
    """The engine's gradient, which is zero where none arrived."""
    return np.zeros_like(value.data) if value.grad is None else value.grad

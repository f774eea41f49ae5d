"""Embedding and dense layers, and what all recurrent cells have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple, Self

import numpy as np

from webapp.engine.tape import Tape
from webapp.engine.values import Array, Role, Value, Weight

Shape = tuple[int, ...]
Weights = dict[str, Weight]
State = tuple[Value, ...]
_ROLES = {"W": Role.INPUT_WEIGHTS, "U": Role.LOOP_WEIGHTS, "b": Role.BIAS}


def of_gate(name: str, gate: str) -> str:
    """The name of one gate's weight, product or sum. A cell without gates has the gate ""."""
    return f"{name}_{gate}" if gate else name


class Block(NamedTuple):
    """Where a weight of the equations lies in the stored arrays, which hold gates side by side."""

    key: str
    rows: slice = slice(None)
    columns: slice = slice(None)
    gate: str = ""

    @property
    def role(self) -> Role:
        """That of the stored array."""
        return _ROLES[self.key]

    def of(self, arrays: dict[str, Array]) -> Array:
        """A writable view of the block, with a bias as one row."""
        array = arrays[self.key]
        return (array[None] if array.ndim == 1 else array)[self.rows, self.columns]


@dataclass
class Layer(ABC):
    """Stored arrays, laid out as Keras lays them out, and the equations that use them."""

    kind: ClassVar[str]
    # What the equations call the value that the layer passes on.
    output_name: ClassVar[str]
    default_activation: ClassVar[str] = "linear"
    # How many blocks of `units` columns stand side by side in W.
    gate_count: ClassVar[int] = 1

    arrays: dict[str, Array]
    activation: str
    # A recurrent layer may read the input of the layer before it, from the last step to the first.
    # What the two put out is then passed on side by side.
    backward: bool = False

    @classmethod
    @abstractmethod
    def shapes(cls, width: int, units: int) -> dict[str, list[Shape]]:
        """The shapes that each array may have, the usual one first."""

    @classmethod
    def random(
        cls, width: int, units: int, activation: str, rng: np.random.Generator, variant: int = 0
    ) -> Self:
        """A new layer: Glorot-uniform W, orthogonal U, zero biases."""
        arrays = {
            key: np.zeros(shapes[variant % len(shapes)])
            for key, shapes in cls.shapes(width, units).items()
        }
        limit = np.sqrt(6 / (min(width, 64) + units))  # a sentence lights few rows of a long W
        arrays["W"] = rng.uniform(-limit, limit, arrays["W"].shape)
        if "U" in arrays:
            squares = rng.normal(size=(cls.gate_count, units, units))
            arrays["U"] = np.hstack(list(np.linalg.qr(squares).Q))
        return cls(arrays, activation)

    @property
    def width(self) -> int:
        """How many numbers come in."""
        return int(self.arrays["W"].shape[0])

    @property
    def units(self) -> int:
        """How many numbers go out."""
        return int(self.arrays["W"].shape[1]) // self.gate_count

    @property
    def variant(self) -> int:
        """Which of the shapes that `shapes` allows the arrays have: 0 for the usual ones."""
        allowed = self.shapes(self.width, self.units)
        return max(allowed[key].index(array.shape) for key, array in self.arrays.items())

    def strongest(self, key: str) -> Array:
        """One weight for each wire, (from, to): where gates give it several, the largest."""
        gates = self.arrays[key].reshape(-1, self.gate_count, self.units)
        return np.take_along_axis(gates, np.abs(gates).argmax(axis=1)[:, None], axis=1)[:, 0]

    def blocks(self) -> dict[str, Block]:
        """The weights by the names that the equations use."""
        return {key: Block(key) for key in self.arrays}

    @abstractmethod
    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:
        """One time step. The first value returned is the layer's output."""


class Embedding(Layer):
    """A table with a row of numbers for each word."""

    kind = "embedding"
    output_name = "e"

    @classmethod
    def shapes(cls, width: int, units: int) -> dict[str, list[Shape]]:
        """W alone."""
        return {"W": [(width, units)]}

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:  # noqa: ARG002
        """e = xW, which for a one-hot x is the word's row."""
        return (tape.matmul("e", x, w["W"]),)


class Dense(Layer):
    """Every input feeds every unit."""

    kind = "dense"
    output_name = "a"

    @classmethod
    def shapes(cls, width: int, units: int) -> dict[str, list[Shape]]:
        """W[in][out] and a bias per unit."""
        return {"W": [(width, units)], "b": [(units,)]}

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:  # noqa: ARG002
        """a = g(xW + b)."""
        z = tape.add("z", tape.matmul("xW", x, w["W"]), w["b"])
        return (tape.activate("a", self.activation, z),)


class Cell(Layer):
    """A recurrent layer: its state comes back to it at the next step."""

    output_name = "h"
    default_activation = "tanh"
    state_names: ClassVar[tuple[str, ...]] = ("h",)

    @classmethod
    def shapes(cls, width: int, units: int) -> dict[str, list[Shape]]:
        """W[in][out], U[from][to] and b, each with its gates side by side."""
        columns = cls.gate_count * units
        return {"W": [(width, columns)], "U": [(units, columns)], "b": [(columns,)]}


class GatedCell(Cell):
    """A cell whose W, U and b each hold a block of columns for every gate."""

    gates: ClassVar[tuple[str, ...]]
    # The gate that keeps the old state. It starts mostly open, so that training can reach far back.
    keeping_gate: ClassVar[str]
    # The gate that lets the new in, where that is not simply the rest of the keeping gate.
    writing_gate: ClassVar[str | None] = None

    @classmethod
    def random(
        cls, width: int, units: int, activation: str, rng: np.random.Generator, variant: int = 0
    ) -> Self:
        cell = super().random(width, units, activation, rng, variant)
        cell.blocks()[f"b_{cls.keeping_gate}"].of(cell.arrays)[:] = 1.0
        return cell

    def blocks(self) -> dict[str, Block]:
        """W_f, U_f and b_f for a gate f, and b2_f where the bias has a second row."""
        return _gate_blocks(self.gates, self.units, self.arrays["b"].ndim)

    def gate(
        self, tape: Tape, w: Weights, name: str, x: Value, h: Value, activation: str = "sigmoid"
    ) -> Value:
        """σ(xW + hU + b), with the blocks of one gate."""
        word = tape.matmul(f"xW_{name}", x, w[f"W_{name}"])
        memory = tape.matmul(f"hU_{name}", h, w[f"U_{name}"])
        biases = (w[f"b_{name}"], second) if (second := w.get(f"b2_{name}")) else (w[f"b_{name}"],)
        return self.opened(tape, name, activation, word, memory, *biases)

    def opened(self, tape: Tape, gate: str, activation: str, *terms: Value) -> Value:
        """A gate's value, from the terms of its sum."""
        total = tape.add(f"a_{gate}", *terms)
        total.gate = gate
        return tape.activate(gate, activation, total)


@lru_cache(maxsize=64)
def _gate_blocks(gates: tuple[str, ...], units: int, bias_rows: int) -> dict[str, Block]:
    parts = {"W": Block("W"), "U": Block("U"), "b": Block("b", slice(0, 1))}
    if bias_rows == 2:
        parts["b2"] = Block("b", slice(1, 2))
    return {
        f"{part}_{gate}": block._replace(columns=slice(k * units, (k + 1) * units), gate=gate)
        for part, block in parts.items()
        for k, gate in enumerate(gates)
    }

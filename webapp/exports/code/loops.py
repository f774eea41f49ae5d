"""Recurrent layers written out as loops, which read almost alike in NumPy and PyTorch."""

import re
from dataclasses import dataclass, field

from webapp.engine.layers import Cell, Layer
from webapp.explain.cells import VIEWS
from webapp.exports.code.levels import Level, Named
from webapp.exports.code.literals import block, function

# From x with a row for each step.
SUMMARIES = {
    "last step": "x = x[-1:]  # the last state",
    "last position": "x = x[-1:]  # the last position",
    "mean of steps": "x = x.mean(0)[None]  # the mean of the steps",
}
LAST_STATES = "# Each direction's last state. The backward one ends at the first step."


@dataclass
class Loops:
    """Writes the calls of one program, and a function for each form of cell that they need."""

    # What the program calls its array library, and how that turns rows round.
    library: str
    turned: str
    # Each function's name, by its parameters and body.
    _names: dict[tuple[str, ...], str] = field(default_factory=dict)

    def through(self, level: Level, weights: list[str]) -> list[str]:
        """Lines that take x through a recurrent level. `weights` has each side's arguments."""
        ahead = self._call(level, level.sides[0], f"x, {weights[0]}")
        summing = [SUMMARIES[level.summary]] if level.summary else []
        if not level.both_ways:
            return [f"x = {ahead}", *summing]
        back = self._call(level, level.sides[1], f"x{self.turned}, {weights[1]}")
        lines = [f"forward = {ahead}", f"backward = {back}{self.turned}"]
        if level.summary == "last step":
            return [*lines, LAST_STATES, f"x = {self.library}.hstack([forward[-1:], backward[:1]])"]
        return [*lines, f"x = {self.library}.hstack([forward, backward])", *summing]

    def functions(self) -> list[str]:
        """The definitions of all that was called."""
        return [
            function(f"{name}({parameters})", body)
            for (parameters, *body), name in self._names.items()
        ]

    def _call(self, level: Level, side: Named, arguments: str) -> str:
        cell = side.layer
        name = cell.kind if cell.kind not in self._names.values() else f"{cell.kind}{side.number}"
        name = self._names.setdefault(self._loop(cell), name)
        starts = []
        for state in _states(cell):
            start = f"asarray({state}0)" if level.first_state else f"zeros({cell.units})"
            starts.append(f"{state}={self.library}.{start}")
        return f"{name}({arguments}, {', '.join(starts)})"

    def _loop(self, cell: Layer) -> tuple[str, ...]:
        step = VIEWS[cell.kind].code.step(cell)
        units = ["H = len(U)"] if re.search(r"\bH\b", "\n".join(step)) else []
        return (
            f"steps, W, U, b, {', '.join(_states(cell))}",
            *units,
            "states = []",
            block("for x in steps", [*step, f"states.append({cell.output_name})"]),
            f"return {self.library}.stack(states)",
        )


def _states(layer: Layer) -> tuple[str, ...]:
    return layer.state_names if isinstance(layer, Cell) else ()


def activations_called(bodies: dict[str, list[str]], code: list[str]) -> list[str]:
    """A function for each activation that the code calls."""
    called = set(re.findall(r"(?<![.\w])(\w+)\(", "\n".join(code)))
    return [function(f"{name}(z)", body) for name, body in bodies.items() if name in called]

"""Three ways to write the same numbers. Storage never changes; only symbols and layout do."""

from dataclasses import dataclass

from webapp.engine.layers import Cell, Dense, Embedding
from webapp.engine.network import Network
from webapp.engine.values import Value, Weight
from webapp.explain.derivatives import Derived, is_matrix, source_of
from webapp.explain.request import NotationName


@dataclass(frozen=True)
class Style:
    """A textbook's habits. Templates take an index through `%`."""

    title: str
    in_time: str
    in_depth: str
    score: str
    activation: str
    state: str
    renamed: dict[str, str]
    # Examples are columns, so products are written W·x.
    columns: bool = True
    # W is printed in × out, so W·x needs a transpose.
    transposes: bool = False
    gradient: str = "∂L/∂"

    @property
    def turns_matrices(self) -> bool:
        """Whether W is printed out × in."""
        return self.columns and not self.transposes

    def flips(self, value: Value) -> bool:
        """Whether a value's stored rows are printed as columns."""
        return self.turns_matrices if is_matrix(value) else self.columns


STYLES: dict[NotationName, Style] = {
    "rows": Style("Row vectors", "_{%s}", "_{%s}", "Z", "A", "o", {"U": "W′"}, columns=False),
    "goodfellow": Style(
        "Goodfellow, Bengio and Courville", "_{%s}", "^{(%s)}", "z", "h", "h", {}, transposes=True
    ),
    "ng": Style(
        "Andrew Ng’s courses",
        "^{⟨%s⟩}",
        "^{[%s]}",
        "Z",
        "A",
        "a",
        {"W": "W_{ax}", "U": "W_{aa}", "b": "b_{a}", "V": "W_{ya}"},
        gradient="d",
    ),
}
FUNCTIONS = {"linear": "", "sigmoid": "σ", "tanh": "tanh", "relu": "ReLU", "softmax": "softmax"}


@dataclass
class Notation:
    """Names a network's values in one style, as TeX."""

    style: Style
    network: Network
    # Symbols that a gated cell gives its own values, by name.
    cell_symbols: dict[str, str]

    def symbol(self, value: Value) -> str:
        """The value's symbol, such as `o_{3}`."""
        if isinstance(value, Derived):
            return self._derived(value)
        if value.layer == 0:
            return self._input(value)
        if value.layer > len(self.network.layers):
            return value.name
        layer = self.network.layers[value.layer - 1]
        if isinstance(layer, Embedding):
            return "E" if isinstance(value, Weight) else self._timed("e", value.step)
        if value.op.name == "matmul":
            return self.product(*(self.symbol(part) for part in value.inputs))
        return self._in_cell(value) if isinstance(layer, Cell) else self._in_dense(value)

    def product(self, x: str, W: str) -> str:
        """Signal times weight, in this style's order."""
        return f"{self.applied(W)}{x}" if self.style.columns else f"{x}{W}"

    def applied(self, W: str) -> str:
        """A weight matrix as it stands in a product."""
        return self.turned(W) if self.style.transposes else W

    def turned(self, symbol: str) -> str:
        """A symbol transposed."""
        return f"{symbol[:-1]}⊤}}" if "^" in symbol else f"{symbol}^{{⊤}}"

    def _derived(self, value: Derived) -> str:
        source = value.source
        if value.letter == "g":
            function = FUNCTIONS[source.op.name] or "g"
            return rf"\text{{{function}}}′({self.symbol(source.inputs[0])})"
        if value.letter == "s":
            return rf"\text{{step {value.step}’s share}}"
        if value.letter[0] == "p":
            return rf"\text{{from }}{self.symbol(source_of(value.inputs[0]))}"
        if value.letter != "d":
            return value.letter
        if isinstance(source, Weight) and value.step > 1:
            return rf"{self.style.gradient}{self.symbol(source)}\text{{ from step {value.step} on}}"
        return self.style.gradient + self.symbol(source)

    def _timed(self, base: str, step: int) -> str:
        index = self.style.in_time % step if self.network.cell else ""
        return f"{base[:-1]},{step}}}" if "_" in base and "_" in index else base + index

    def _input(self, x: Value) -> str:
        if not self.network.cell:
            return "X" if x.matrix().shape[0] > 1 else "x"
        if self.style.columns:
            return self._timed("x", x.step)
        return f"x_{{1{',' * (x.step > 9)}{x.step}}}"  # sentence 1, then the word's position

    def _in_cell(self, value: Value) -> str:
        if self.cell_symbols:
            base = self.cell_symbols.get(value.name, value.name)
        else:
            base = (self.style.renamed | {"h": self.style.state}).get(value.name, value.name)
        return base if isinstance(value, Weight) else self._timed(base, value.step)

    def _in_dense(self, value: Value) -> str:
        layers, style = self.network.layers, self.style
        last = value.layer == len(layers)
        if last and value.name == "a":
            return "ŷ"
        if last and self.network.cell:
            return {"W": style.renamed.get("V", "V"), "b": "b_{y}", "z": "z_{y}"}[value.name]
        depth = sum(isinstance(layer, Dense) for layer in layers[: value.layer])
        base = {"z": style.score, "a": style.activation}.get(value.name, value.name)
        return base + style.in_depth % depth

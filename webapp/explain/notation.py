"""Four ways to write one network. Storage never changes; only symbols and layout do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import NamedTuple

from webapp.engine.layers import Cell, Dense, Embedding
from webapp.engine.network import Network
from webapp.engine.run import BOTH, PADDING_TOTAL, SUMMARY
from webapp.engine.values import Value, Weight
from webapp.explain.recipe import NotationName
from webapp.runs.derived import Derived, Kind, is_derived, is_matrix, source_of
from webapp.runs.operations import ACTIVATION_WORDS


@dataclass(frozen=True, kw_only=True)
class Style:
    """A textbook's habits, in TeX. Templates take an index through `%`."""

    name: NotationName
    title: str
    # A dense layer and a simple RNN's step, and how their matrices lie, for the list of notations.
    formulas: tuple[str, str]
    layout: str
    in_time: str
    in_depth: str
    input: str = "x"
    # A dense layer's sum and its result, and the last layer's sum if that has a letter of its own.
    score: str = "Z"
    activation: str = "A"
    last_score: str = ""
    # The last layer of a recurrent network, by the engine's names.
    output: dict[str, str]
    # Examples are columns, so products are written W·x.
    columns: bool
    # W is printed in × out, so W·x needs a transpose.
    transposes: bool = False
    gradient: str = "∂L/∂"
    short_gradient: str = "∂"

    @property
    def turns_matrices(self) -> bool:
        """Whether W is printed out × in."""
        return self.columns and not self.transposes

    def flips(self, value: Value) -> bool:
        """Whether a value's stored rows are printed as columns."""
        return self.turns_matrices if is_matrix(value) else self.columns


_ROWS = Style(
    name="rows",
    title="Row vectors",
    formulas=("A_{k} = f(A_{k−1}W_{k} + b_{k})", "o_{t} = f(x_{t}W + o_{t−1}W′ + b)"),
    layout="Examples are rows. Matrices are in × out.",
    in_time="_{%s}",
    in_depth="_{%s}",
    output={"W": "V", "b": "b_{y}", "z": "z_{y}"},
    columns=False,
)
_GOODFELLOW = Style(
    name="goodfellow",
    title="Goodfellow, Bengio and Courville",
    formulas=(
        "h^{(k)} = g(W^{(k)⊤}h^{(k−1)} + b^{(k)})",
        "h^{(t)} = g(b + Wh^{(t−1)} + Ux^{(t)})",
    ),
    layout="Examples are columns. Matrices are in × out, but out × in if the network has a loop.",
    in_time="^{(%s)}",
    in_depth="^{(%s)}",
    score="z",
    activation="h",
    output={"W": "V", "b": "c", "z": "o"},
    columns=True,
    transposes=True,
)
_NG = Style(
    name="ng",
    title="Andrew Ng’s courses",
    formulas=(
        "A^{[l]} = g(W^{[l]}A^{[l−1]} + b^{[l]})",
        "a^{⟨t⟩} = g(W_{a}[a^{⟨t−1⟩}, x^{⟨t⟩}] + b_{a})",
    ),
    layout="Examples are columns. Matrices are out × in.",
    in_time="^{⟨%s⟩}",
    in_depth="^{[%s]}",
    output={"W": "W_{ya}", "b": "b_{y}", "z": "z_{y}"},
    columns=True,
    gradient="d",
    short_gradient="d",
)
_D2L = Style(
    name="d2l",
    title="Dive into Deep Learning",
    formulas=(
        "H^{(k)} = ϕ(H^{(k−1)}W^{(k)} + b^{(k)})",
        "H_{t} = ϕ(X_{t}W_{xh} + H_{t−1}W_{hh} + b_{h})",
    ),
    layout="Examples are rows. Matrices are in × out.",
    in_time="_{%s}",
    in_depth="^{(%s)}",
    input="X",
    activation="H",
    last_score="O",
    output={"W": "W_{hq}", "b": "b_{q}", "z": "O"},
    columns=False,
)
STYLES = {style.name: style for style in (_ROWS, _GOODFELLOW, _NG, _D2L)}


class Letters(NamedTuple):
    """How one notation writes one form of a cell. Keys are the engine's names."""

    # TeX with no time step. A value that is left out keeps its name.
    symbols: Mapping[str, str]
    # The book's own words for gates.
    words: Mapping[str, str] = MappingProxyType({})
    # Matrices that the book prints as one, side by side, and its symbol for the whole.
    joined: Mapping[tuple[str, ...], str] = MappingProxyType({})
    # The output's sum, where the cell has taken its usual letter.
    output_score: str = ""
    # Where the book's cell is ours with some weights negated: its equations, and those weights.
    equations: type[Cell] | None = None
    negated: tuple[str, ...] = ()
    # How this cell differs from the book's, and what to know before pasting the book's matrices.
    caveat: str = ""
    advice: str = ""


# For each notation, the letters of each of a cell's forms, in the order of `Layer.variant`.
CellSymbols = Mapping[NotationName, list[Letters]]

_NO_LETTERS = Letters({})


class Notation:
    """Names a network's values in one style, as TeX."""

    def __init__(self, style: Style, network: Network, letters: Mapping[int, Letters]) -> None:
        self.style, self.network, self._letters = style, network, letters
        self._symbols: dict[Value, str] = {}
        if letters and style.transposes:
            # Goodfellow's recurrent chapter transposes nothing, and its h⁽²⁾ is a time step.
            self.style = replace(style, transposes=False, in_depth="^{[%s]}")

    def letters(self, layer: int) -> Letters:
        """Those of a recurrent layer. Any other has none."""
        return self._letters.get(layer, _NO_LETTERS)

    def symbol(self, value: Value) -> str:
        """The value's symbol, such as `o_{3}`."""
        if value not in self._symbols:
            self._symbols[value] = self._symbol(value)
        return self._symbols[value]

    def short_symbol(self, value: Value) -> str:
        """The symbol where there is no room for a gradient's whole fraction."""
        if is_derived(value, Kind.GRADIENT):
            return self.style.short_gradient + self.symbol(source_of(value))
        return self.symbol(value)

    def _symbol(self, value: Value) -> str:
        if isinstance(value, Derived):
            return self._derived(value)
        if value.layer == 0:
            return self._input(value)
        if value.layer > len(self.network.layers):
            return self._timed(value.name, value.step) if value.step else value.name
        layer = self.network.layers[value.layer - 1]
        if isinstance(layer, Embedding):
            return "E" if isinstance(value, Weight) else self._timed("e", value.step)
        if value.op.name == "matmul":
            return self.product(*(self.symbol(part) for part in value.inputs))
        if not isinstance(layer, Cell):
            symbol = self._in_dense(value)
            return self._timed(symbol, value.step) if value.step else symbol
        if value.name == BOTH:
            letter = self.letter(value.layer, layer.output_name)
            symbol = self._timed(letter, value.step) if value.step else letter
            return _raised(symbol, self._level(value.layer) + "↔")
        letter = self.letter(value.layer, value.name)
        if value.name in (SUMMARY, PADDING_TOTAL):
            symbol = self._summary(value, self.letter(value.layer, layer.output_name))
        else:
            symbol = letter if isinstance(value, Weight) else self._timed(letter, value.step)
        return _raised(symbol, self._level(value.layer) + self._direction(value.layer))

    def _summary(self, value: Value, state: str) -> str:
        """A state's letter, with a word where its step would be."""
        if value.name == PADDING_TOTAL:
            return rf"Σ{state}_{{\text{{pad}}}}"
        return rf"{state}_{{\text{{{'mean' if value.op.name == 'average' else 'end'}}}}}"

    def _level(self, layer: int) -> str:
        """A recurrent layer's index, if the network has more than one."""
        if self.network.level(len(self.network.layers)) < 2:
            return ""
        return ("[%d]" if self.style.columns else "(%d)") % self.network.level(layer)

    def _direction(self, layer: int) -> str:
        own, *following = self.network.layers[layer - 1 : layer + 1]
        if own.backward:
            return "←"
        return "→" if following and following[0].backward else ""

    def letter(self, layer: int, name: str) -> str:
        """The symbol of one of a cell's values, with no time step or layer."""
        return self.letters(layer).symbols.get(name, name)

    def negates(self, weight: Value) -> bool:
        """Whether a weight is shown with the opposite of its stored sign."""
        return weight.name in self.letters(weight.layer).negated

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
        if value.kind is Kind.SLOPE:
            function = ACTIVATION_WORDS[source.op.name].symbol or "id"
            return rf"\text{{{function}}}′({self.symbol(source.inputs[0])})"
        if value.op.name == "padding" and value.kind is not Kind.GRADIENT:
            return r"\text{from the padding}"
        if value.op.name == "unread" and value.kind is Kind.PATH:
            return r"\text{from the output}"
        if value.kind is Kind.SHARE:
            return rf"\text{{step {value.step}’s share}}"
        if value.kind is Kind.PATH:
            return rf"\text{{from }}{self.symbol(source_of(value.inputs[0]))}"
        if value.is_partial:
            backward = self.network.layers[value.layer - 1].backward
            steps = f"up to step {value.step}" if backward else f"from step {value.step} on"
            return rf"{self.style.gradient}{self.symbol(source)}\text{{ {steps}}}"
        return self.style.gradient + self.symbol(source)

    def _timed(self, base: str, step: int) -> str:
        index = self.style.in_time % step if self.network.cell else ""
        if "^" in base and "^" in index:
            return base[:-1] + index[2:]
        return f"{base[:-1]},{step}}}" if "_" in base and "_" in index else base + index

    def _input(self, x: Value) -> str:
        if not self.network.cell:
            return "X" if x.matrix().shape[0] > 1 else self.style.input
        if self.style.name != "rows":
            return self._timed(self.style.input, x.step)
        # Sentence 1, then the word's position.
        return f"x_{{1,{x.step}}}"

    def _in_dense(self, value: Value) -> str:
        layers, style = self.network.layers, self.style
        if value.layer == len(layers):
            if value.name == "a":
                return "ŷ"
            score = self.letters(self.network.depth_in_time).output_score or style.last_score
            if value.name == "z" and score:
                return score
            if self.network.cell:
                return style.output[value.name]
        depth = sum(isinstance(layer, Dense) for layer in layers[: value.layer])
        base = {"z": style.score, "a": style.activation}.get(value.name, value.name)
        return base + style.in_depth % depth


def _raised(symbol: str, mark: str) -> str:
    """A symbol with a mark at the start of its raised index."""
    if not mark:
        return symbol
    return symbol.replace("^{", "^{" + mark) if "^" in symbol else f"{symbol}^{{{mark}}}"

"""The patterns by which each notation names a gate's weights and its sum."""

from typing import NamedTuple


class Pattern(NamedTuple):
    """TeX that takes a gate's index through `%`. The fields have the engine's names."""

    W: str
    U: str
    b: str
    a: str
    b2: str = ""

    def gate(self, name: str, symbol: str, index: str) -> dict[str, str]:
        """The symbols of the gate that the engine calls `name`, and of its parts."""
        parts = {f"{part}_{name}": tex % index for part, tex in self._asdict().items() if tex}
        return {name: symbol} | parts

    def with_two_biases(self) -> Pattern:
        """A book's one bias is the sum of the two, so neither may take its symbol."""
        return self._replace(b=self.b.replace("b", "b′"), b2=self.b.replace("b", "b″"))


ROWS = Pattern("W_{%s}", "U_{%s}", "b_{%s}", "a_{%s}", "b′_{%s}")
GOODFELLOW = Pattern("U^{%s}", "W^{%s}", "b^{%s}", "a_{%s}")
NG = Pattern("W_{%sx}", "W_{%sa}", "b_{%s}", "z_{%s}")
D2L = Pattern("W_{x%s}", "W_{h%s}", "b_{%s}", "A_{%s}")


def goodfellows_candidate(name: str, symbol: str) -> dict[str, str]:
    """The book gives its weights no index, and the candidate itself no letter."""
    return {name: symbol, f"W_{name}": "U", f"U_{name}": "W", f"b_{name}": "b", f"a_{name}": "a"}


def ngs_matrices(indices: dict[str, str]) -> dict[tuple[str, ...], str]:
    """Ng gives each gate one matrix, for the old state stacked on the input."""
    return {(f"U_{name}", f"W_{name}"): f"W_{{{index}}}" for name, index in indices.items()}


def in_words(**words: str) -> dict[str, str]:
    """Values that no book has a letter for."""
    return {name: rf"\text{{{word}}}" for name, word in words.items()}

"""The GRU in each notation. The books all reset before the product with U, with one bias."""

from webapp.engine.cells.gru import GRU
from webapp.engine.layers import State, Weights
from webapp.engine.tape import Tape
from webapp.engine.values import Value
from webapp.explain.cells.letters import (
    D2L,
    GOODFELLOW,
    NG,
    ROWS,
    Pattern,
    goodfellows_candidate,
    in_words,
    ngs_matrices,
)
from webapp.explain.notation import CellSymbols, Letters


class AdmittingGRU(GRU):
    """Ng's GRU, whose update gate lets the candidate in where ours keeps the old state.

    As σ(−a) = 1 − σ(a), it is the same cell once that gate's weights are negated.
    """

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:
        """h = z ⊙ n + (1 − z) ⊙ h₋."""
        (h,) = state
        candidate = self.candidate(tape, w, x, h)
        update = self.gate(tape, w, "z", x, h)
        written = tape.multiply("written", update, candidate)
        kept = tape.multiply("kept", tape.complement("zc", update), h)
        return (tape.add("h", written, kept),)


# In a GRU, Ng calls the state c.
_NG = NG._replace(U="W_{%sc}")
_UNLETTERED = in_words(kept="kept", written="written", m="memory + bias", rm="recalled")
_RESETS_AFTER = (
    "This GRU resets after the product and the book’s before, so its candidate is called n."
)
_USE_THE_OTHER_FORM = (
    "It also has two biases for each gate. For an exercise from the book, first choose "
    "“reset before” under Network."
)


def _gates(pattern: Pattern, reset: tuple[str, str], update: tuple[str, str]) -> dict[str, str]:
    """Each gate is given as its symbol and the index of its weights."""
    complement = {"zc": f"(1−{update[0]})"}
    return pattern.gate("r", *reset) | pattern.gate("z", *update) | complement | _UNLETTERED


def _forms(
    book: Letters, pattern: Pattern, reset: tuple[str, str], update: tuple[str, str]
) -> list[Letters]:
    """Reset after, in which nothing of the candidate has the book's letters, and reset before."""
    doubled = pattern.with_two_biases()
    after = book._replace(
        symbols={**book.symbols, **_gates(doubled, reset, update), **doubled.gate("n", "n", "n")},
        joined={},
        caveat=_RESETS_AFTER,
        advice=_USE_THE_OTHER_FORM,
    )
    return [after, book._replace(symbols={**book.symbols, **_gates(pattern, reset, update)})]


_IN_ROWS = Letters(_gates(ROWS, ("r", "r"), ("z", "z")) | ROWS.gate("n", "n", "n"))
_IN_GOODFELLOW = Letters(
    goodfellows_candidate("n", "h̃"),
    caveat="The book numbers this step’s input and gates t − 1, and prints σ for the candidate.",
    advice="For its very equations, give the layer the sigmoid activation.",
)
_IN_NG = Letters(
    _NG.gate("n", "c̃", "c") | {"h": "c"},
    words={"r": "relevance"},
    joined=ngs_matrices({"r": "r", "n": "c", "z": "u"}),
    equations=AdmittingGRU,
    negated=("W_z", "U_z", "b_z", "b2_z"),
    advice="The course’s W_u is W_uc and W_ux side by side. Each gate’s can be pasted whole.",
)
_IN_D2L = Letters(D2L.gate("n", "H̃", "h") | {"h": "H"})

SYMBOLS: CellSymbols = {
    "rows": [_IN_ROWS, _IN_ROWS],
    "goodfellow": _forms(_IN_GOODFELLOW, GOODFELLOW, reset=("r", "r"), update=("u", "u")),
    "ng": _forms(_IN_NG, _NG, reset=("Γ_{r}", "r"), update=("Γ_{u}", "u")),
    "d2l": _forms(_IN_D2L, D2L, reset=("R", "r"), update=("Z", "z")),
}

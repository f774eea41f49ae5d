"""The GRU: one gate decides how much of the old state to keep, another how much to consult it."""

from webapp.engine.layers import GatedCell, Shape, State, Weights
from webapp.engine.tape import Tape
from webapp.engine.values import Value


class GRU(GatedCell):
    """Blocks lie in Keras's order: update, reset, candidate.

    With two rows of biases the reset gate acts after the product with U, as in PyTorch and by
    default in Keras. With one row it acts before.
    """

    kind = "gru"
    gates = ("z", "r", "n")
    gate_count = len(gates)
    keeping_gate = "z"

    @classmethod
    def shapes(cls, width: int, units: int) -> dict[str, list[Shape]]:
        return super().shapes(width, units) | {"b": [(2, 3 * units), (3 * units,)]}

    @property
    def reset_after(self) -> bool:
        return self.arrays["b"].ndim == 2

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:
        """h = z ⊙ h₋ + (1 − z) ⊙ n."""
        (h,) = state
        candidate = self.candidate(tape, w, x, h)
        update = self.gate(tape, w, "z", x, h)
        kept = tape.multiply("kept", update, h)
        written = tape.multiply("written", tape.complement("zc", update), candidate)
        return (tape.add("h", kept, written),)

    def candidate(self, tape: Tape, w: Weights, x: Value, h: Value) -> Value:
        """n = g(xW + r ⊙ (h₋U + b′) + b), or with the reset before U, g(xW + (r ⊙ h₋)U + b)."""
        reset = self.gate(tape, w, "r", x, h)
        word = tape.matmul("xW_n", x, w["W_n"])
        if self.reset_after:
            memory = tape.add("m", tape.matmul("hU_n", h, w["U_n"]), w["b2_n"])
            recalled = tape.multiply("rm", reset, memory)
        else:
            recalled = tape.matmul("hU_n", tape.multiply("rm", reset, h), w["U_n"])
        return self.opened(tape, "n", self.activation, word, recalled, w["b_n"])

"""The LSTM: a cell state c runs along beside h, and three gates guard it."""

from webapp.engine.layers import GatedCell, State, Weights
from webapp.engine.tape import Tape
from webapp.engine.values import Value


class LSTM(GatedCell):
    """Blocks lie in Keras's and PyTorch's order: input, forget, candidate, output."""

    kind = "lstm"
    gates = ("i", "f", "g", "o")
    gate_count = len(gates)
    state_names = ("h", "c")
    keeping_gate = "f"
    writing_gate = "i"

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:
        """c = f ⊙ c₋ + i ⊙ g, and h = o ⊙ tanh(c)."""
        h, c = state
        forget = self.gate(tape, w, "f", x, h)
        admit = self.gate(tape, w, "i", x, h)
        candidate = self.gate(tape, w, "g", x, h, self.activation)
        kept = tape.multiply("kept", forget, c)
        written = tape.multiply("written", admit, candidate)
        c = tape.add("c", kept, written)
        output = self.gate(tape, w, "o", x, h)
        h = tape.multiply("h", output, tape.activate("tc", self.activation, c))
        return h, c

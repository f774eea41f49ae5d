"""The simple RNN. The page writes its state h as o, and U as W′."""

from webapp.engine.layers import Cell, State, Weights
from webapp.engine.tape import Tape
from webapp.engine.values import Value


class SimpleRNN(Cell):
    """Every unit feeds itself and all the others, one step later."""

    kind = "rnn"

    def step(self, tape: Tape, w: Weights, x: Value, state: State) -> State:
        """h = f(xW + h₋U + b)."""
        (h,) = state
        word = tape.matmul("xW", x, w["W"])
        memory = tape.matmul("hU", h, w["U"])
        z = tape.add("z", word, memory, w["b"])
        return (tape.activate("h", self.activation, z),)

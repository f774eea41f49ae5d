"""Each book's recurrent cells, written out in its own symbols with no help from the engine.

A cell takes the weights, the input and the old state, and gives everything that the book names.
Vectors are columns for Goodfellow and Ng, and rows for Dive into Deep Learning.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import tanh

INPUTS, UNITS = 3, 2


def sigma(z):
    return 1 / (1 + np.exp(-z))


def goodfellow_rnn(w, x, old):
    a = w["b"] + w["W"] @ old["h"] + w["U"] @ x
    return {"a": a, "h": tanh(a)}


def goodfellow_gate(w, k, x, h):
    return sigma(w[f"b^{k}"] + w[f"U^{k}"] @ x + w[f"W^{k}"] @ h)


def goodfellow_gru(w, x, old):
    h = old["h"]
    u, r = (goodfellow_gate(w, k, x, h) for k in "ur")
    return {"u": u, "r": r, "h": u * h + (1 - u) * sigma(w["b"] + w["U"] @ x + w["W"] @ (r * h))}


def goodfellow_lstm(w, x, old):
    """The input unit may have any squashing function; this is with tanh."""
    f, g, q = (goodfellow_gate(w, k, x, old["h"]) for k in "fgo")
    s = f * old["s"] + g * tanh(w["b"] + w["U"] @ x + w["W"] @ old["h"])
    return {"f": f, "g": g, "q": q, "s": s, "h": tanh(s) * q}


def ng_rnn(w, x, old):
    return {"a": tanh(w["W_aa"] @ old["a"] + w["W_ax"] @ x + w["b_a"])}


def ng_gru(w, x, old):
    c = old["c"]
    update, relevance = (sigma(w[f"W_{k}"] @ np.vstack([c, x]) + w[f"b_{k}"]) for k in "ur")
    candidate = tanh(w["W_c"] @ np.vstack([relevance * c, x]) + w["b_c"])
    c = update * candidate + (1 - update) * c
    return {"Γ_u": update, "Γ_r": relevance, "c̃": candidate, "c": c}


def ng_lstm(w, x, old):
    sums = {k: w[f"W_{k}"] @ np.vstack([old["a"], x]) + w[f"b_{k}"] for k in "ufoc"}
    new = {f"Γ_{k}": sigma(sums[k]) for k in "ufo"} | {"c̃": tanh(sums["c"])}
    c = new["Γ_u"] * new["c̃"] + new["Γ_f"] * old["c"]
    return new | {"c": c, "a": new["Γ_o"] * tanh(c)}


def d2l_sum(w, k, X, H):
    return X @ w[f"W_x{k}"] + H @ w[f"W_h{k}"] + w[f"b_{k}"]


def d2l_rnn(w, X, old):
    return {"H": tanh(d2l_sum(w, "h", X, old["H"]))}


def d2l_gru(w, X, old):
    R, Z = (sigma(d2l_sum(w, k, X, old["H"])) for k in "rz")
    candidate = tanh(d2l_sum(w, "h", X, R * old["H"]))
    return {"R": R, "Z": Z, "H̃": candidate, "H": Z * old["H"] + (1 - Z) * candidate}


def d2l_lstm(w, X, old):
    new = {k.upper(): sigma(d2l_sum(w, k, X, old["H"])) for k in "ifo"}
    new["C̃"] = tanh(d2l_sum(w, "c", X, old["H"]))
    C = new["F"] * old["C"] + new["I"] * new["C̃"]
    return new | {"C": C, "H": new["O"] * tanh(C)}


def goodfellow_shapes(*indices):
    shapes = {"V": (1, UNITS), "c": (1, 1)}
    for k in indices:
        shapes |= {f"U{k}": (UNITS, INPUTS), f"W{k}": (UNITS, UNITS), f"b{k}": (UNITS, 1)}
    return shapes


def ng_shapes(gates):
    shapes = {"W_ya": (1, UNITS), "b_y": (1, 1)}
    if not gates:
        shapes |= {"W_ax": (UNITS, INPUTS), "W_aa": (UNITS, UNITS), "b_a": (UNITS, 1)}
    for k in gates:
        shapes |= {f"W_{k}": (UNITS, UNITS + INPUTS), f"b_{k}": (UNITS, 1)}
    return shapes


def d2l_shapes(gates):
    shapes = {"W_hq": (UNITS, 1), "b_q": (1, 1)}
    for k in gates:
        shapes |= {f"W_x{k}": (INPUTS, UNITS), f"W_h{k}": (UNITS, UNITS), f"b_{k}": (1, UNITS)}
    return shapes


OUTPUTS = {
    "goodfellow": lambda w, h: w["c"] + w["V"] @ h,
    "ng": lambda w, a: w["W_ya"] @ a + w["b_y"],
    "d2l": lambda w, H: H @ w["W_hq"] + w["b_q"],
}


class Book(NamedTuple):
    notation: str
    cell: str
    step: Callable
    shapes: dict
    # The state's letters, the one that the output reads first.
    state: str
    activation: str = "tanh"

    def vector(self, numbers):
        return np.array(numbers, float).reshape((1, -1) if self.notation == "d2l" else (-1, 1))

    def run(self, weights, inputs, first):
        """What each step names, and ŷ."""
        old = dict(zip(self.state, map(self.vector, first), strict=False))
        steps = []
        for x in inputs:
            old = self.step(weights, self.vector(x), old)
            steps.append(old)
        return steps, sigma(OUTPUTS[self.notation](weights, old[self.state[0]]))

    def gradients(self, weights, inputs, first):
        """Of −ln ŷ, by central differences."""

        def loss(name, place, nudge):
            changed = weights[name].copy()
            changed[place] += nudge
            return -np.log(self.run(weights | {name: changed}, inputs, first)[1].item())

        return {
            name: np.reshape(
                [(loss(name, at, 1e-6) - loss(name, at, -1e-6)) / 2e-6 for at in np.ndindex(shape)],
                shape,
            )
            for name, shape in self.shapes.items()
        }


BOOKS = [
    Book("goodfellow", "rnn", goodfellow_rnn, goodfellow_shapes(""), "h"),
    Book("goodfellow", "gru", goodfellow_gru, goodfellow_shapes("", "^u", "^r"), "h", "sigmoid"),
    Book("goodfellow", "lstm", goodfellow_lstm, goodfellow_shapes("", "^f", "^g", "^o"), "hs"),
    Book("ng", "rnn", ng_rnn, ng_shapes(""), "a"),
    Book("ng", "gru", ng_gru, ng_shapes("urc"), "c"),
    Book("ng", "lstm", ng_lstm, ng_shapes("ufoc"), "ac"),
    Book("d2l", "rnn", d2l_rnn, d2l_shapes("h"), "H"),
    Book("d2l", "gru", d2l_gru, d2l_shapes("rzh"), "H"),
    Book("d2l", "lstm", d2l_lstm, d2l_shapes("ifoc"), "HC"),
]

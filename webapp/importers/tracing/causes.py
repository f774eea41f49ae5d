"""Saying what a model does at the place where it stops being a chain of layers."""

from webapp.errors import Refusal
from webapp.importers.tracing.cells import shape_of
from webapp.importers.tracing.graph import Graph, pieces, whole_row
from webapp.importers.tracing.nodes import CellStep, Codes, Constant, Input, Lookup, Product, Sum
from webapp.importers.tracing.refusals import SUMMARIES, cannot
from webapp.importers.tracing.sums import expanded, vector

BOTH_WAYS = "Join the two directions side by side, forward first: torch.cat((h[-2], h[-1]), dim=1)."


def no_recurrent_layer() -> Refusal:
    """As a mean of embeddings, or embeddings flattened into a dense layer."""
    return cannot("reads a sentence without a recurrent layer", "Add an RNN, a GRU or an LSTM.")


def backward_alone() -> Refusal:
    """As `h[-1]` of a layer that reads both ways."""
    return cannot("uses a layer that reads backward without its forward half", BOTH_WAYS)


def some_steps() -> Refusal:
    """As `out[:, 0]`, or a slice of the input."""
    return cannot(
        "does not take each step of its input once, from the first to the last",
        f"Let the recurrent layer read the whole input, and check `batch_first`. {SUMMARIES}",
    )


def mean_of_other_things() -> Refusal:
    """As of a dense layer's outputs."""
    return cannot(
        "takes the mean over the steps of something other than a recurrent layer's states",
        "Take the mean straight after the recurrent layer.",
    )


def cause(graph: Graph, v: Codes) -> Refusal:
    """Why a vector is the output of no layer."""
    parts = [graph.source(v[piece])[0] for piece in pieces(v)]
    if len({isinstance(part, Input | Lookup) for part in parts}) > 1:
        return cannot(
            "has a layer that reads the input side by side with another layer's results",
            "Compute the output from the new state alone.",
        )
    if len(parts) > 1:
        return cannot(
            "joins several results side by side, such as those of different layers or steps",
            f"Only the two directions of one layer may be joined. {SUMMARIES}",
        )
    node, places = graph.source(v)
    match node:
        case CellStep(weights=weights) if whole_row(places, shape_of(weights)[1]) is not None:
            return cannot("passes on an LSTM's cell state c", "Pass on its hidden state h.")
        case Constant():
            return cannot("has a layer that does not depend on the input")
        case Input() | Lookup():
            return cannot("reads only a part of its input, or of its embedding")
        case Sum() | Product():
            return _arithmetic(graph, v)
    return cannot("passes on only some of a layer's units, or changes their order")


def _arithmetic(graph: Graph, v: Codes) -> Refusal:
    terms = expanded(graph, v)
    sources = [graph.source(vector(name))[0] for factors in terms for name in factors]
    if any(len(factors) > 1 for factors in terms):
        return cannot(
            "multiplies its own results together, as attention or a new kind of cell does",
            f"Use a standard RNN, GRU or LSTM. {SUMMARIES}",
        )
    if any(isinstance(node, CellStep) and node.backward for node in sources):
        return cannot("adds up or averages the two directions of a layer", BOTH_WAYS)
    if len(sources) > 1:
        return cannot("adds several results together, as a residual connection does")
    return cannot(
        "scales or shifts numbers by a constant, outside any dense layer",
        "Take that step out of the model. Inputs can be scaled before they go in.",
    )

"""Recognising the mean over the steps, however it is added up and divided."""

import numpy as np

from webapp.importers.tracing import causes, refusals
from webapp.importers.tracing.graph import Graph, pieces
from webapp.importers.tracing.nodes import Codes, Constant, Input, Lookup, Product, Sum
from webapp.importers.tracing.steps import step_of


def weighted_terms(graph: Graph, total: Codes) -> list[tuple[float, Codes]]:
    """The vectors that were added up, from first to last, each with its weight."""
    terms, waiting = [], [(1.0, total)]
    while waiting:
        weight, v = waiting.pop()
        node, places = graph.source(v)
        if isinstance(node, Sum) and not step_of(graph, v):
            graph.spend(len(node.terms) * len(places))
            waiting += [(weight, term) for term in node.terms[::-1, places]]
        elif isinstance(node, Product) and (scaled := _scaled(graph, node.factors[:, places])):
            waiting.append((weight * scaled[0], scaled[1]))
        elif weight and v.any():
            terms.append((weight, v))
    return terms


def _scaled(graph: Graph, factors: Codes) -> tuple[float, Codes] | None:
    for scale, v in factors, factors[::-1]:
        node, places = graph.source(scale)
        if isinstance(node, Constant) and np.ptp(node.values[places]) == 0:
            return float(node.values[places[0]]), v
    return None


def check_mean(graph: Graph, terms: list[tuple[float, Codes]]) -> None:
    """Refuse a sum over the steps that is not the mean of a recurrent layer's states."""
    if isinstance(graph.source(last := terms[-1][1])[0], Input | Lookup):
        raise causes.no_recurrent_layer()
    if not step_of(graph, last[pieces(last)[0]]):
        if isinstance(graph.source(last)[0], Product):
            raise causes.cause(graph, last)
        raise causes.mean_of_other_things()
    if not np.allclose([weight for weight, _ in terms], 1 / len(terms), rtol=2e-6, atol=0):
        what = "adds its steps up, or divides them by something other than their number"
        raise refusals.cannot(what, refusals.SUMMARIES)

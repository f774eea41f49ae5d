"""A vector as a sum of products, so that each way of writing an equation comes to the same."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from webapp.importers.tracing.graph import Graph, makers, pieces
from webapp.importers.tracing.nodes import (
    Activation,
    Codes,
    Constant,
    MatMul,
    Numbers,
    Product,
    Sum,
)

# For each product of vectors, its constant factor. A vector is named by the bytes of its codes.
Terms = dict[tuple[bytes, ...], Numbers]
# No cell's equations go beyond these.
DEEPEST, MOST_TERMS = 8, 8


class Affine(NamedTuple):
    """xW + hU + b, where h is what has been through these same weights before."""

    x: Codes
    W: Numbers
    h: Codes | None
    U: Numbers | None
    b: Numbers | None


def vector(name: bytes) -> Codes:
    """A factor of a term."""
    return np.frombuffer(name, np.int64)


def expanded(graph: Graph, v: Codes, *ends: set[int], depth: int = 0) -> Terms:
    """Multiplied out, as far back as what goes into a matrix or comes from a node among `ends`."""
    node, places = graph.source(v)
    itself: Terms = {(v.tobytes(),): np.ones(len(v))}
    if isinstance(node, Constant):
        return {(): node.values[places]} if v.any() else {}
    if not isinstance(node, Sum | Product) or depth > DEEPEST or len(node[0]) > MOST_TERMS:
        return itself
    if depth and any(makers(v)[0] in numbers for numbers in (graph.multiplied, *ends)):
        return itself
    parts = [expanded(graph, operand[places], *ends, depth=depth + 1) for operand in node[0]]
    if isinstance(node, Sum):
        terms = _collected(term for part in parts for term in part.items())
    else:
        left, right = (part.items() for part in parts)
        terms = _collected((tuple(sorted(a + b)), p * q) for a, p in left for b, q in right)
    return terms if len(terms) <= MOST_TERMS else itself


def _collected(found: Iterable[tuple[tuple[bytes, ...], Numbers]]) -> Terms:
    terms: Terms = {}
    for factors, constant in found:
        terms[factors] = terms.get(factors, 0.0) + constant
    return terms


def is_just(terms: Terms, *wanted: tuple[float, list[bytes]]) -> bool:
    """Whether these are all the terms: each a constant, and the vectors that it multiplies."""
    signs = {tuple(sorted(factors)): sign for sign, factors in wanted}
    return signs.keys() == terms.keys() and all((terms[key] == signs[key]).all() for key in terms)


def activated(graph: Graph, v: Codes) -> tuple[str, Codes]:
    """The function that made a vector, and what it was given. With none, it is linear."""
    node, places = graph.source(v)
    if isinstance(node, Activation) and node.width == 1 and "softmax" not in node.name:
        return node.name, node.x[places]
    return "linear", v


def affine(graph: Graph, terms: Terms, state: Codes | None = None) -> Affine | None:
    """If the terms are only products with matrices, and a bias.

    A gate that has no part in the first step needs to be told what the `state` is at the second.
    """
    products = []
    for factors, constant in terms.items():
        if not factors:
            continue
        node, places = graph.source(vector(factors[0]))
        if len(factors) > 1 or not isinstance(node, MatMul) or (constant != 1).any():
            return None
        rows, columns = np.divmod(places, node.W.shape[1])
        if (rows != rows[0]).any():
            return None
        products.append((node.x[rows[0]], _columns(graph, node.W, columns), node.matrix))
    matrices = reduce(or_, (matrix for _, _, matrix in products), 0)
    new, looped = [], []
    for x, W, _ in products:
        for piece in pieces(x):
            graph.spend()
            is_state = state is not None and np.array_equal(x[piece], state)
            if is_state or graph.upstream[makers(x[piece])[0]] & matrices:
                looped.append((x[piece], W[piece]))
            elif x[piece].any():
                new.append((x[piece], W[piece]))
    if not new or len(looped) > 1:
        return None
    h, U = looped[0] if looped else (None, None)
    x, W = new[0] if len(new) == 1 else map(np.concatenate, zip(*new, strict=True))
    return Affine(x, W, h, U, terms.get(()))


def _columns(graph: Graph, W: Numbers, columns: Codes) -> Numbers:
    graph.spend_reading(len(W) * len(columns))
    if (np.diff(columns) == 1).all():
        return W[:, columns[0] : columns[-1] + 1]
    graph.spend(len(W) * len(columns))
    return W[:, columns]

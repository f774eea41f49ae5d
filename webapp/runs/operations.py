"""All that is said about an operation: its terms, its spelling and its way back.

`engine/tape.py` computes an operation, and this table explains it. No other file lists them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.run import SUMMARY
from webapp.engine.values import Array, Average, Role, Target, Value, Words
from webapp.runs.derived import Derived, Kind, Making, gradient_at, source_of
from webapp.runs.terms import Number, Term

# Signs, and the places among the value's inputs of the operands that stand between them.
Spelling = Sequence[str | int]


class Gradients(Protocol):
    """The derived values that a way back is made of."""

    def of(self, value: Value) -> Value: ...

    def slope(self, a: Value) -> Value: ...


class Binding(Enum):
    """How tightly an operation holds its operands, which decides where brackets go."""

    SUM = auto()
    ELEMENTWISE = auto()
    # Signal × matrix; gradient × the matrix transposed; signal transposed × gradient.
    THROUGH_MATRIX = auto()
    BACK_THROUGH_MATRIX = auto()
    OUTER = auto()
    # The examples’ rows added up.
    DOWN_ROWS = auto()
    # It brings its own brackets, or is never written inside a product.
    CLOSED = auto()


class ActivationWords(NamedTuple):
    """What an activation is called, and what is said of it."""

    title: str
    symbol: str
    effect: str
    # With the gaps {a} and {z}.
    slope_note: str = ""
    # The slope as a sum of products of the activation's own value, if it is one.
    slope: Callable[[Number], list[Term]] | None = None


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One operation, forward or of the backward pass."""

    # What adds up to one number of the result.
    terms: Callable[[Number], list[Term]] = lambda _: []
    spelling: Callable[[Value], Spelling] = lambda _: ()
    binding: Binding = Binding.CLOSED
    # The chain rule from the result, `user`, to one of its inputs. None hands the gradient on.
    back: Callable[[Gradients, Value, Value], Making] | None = None
    # Whether its terms are written out when it is itself a term of a sum.
    opens: bool = False
    # Whether its spelling begins with a minus, which makes a plus before it needless.
    negates: bool = False
    # What a reader can do with the printed operands.
    by_hand: Callable[[Array, Array], Array] | None = None
    activation: ActivationWords | None = None


def rule_of(value: Value) -> Rule:
    """The rule of the operation that made a value."""
    return RULES[value.op.name]


def summed(number: Number) -> Number:
    """The sum behind a number: itself, or for a neuron the z that its activation took."""
    return number.of(number.value.inputs[0]) if rule_of(number.value).activation else number


def terms(number: Number) -> list[Term]:
    """The terms of a sum, with its products opened. Words that are absent add no term."""
    return rule_of(number.value).terms(number)


def _between(sign: str) -> Callable[[Value], Spelling]:
    def spelling(value: Value) -> Spelling:
        spelled: list[str | int] = [0]
        for place in range(1, len(value.inputs)):
            spelled += [sign, place]
        return spelled

    return spelling


def _other_operand(user: Value, value: Value) -> Value:
    first, second = user.inputs
    return second if value is first else first


def _sum_terms(number: Number) -> list[Term]:
    found = []
    for part in number.value.inputs:
        opens = rule_of(part).opens
        if isinstance(part, Derived):
            opens = part.kind is Kind.PATH and bool(part.inputs)
        found += terms(number.of(part)) if opens else [Term((number.of(part),))]
    return found


def _matmul_terms(number: Number) -> list[Term]:
    (x, W), row = number.value.inputs, number.row
    signals = x.matrix()[row]
    sources = np.flatnonzero(signals).tolist() if isinstance(x, Words) else range(len(signals))
    return [Term((Number(x, row, i), Number(W, i, number.column)), number.value) for i in sources]


def _matmul_back(gradients: Gradients, value: Value, user: Value) -> Making:
    W = _other_operand(user, value)
    return Making("back", lambda: (gradients.of(user), W), lambda: gradient_at(user) @ W.data.T)


def _multiply_back(gradients: Gradients, value: Value, user: Value) -> Making:
    other = _other_operand(user, value)
    return Making(
        "multiply", lambda: (gradients.of(user), other), lambda: gradient_at(user) * other.data
    )


def _complement_back(gradients: Gradients, _: Value, user: Value) -> Making:
    return Making("negate", lambda: (gradients.of(user),), lambda: -gradient_at(user))


def _loss_back(_: Gradients, scores: Value, loss: Value) -> Making:
    return Making("error", lambda: loss.inputs[1:], lambda: gradient_at(scores))


def _through(a: Value) -> Array:
    return ACTIVATIONS[a.op.name].backward(a.data, gradient_at(a))


def _activation_back(gradients: Gradients, _: Value, a: Value) -> Making:
    return Making("multiply", lambda: (gradients.of(a), gradients.slope(a)), lambda: _through(a))


def _softmax_back(gradients: Gradients, _: Value, a: Value) -> Making:
    return Making("unmix", lambda: (gradients.of(a), a), lambda: _through(a))


def _activation(
    words: ActivationWords, back: Callable[[Gradients, Value, Value], Making] = _activation_back
) -> Rule:
    spelling: Spelling = (f"{words.symbol}(", 0, ")") if words.symbol else (0,)
    return Rule(spelling=lambda _: spelling, back=back, activation=words)


def _beside_terms(number: Number) -> list[Term]:
    left, right = number.value.inputs
    half = left.data.shape[1]
    return [
        Term((Number(left if number.column < half else right, number.row, number.column % half),))
    ]


def _beside_back(gradients: Gradients, value: Value, both: Value) -> Making:
    side = both.inputs.index(value)
    return Making(
        ("first half", "second half")[side],
        lambda: (gradients.of(both),),
        lambda: np.hsplit(gradient_at(both), 2)[side],
    )


def _half(side: int, words: str) -> Rule:
    def half_terms(number: Number) -> list[Term]:
        (whole,), half = number.value.inputs, number.value.data.shape[1]
        return [Term((Number(whole, number.row, side * half + number.column),))]

    return Rule(terms=half_terms, spelling=lambda _: (words, 0))


def _carry_terms(number: Number) -> list[Term]:
    """What comes out of the padding has no terms to show."""
    value = number.value
    is_a_words = value.name == SUMMARY and value.inputs[0].role is Role.STATE
    return [Term((number.of(value.inputs[0]),))] if is_a_words else []


def _carry_back(gradients: Gradients, value: Value, copy: Value) -> Making:
    if value is not copy.inputs[0]:
        return Making("unread", lambda: (), lambda: np.zeros_like(value.data))
    if copy.name == SUMMARY:
        return Making("add", lambda: (gradients.of(copy),), lambda: gradient_at(copy))
    return Making("padding", lambda: (), lambda: gradient_at(copy))


def _counted(value: Value) -> int:
    """Of how many steps a mean is, given the mean or its gradient."""
    mean = source_of(value)
    return mean.count if isinstance(mean, Average) else 1


def _average_terms(number: Number) -> list[Term]:
    return [Term((number.of(part), 1 / _counted(number.value))) for part in number.value.inputs]


def _average_spelling(mean: Value) -> Spelling:
    last = len(mean.inputs) - 1
    inside: list[Spelling] = [(0,), (0, "+", 1), (0, "+", 1, "+", 2), (0, "+ … +", last)]
    return ("(", *inside[min(last, 3)], f") / {_counted(mean)}")


def _average_back(gradients: Gradients, _: Value, mean: Value) -> Making:
    return Making(
        "portion", lambda: (gradients.of(mean),), lambda: gradient_at(mean) / _counted(mean)
    )


def _portion_terms(number: Number) -> list[Term]:
    (whole,) = number.value.inputs
    return [Term((number.of(whole), 1 / _counted(whole)))]


def _among(y: Value) -> int:
    """How many losses are averaged."""
    return y.among if isinstance(y, Target) else 1


def _error_terms(number: Number) -> list[Term]:
    p, y = number.value.inputs
    mean = (1 / _among(y),) if _among(y) > 1 else ()
    return [Term((number.of(p), *mean)), Term((-1.0, number.of(y), *mean))]


def _error_spelling(error: Value) -> Spelling:
    examples = _among(error.inputs[1])
    return ("(", 0, "−", 1, f") / {examples}") if examples > 1 else (0, "−", 1)


def _back_terms(number: Number) -> list[Term]:
    grad, W = number.value.inputs
    units = range(W.data.shape[1])
    return [Term((Number(grad, number.row, j), Number(W, number.column, j))) for j in units]


def _outer_terms(number: Number) -> list[Term]:
    x, grad = number.value.inputs
    examples = range(len(grad.data))
    return [Term((Number(x, k, number.row), Number(grad, k, number.column))) for k in examples]


def _rows_terms(number: Number) -> list[Term]:
    (grad,) = number.value.inputs
    return [Term((Number(grad, k, number.column),)) for k in range(len(grad.data))]


def _unmix_terms(number: Number) -> list[Term]:
    (grad, a), row = number.value.inputs, number.row
    own, units = number.of(a), range(a.data.shape[1])
    others = [Term((-1.0, own, Number(a, row, j), Number(grad, row, j))) for j in units]
    return [Term((own, number.of(grad))), *others]


def _running_terms(number: Number) -> list[Term]:
    """Each step's share, from the last step back. The padding's is one term."""
    value = number.value
    shares = [value.inputs[-1]]
    while len(value.inputs) > 1:
        value = value.inputs[0]
        shares.append(value.inputs[-1])
    found = [number.of(share) for share in reversed(shares)]
    return [term for share in found for term in terms(share) or [Term((share,))]]


def _slope_terms(number: Number) -> list[Term]:
    (a,) = number.value.inputs
    words = rule_of(a).activation
    return words.slope(number.of(a)) if words and words.slope else [Term((number.amount,))]


_FORWARD = {
    "given": Rule(),
    "add": Rule(
        terms=_sum_terms, spelling=_between("+"), binding=Binding.SUM, opens=True, by_hand=np.add
    ),
    "matmul": Rule(
        terms=_matmul_terms,
        spelling=_between("·"),
        binding=Binding.THROUGH_MATRIX,
        back=_matmul_back,
        opens=True,
        by_hand=np.matmul,
    ),
    "multiply": Rule(
        terms=lambda number: [Term(tuple(map(number.of, number.value.inputs)))],
        spelling=_between("⊙"),
        binding=Binding.ELEMENTWISE,
        back=_multiply_back,
        opens=True,
        by_hand=np.multiply,
    ),
    "complement": Rule(
        terms=lambda number: [Term((1.0,)), Term((-1.0, number.of(number.value.inputs[0])))],
        spelling=lambda _: ("1 −", 0),
        binding=Binding.SUM,
        back=_complement_back,
    ),
    "beside": Rule(
        terms=_beside_terms, spelling=lambda _: ("[", 0, ",", 1, "]"), back=_beside_back
    ),
    "carry": Rule(terms=_carry_terms, back=_carry_back),
    "average": Rule(terms=_average_terms, spelling=_average_spelling, back=_average_back),
    "cross_entropy": Rule(back=_loss_back),
    "mean": Rule(),
}
_ACTIVATIONS = {
    "linear": _activation(
        ActivationWords(
            title="linear",
            symbol="",
            effect="a linear activation leaves each number as it is",
            slope_note="A linear activation has slope 1 everywhere.",
        )
    ),
    "sigmoid": _activation(
        ActivationWords(
            title="sigmoid",
            symbol="σ",
            effect="the sigmoid squeezes each number to between 0 and 1",
            slope_note="The sigmoid’s slope is {a}(1 − {a}), read from the cached {a}.",
            slope=lambda a: [Term((a,)), Term((-1.0, a, a))],
        )
    ),
    "tanh": _activation(
        ActivationWords(
            title="tanh",
            symbol="tanh",
            effect="tanh squeezes each number to between −1 and 1",
            slope_note="The slope of tanh is 1 − {a}², read from the cached {a}.",
            slope=lambda a: [Term((1.0,)), Term((-1.0, a, a))],
        )
    ),
    "relu": _activation(
        ActivationWords(
            title="ReLU",
            symbol="ReLU",
            effect="ReLU keeps positive numbers and turns the rest to 0",
            slope_note="ReLU’s slope is 1 where the cached {z} was positive, and 0 elsewhere.",
        )
    ),
    "softmax": _activation(
        ActivationWords(
            title="softmax",
            symbol="softmax",
            effect="softmax turns the numbers into shares that add up to 1",
        ),
        back=_softmax_back,
    ),
}
_BACKWARD = {
    "error": Rule(terms=_error_terms, spelling=_error_spelling),
    "back": Rule(terms=_back_terms, spelling=_between("·"), binding=Binding.BACK_THROUGH_MATRIX),
    "outer": Rule(terms=_outer_terms, spelling=_between("·"), binding=Binding.OUTER),
    "rows": Rule(terms=_rows_terms, spelling=lambda _: ("Σ", 0), binding=Binding.DOWN_ROWS),
    "negate": Rule(
        terms=lambda number: [Term((-1.0, number.of(number.value.inputs[0])))],
        spelling=lambda _: ("−", 0),
        binding=Binding.SUM,
        negates=True,
    ),
    "unmix": Rule(terms=_unmix_terms, spelling=lambda _: ("softmax′(", 1, ") ·", 0)),
    "running": Rule(terms=_running_terms, spelling=_between("+")),
    "portion": Rule(terms=_portion_terms, spelling=lambda v: (0, f"/ {_counted(v.inputs[0])}")),
    "padding": Rule(spelling=lambda _: ("what comes back through the padding",)),
    "unread": Rule(spelling=lambda _: ("0",)),
    "slope": Rule(terms=_slope_terms),
    "first half": _half(0, "first half of"),
    "second half": _half(1, "second half of"),
}
RULES = _FORWARD | _ACTIVATIONS | _BACKWARD
ACTIVATION_WORDS = {name: rule.activation for name, rule in RULES.items() if rule.activation}

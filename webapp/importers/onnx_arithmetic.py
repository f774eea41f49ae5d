"""ONNX's operations that compute. On constants they are worked out, and else recorded."""

from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.importers.onnx_call import Call, Rule
from webapp.importers.onnx_decoding import number_type
from webapp.importers.tracing import refusals
from webapp.importers.tracing.graph import Graph
from webapp.importers.tracing.nodes import Numbers, Tensor, Traced

Function = Callable[..., Any]


def _worked_out(call: Call, function: Function) -> Numbers:
    """A function of each number of some constants."""
    arrays = [call.constant(place) for place in range(len(call.inputs))]
    call.make_room([len(arrays), *np.broadcast_shapes(*(array.shape for array in arrays))])
    return np.asarray(function(*arrays))


def _is_traced(call: Call) -> bool:
    return any(isinstance(each, Traced) for each in call.inputs)


def _of_constants(function: Function) -> Rule:
    return lambda call: _worked_out(call, function)


def _either(function: Function, method: Function) -> Rule:
    def rule(call: Call) -> Tensor:
        if not _is_traced(call):
            return _worked_out(call, function)
        made: Traced = method(call.graph, *map(call.tensor, range(len(call.inputs))))
        return made

    return rule


def _comparison(test: Function) -> Rule:
    def rule(call: Call) -> Tensor:
        a, b = call.tensor(0), call.tensor(1)
        if not _is_traced(call):
            return _worked_out(call, test)
        words, other = (a, b) if isinstance(a, Traced) else (b, a)
        if test is np.equal and isinstance(words, Traced) and _counts_up(words, other):
            return call.graph.one_hot(Traced(words.codes[..., 0]), other.shape[-1])
        return call.graph.compare(call.name, test, a, b)

    return rule


def _counts_up(words: Traced, other: Tensor) -> bool:
    """Whether each word is compared with 0, 1, 2 and so on, which makes it one-hot."""
    if isinstance(other, Traced) or words.shape[-1:] != (1,) or other.ndim > len(words.shape):
        return False
    is_row = other.size > 1 and other.shape[-1] == other.size
    return is_row and np.array_equal(other.ravel(), np.arange(other.size))


def _one_hot(call: Call) -> Tensor:
    words, width, values = call.tensor(), call.integers(1)[0], call.constant(2)
    is_last = call.attributes.get("axis", -1) in (-1, len(words.shape))
    if not isinstance(words, Traced) or not is_last or not np.array_equal(values, [0, 1]):
        raise refusals.unknown_operation("OneHot")
    return call.graph.one_hot(words, width)


def _quotient(a: Numbers, b: Numbers) -> Any:
    return a / b if a.dtype.kind == "f" else np.trunc(a / b).astype(a.dtype)


def _activation(name: str) -> Rule:
    return _either(ACTIVATIONS[name].forward, lambda graph, x: graph.activate(name, x))


def _softmax(name: str) -> Rule:
    def rule(call: Call) -> Tensor:
        if not isinstance(x := call.tensor(), Traced):
            raise refusals.unknown_operation(call.name)
        if call.opset >= 13:
            return call.graph.activate(name, x, call.attributes.get("axis", -1))
        rows = x.codes.reshape(prod(x.shape[: call.attributes.get("axis", 1)]), -1)
        return Traced(call.graph.activate(name, Traced(rows), -1).codes.reshape(x.shape))

    return rule


def _converted(call: Call, kind: type[np.generic]) -> Tensor:
    if not isinstance(x := call.tensor(), Traced):
        return call.moved(lambda array: array.astype(kind, copy=False))
    if kind is np.bool_:
        return call.graph.compare("Cast to bool", np.not_equal, x, np.zeros(()))
    if kind in (np.int32, np.int64):
        return call.graph.as_whole_numbers(x, "Cast to whole numbers")
    if not issubclass(kind, np.floating):
        raise refusals.unknown_operation(f"Cast to {kind.__name__}")
    return x


def _cast_like(call: Call) -> Tensor:
    like = call.tensor(1)
    return _converted(call, np.float64 if isinstance(like, Traced) else like.dtype.type)


def _clip(call: Call) -> Tensor:
    x = call.constant()
    call.make_room(x.shape)
    low, high = (
        call.constant(place).reshape(()) if call.has(place) else call.attributes.get(name)
        for place, name in ((1, "min"), (2, "max"))
    )
    return np.asarray(np.clip(x, low, high))


def _reduction(function: Function) -> Rule:
    def rule(call: Call) -> Tensor:
        x, axes = call.tensor(), call.integers(1, "axes")
        keep = bool(call.attributes.get("keepdims", 1))
        if not axes and call.attributes.get("noop_with_empty_axes"):
            return x
        axes = axes or list(range(len(x.shape)))
        if isinstance(x, Traced) and function in (np.sum, np.mean):
            return call.graph.total(x, axes, keep=keep, mean=function is np.mean)
        x = call.constant()
        call.make_room(x.shape)
        return np.asarray(function(x, axis=tuple(axes), keepdims=keep)).astype(x.dtype)

    return rule


def _average_pool(call: Call) -> Tensor:
    x, settings = call.tensor(), call.attributes
    whole = list(x.shape[2:])
    is_padded = any(settings.get("pads", [])) or "SAME" in settings.get("auto_pad", "")
    if not isinstance(x, Traced) or settings.get("kernel_shape", whole) != whole or is_padded:
        raise refusals.unknown_operation(call.name)
    return call.graph.total(x, list(range(2, len(x.shape))), keep=True, mean=True)


def _product(call: Call, a: Tensor, b: Tensor) -> Tensor:
    if isinstance(a, Traced) or isinstance(b, Traced):
        return call.graph.matmul(a, b)
    if b.ndim != 2:
        raise refusals.unknown_operation("MatMul of a stack of constants")
    call.make_room([*a.shape[:-1], b.shape[1]])
    call.graph.spend_reading(a.size * b.shape[1])
    return np.asarray(a @ b)


def _gemm(call: Call) -> Tensor:
    """alpha · AB + beta · C."""
    settings, (a, b) = call.attributes, map(call.tensor, range(2))
    a, b = (
        call._replace(inputs=[x]).moved(np.transpose) if settings.get(turned) else x
        for x, turned in ((a, "transA"), (b, "transB"))
    )

    def scaled(x: Tensor, name: str) -> Tensor:
        factor = settings.get(name, 1.0)
        return x if factor == 1 else _apply(call, "Mul", x, np.array(factor))

    product = _product(call, a, scaled(b, "alpha"))
    return _apply(call, "Add", product, scaled(call.tensor(2), "beta")) if call.has(2) else product


def _apply(call: Call, name: str, a: Tensor, b: Tensor) -> Tensor:
    made = ARITHMETIC[name](call._replace(inputs=[a, b]))
    return made[0] if isinstance(made, list) else made


def _sum(call: Call) -> Tensor:
    terms = map(call.tensor, range(len(call.inputs)))
    return reduce(lambda a, b: _apply(call, "Add", a, b), terms)


ARITHMETIC: dict[str, Rule] = {
    "Add": _either(np.add, Graph.add),
    "Sub": _either(np.subtract, Graph.subtract),
    "Mul": _either(np.multiply, Graph.multiply),
    "Div": _either(_quotient, Graph.divide),
    "Neg": _either(np.negative, lambda graph, x: graph.multiply(x, np.array(-1.0))),
    "Log": _either(np.log, Graph.logarithm),
    "Where": _either(np.where, Graph.choose),
    "Sum": _sum,
    "MatMul": lambda call: _product(call, call.tensor(0), call.tensor(1)),
    "Gemm": _gemm,
    "Relu": _activation("relu"),
    "Tanh": _activation("tanh"),
    "Sigmoid": _activation("sigmoid"),
    "Softmax": _softmax("softmax"),
    "LogSoftmax": _softmax("log_softmax"),
    "Equal": _comparison(np.equal),
    "Less": _comparison(np.less),
    "LessOrEqual": _comparison(np.less_equal),
    "Greater": _comparison(np.greater),
    "GreaterOrEqual": _comparison(np.greater_equal),
    "OneHot": _one_hot,
    "Cast": lambda call: _converted(call, number_type(call.attributes["to"])),
    "CastLike": _cast_like,
    "ReduceSum": _reduction(np.sum),
    "ReduceMean": _reduction(np.mean),
    "AveragePool": _average_pool,
    "GlobalAveragePool": _average_pool,
    # The rest serve only to work out shapes and masks.
    "ReduceMax": _reduction(np.max),
    "ReduceMin": _reduction(np.min),
    "ReduceProd": _reduction(np.prod),
    "Clip": _clip,
    "Abs": _of_constants(np.abs),
    "Not": _of_constants(np.logical_not),
    "And": _of_constants(np.logical_and),
    "Or": _of_constants(np.logical_or),
    "Reciprocal": _of_constants(np.reciprocal),
    "Max": _of_constants(lambda *arrays: reduce(np.maximum, arrays)),
    "Min": _of_constants(lambda *arrays: reduce(np.minimum, arrays)),
    "Mod": lambda call: _worked_out(call, np.fmod if call.attributes.get("fmod") else np.mod),
}

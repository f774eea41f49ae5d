"""ONNX's operations that make shapes, and that move numbers about without changing them."""

from itertools import accumulate, pairwise
from math import prod

import numpy as np

from webapp.importers.onnx_call import Call, Rule
from webapp.importers.tracing import refusals
from webapp.importers.tracing.nodes import Numbers, Tensor, Traced


def _constant(call: Call) -> Tensor:
    ((name, value),) = call.attributes.items()
    if not name.startswith(("value_float", "value_int")) and not isinstance(value, np.ndarray):
        raise refusals.unknown_operation(f"Constant({name})")
    return np.asarray(value)


def _constant_of_shape(call: Call) -> Tensor:
    call.make_room(shape := call.integers(0))
    return np.full(shape, call.attributes.get("value", np.zeros(1, np.float32)).flat[0])


def _shape(call: Call) -> Tensor:
    part = slice(call.attributes.get("start"), call.attributes.get("end"))
    return np.array(call.tensor().shape[part], np.int64)


def _range(call: Call) -> Tensor:
    start, limit, delta = (call.constant(place).item() for place in range(3))
    call.make_room([(limit - start) / delta])
    return np.arange(start, limit, delta)


def _reshape(call: Call) -> Tensor:
    old, sizes = call.tensor().shape, call.integers(1)
    if not call.attributes.get("allowzero"):
        sizes = [size or old[axis] for axis, size in enumerate(sizes)]
    return call.moved(lambda x: x.reshape(sizes))


def _flatten(call: Call) -> Tensor:
    axis = call.attributes.get("axis", 1)
    return call.moved(lambda x: x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:])))


def _squeeze(call: Call) -> Tensor:
    return call.moved(lambda x: x.squeeze(tuple(call.integers(1, "axes")) or None))


def _unsqueeze(call: Call) -> Tensor:
    return call.moved(lambda x: np.expand_dims(x, tuple(call.integers(1, "axes"))))


def _expand(call: Call) -> Tensor:
    call.make_room(shape := np.broadcast_shapes(call.tensor().shape, call.integers(1)))
    return call.moved(lambda x: np.broadcast_to(x, shape))


def _tile(call: Call) -> Tensor:
    repeats = call.integers(1)
    call.make_room([*call.tensor().shape, *repeats])
    return call.moved(lambda x: np.tile(x, repeats))


def _slice(call: Call) -> Tensor:
    starts, ends = call.integers(1, "starts"), call.integers(2, "ends")
    axes = call.integers(3, "axes") or range(len(starts))
    steps = call.integers(4) or [1] * len(starts)
    index = [slice(None)] * len(shape := call.tensor().shape)
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        index[axis] = slice(max(start, -shape[axis]), end, step)
    return call.moved(lambda x: x[tuple(index)])


def _split(call: Call) -> list[Tensor]:
    axis = call.attributes.get("axis", 0)
    size = call.tensor().shape[axis]
    sizes = call.integers(1, "split")
    if sizes and sum(sizes) != size:
        raise ValueError("the parts do not add up to the whole")
    sizes = sizes or [-(-size // call.outputs)] * call.outputs

    def part(start: int, end: int) -> Tensor:
        call.graph.spend()
        return call.moved(lambda x: x.swapaxes(0, axis)[start:end].swapaxes(0, axis))

    return [part(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _split_to_sequence(call: Call) -> Tensor:
    """A sequence of single steps is kept as a tensor, with one more axis in front."""
    if set(call.integers(1)) - {1}:
        raise refusals.unknown_operation(call.name)
    axis = call.attributes.get("axis", 0) % len(call.tensor().shape)
    if call.has(1) or call.attributes.get("keepdims", 1):
        return call.moved(lambda x: np.expand_dims(np.moveaxis(x, axis, 0), axis + 1))
    return call.moved(lambda x: np.moveaxis(x, axis, 0))


def joined(call: Call, parts: list[Tensor], axis: int, *, is_new: bool = False) -> Tensor:
    """Along an axis that they have, or a new one."""
    for part in parts:
        call.make_room(part.shape)

    def join(arrays: list[Numbers]) -> Numbers:
        return np.stack(arrays, axis) if is_new else np.concatenate(arrays, axis)

    constants = [part for part in parts if not isinstance(part, Traced)]
    if len(constants) == len(parts):
        return join(constants)
    return Traced(join([call.graph.codes(part) for part in parts]))


def _concat(call: Call) -> Tensor:
    parts = [call.tensor(place) for place in range(len(call.inputs))]
    return joined(call, parts, call.attributes["axis"])


def _gather(call: Call) -> Tensor:
    x, indices, axis = call.tensor(), call.tensor(1), call.attributes.get("axis", 0)
    if isinstance(indices, Traced) and not isinstance(x, Traced) and axis == 0:
        return call.graph.look_up(indices, x)
    places, others = call.constant(1), list(x.shape)
    del others[axis]
    call.make_room([*others, *places.shape])
    # `np.take` would first copy all of an array that has been transposed.
    return call.moved(lambda x: x[(slice(None),) * (axis % x.ndim) + (places,)])


def _elements(call: Call) -> tuple[Numbers, ...]:
    """The index of the single numbers that GatherElements takes, and ScatterElements replaces."""
    places, axis = call.constant(1), call.attributes.get("axis", 0)
    call.make_room([places.ndim, *places.shape])
    index: list[Numbers] = list(np.indices(places.shape, sparse=True))
    index[axis] = places
    return tuple(index)


def _gather_nd(call: Call) -> Tensor:
    if call.attributes.get("batch_dims"):
        raise refusals.unknown_operation("GatherND(batch_dims)")
    table, words = call.tensor(), call.tensor(1)
    if isinstance(words, Traced) and not isinstance(table, Traced) and words.shape[-1] == 1:
        return call.graph.look_up(Traced(words.codes[..., 0]), table)
    places = call.constant(1)
    call.make_room([*places.shape[:-1], *table.shape[places.shape[-1] :]])
    return call.moved(lambda x: x[tuple(np.moveaxis(places, -1, 0))])


def _scatter_nd(call: Call) -> Tensor:
    places = call.constant(1)
    call.make_room([*places.shape[:-1], *call.tensor().shape[places.shape[-1] :]])
    return _scattered(call, tuple(np.moveaxis(places, -1, 0)))


def _scattered(call: Call, index: tuple[Numbers, ...]) -> Tensor:
    if call.attributes.get("reduction", "none") != "none":
        raise refusals.unknown_operation(f"{call.name}(reduction)")
    x, new = call.tensor(), call.tensor(2)
    call.make_room(x.shape)
    if isinstance(x, Traced) or isinstance(new, Traced):
        codes = call.graph.codes(x).copy()
        codes[index] = call.graph.codes(new)
        return Traced(codes)
    x = x.copy()
    x[index] = new
    return x


def _reverse_sequence(call: Call) -> Tensor:
    axes = call.attributes.get("batch_axis", 1), call.attributes.get("time_axis", 0)

    def reverse(x: Numbers) -> Numbers:
        turned = x.copy()
        examples = np.moveaxis(turned, axes, (0, 1))
        for example, length in zip(examples, call.integers(1), strict=True):
            example[:length] = example[:length][::-1].copy()
        return turned

    return call.moved(reverse)


def _sorted_lengths(call: Call) -> list[Tensor]:
    """Packing sorts a batch by its lengths."""
    lengths, kept = call.constant(), call.integers(1)[0]
    if lengths.ndim != 1:
        raise refusals.unknown_operation(call.name)
    call.make_room([100, len(lengths)])
    keys = -lengths if call.attributes.get("largest", 1) else lengths
    order = np.argsort(keys, kind="stable")[:kept]
    return [lengths[order], order]


def _dropout(call: Call) -> Tensor:
    if call.has(2) and call.constant(2).flat[0]:
        raise refusals.cannot(
            "uses dropout even when it is not training", "Call `model.eval()` before you export it."
        )
    return call.tensor()


MOVING: dict[str, Rule] = {
    "Concat": _concat,
    "Constant": _constant,
    "ConstantOfShape": _constant_of_shape,
    "Dropout": _dropout,
    "Expand": _expand,
    "Flatten": _flatten,
    "Gather": _gather,
    "GatherElements": lambda call: call.moved(lambda x: x[_elements(call)]),
    "GatherND": _gather_nd,
    "Identity": Call.tensor,
    "Range": _range,
    "Reshape": _reshape,
    "ReverseSequence": _reverse_sequence,
    "ScatterElements": lambda call: _scattered(call, _elements(call)),
    "ScatterND": _scatter_nd,
    "SequenceAt": lambda call: call.moved(lambda x: x[call.integers(1)[0]]),
    "Shape": _shape,
    "Size": lambda call: np.array(prod(call.tensor().shape)),
    "Slice": _slice,
    "Split": _split,
    "SplitToSequence": _split_to_sequence,
    "Squeeze": _squeeze,
    "Tile": _tile,
    "TopK": _sorted_lengths,
    "Transpose": lambda call: call.moved(lambda x: x.transpose(call.attributes.get("perm"))),
    "Unsqueeze": _unsqueeze,
}

"""From a file's bytes to its graph and arrays, with each size checked before it is believed."""

from math import prod
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, numpy_helper

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.tracing import refusals
from webapp.importers.tracing.nodes import Numbers

# Two bytes of a file can become a record of some hundreds, so they are counted first.
MOST_FIELDS, DEEPEST = 1_000_000, 30
NUMBER_TYPES: dict[int, type[np.generic]] = {
    TensorProto.FLOAT: np.float32,
    TensorProto.DOUBLE: np.float64,
    TensorProto.INT32: np.int32,
    TensorProto.INT64: np.int64,
    TensorProto.INT8: np.int8,
    TensorProto.UINT8: np.uint8,
    TensorProto.BOOL: np.bool_,
}
_VARINT, _SIZED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def damaged() -> Refusal:
    """For a file that is not what it says."""
    return Refusal("This ONNX file is damaged or incomplete. Export it again.")


def decoded(content: bytes) -> onnx.ModelProto:
    """Unlike `onnx.load`, this never opens another file."""
    limits.check(len(content), limits.FILE_BYTES, "The file", "bytes")
    model = onnx.ModelProto()
    try:
        _count_fields(content, model.DESCRIPTOR)
        model.ParseFromString(content)
    except Refusal:
        raise
    except Exception as error:
        raise damaged() from error
    if not model.graph.output:
        raise damaged()
    return model


def _count_fields(content: bytes, message: Any) -> None:
    """Go through Protocol Buffers' wire format, and keep nothing."""
    place, fields, inside = 0, 0.0, [(len(content), message)]
    while place < len(content):
        while place >= inside[-1][0]:
            inside.pop()
        tag, place = _varint(content, place)
        fields += 1
        if tag & 7 == _VARINT:
            _, place = _varint(content, place)
        elif tag & 7 == _SIZED:
            size, place = _varint(content, place)
            field = inside[-1][1].fields_by_number.get(tag >> 3)
            if field and field.message_type:
                inside.append((place + size, field.message_type))
                size = 0
            elif field and field.type in (field.TYPE_INT32, field.TYPE_INT64, field.TYPE_UINT64):
                fields += size / 8
            place += size
        else:
            place += _FIXED_BYTES[tag & 7]
        if fields > MOST_FIELDS or len(inside) > DEEPEST:
            raise Refusal(
                "This ONNX file has too many parts to read. "
                "Export a smaller model, or one for shorter sentences."
            )


def _varint(content: bytes, place: int) -> tuple[int, int]:
    number = 0
    for shift in range(0, 70, 7):
        byte, place = content[place], place + 1
        number |= (byte & 127) << shift
        if byte < 128:
            return number, place
    raise damaged()


def number_type(kind: int) -> type[np.generic]:
    """NumPy's type for one of ONNX's."""
    if kind == TensorProto.STRING:
        raise refusals.cannot(
            "works on text itself", "Export it without its text layer, or open its .keras file."
        )
    if kind not in NUMBER_TYPES:
        raise refusals.cannot(
            f"has numbers of the type {TensorProto.DataType.Name(kind).lower()}",
            "Export it with float32 weights and int64 indices.",
        )
    return NUMBER_TYPES[kind]


def array_of(tensor: TensorProto) -> Numbers:
    """A tensor that the file holds."""
    if tensor.data_location != TensorProto.DEFAULT or tensor.external_data:
        raise Refusal(
            "This ONNX file keeps its weights in a second file, which cannot be opened here. "
            "Export it as one file: give torch.onnx.export `external_data=False`."
        )
    number_type(tensor.data_type)
    if len(tensor.dims) > 8 or any(size < 0 for size in tensor.dims):
        raise damaged()
    limits.check(extent(tensor.dims), limits.WEIGHTS, "An array in the file", "numbers")
    return numpy_helper.to_array(tensor)


def extent(shape: Any) -> int:
    """An array's size, had it no empty axis. Summing along that axis would make it so large."""
    return prod(max(int(size), 1) for size in shape)

"""Large arrays as base64, which is a quarter of the size of decimals and far quicker to read."""

import math
import re
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from webapp.engine.values import Array
from webapp.errors import Refusal

_OPENING = re.compile(rb'"base64"\s*:\s*"')
# Each layer has up to three arrays, and a request may bring several models.
_MOST_PACKED = 100


class Packed(msgspec.Struct, forbid_unknown_fields=True):
    """An array's little-endian bytes, row after row."""

    shape: Annotated[list[Annotated[int, Meta(ge=1)]], Meta(min_length=1, max_length=2)]
    dtype: Literal["float32", "float64"]
    base64: bytes

    @classmethod
    def of(cls, array: Array) -> Packed:
        """In the shorter type, if that loses nothing."""
        if is_float32(array):
            return cls(list(array.shape), "float32", array.astype("<f4").tobytes())
        return cls(list(array.shape), "float64", array.astype("<f8").tobytes())

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def array(self, what: str) -> Array:
        """`what` names it in a refusal."""
        dtype = np.dtype(self.dtype).newbyteorder("<")
        if len(self.base64) != self.size * dtype.itemsize:
            raise Refusal(f"{what} does not hold as many numbers as its shape says. Save it again.")
        with np.errstate(all="ignore"):
            return np.frombuffer(self.base64, dtype).astype(np.float64).reshape(self.shape)


def is_float32(array: Array) -> bool:
    """Whether every number is one that a framework's float32 can hold."""
    with np.errstate(all="ignore"):
        return bool((array.astype(np.float32) == array).all())


def size_unpacked(json: bytes) -> int:
    """How many bytes of some JSON, or of its beginning, lie outside base64 strings.

    Only those take many times their size in memory to read.
    """
    size, place = len(json), 0
    for _ in range(_MOST_PACKED):
        opening = _OPENING.search(json, place)
        if not opening:
            break
        closing = json.find(b'"', opening.end())
        place = len(json) if closing < 0 else closing
        size -= place - opening.end()
    return size

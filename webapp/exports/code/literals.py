"""Functions, lists and arrays as Python source."""

from base64 import encodebytes
from pprint import pformat
from textwrap import indent
from typing import Any

import numpy as np

from webapp.engine.values import Array

WIDTH = 88
MOST_DECIMALS = 6
UNPACK = """\
def unpack(shape, kind, scale, text):
    # There are too many weights to write as decimals, so the large arrays are base64 bytes.
    # "<i2" holds them exactly, as whole numbers. "<f4" is float32, which may move a last digit.
    return np.frombuffer(b64decode(text), kind).astype(float).reshape(shape) / scale"""


def block(header: str, body: list[str]) -> str:
    """A line that ends in a colon, and what is indented under it."""
    return f"{header}:\n" + indent("\n".join(body), "    ")


def function(signature: str, body: list[str]) -> str:
    """A function's definition."""
    return block(f"def {signature}", body)


def listed(start: str, items: list[Any]) -> str:
    """A list after the start of a line, over as many lines as it needs."""
    lines = pformat(items, width=WIDTH - len(start), compact=True).split("\n")
    return start + f"\n{' ' * len(start)}".join(lines)


def in_decimals(name: str, array: Array) -> str:
    """An assignment that can be read, with every digit."""
    if array.ndim == 1:
        return listed(f"{name} = np.array(", array.tolist()) + ")"
    return f"{name} = np.array([\n" + "".join(f"    {row},\n" for row in array.tolist()) + "])"


def packed(name: str, array: Array) -> str:
    """An assignment of about a third of that length, which needs `UNPACK`."""
    stored, scale = _smallest(array)
    text = encodebytes(stored.tobytes()).decode()
    return f'{name} = unpack({array.shape}, "{stored.dtype.str}", {scale}, """\n{text}""")'


def _smallest(array: Array) -> tuple[np.ndarray[Any, Any], int]:
    """The numbers in few bytes, and what to divide them by. Trained ones have few decimals."""
    largest = float(np.abs(array).max())
    for decimals in range(MOST_DECIMALS + 1):
        scale = 10**decimals
        if round(largest * scale) > np.iinfo(np.int16).max:
            break
        whole = (array * scale).round().astype("<i2")
        if np.array_equal(whole / scale, array):
            return whole, scale
    return array.astype("<f4" if largest < float(np.finfo(np.float32).max) else "<f8"), 1

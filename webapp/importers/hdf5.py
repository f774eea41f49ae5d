"""HDF5 through pyfive, with a bound on what a damaged file can make it read or allocate."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyfive  # type: ignore[import-untyped]

from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.importers.file_kinds import SAVE_WHOLE
from webapp.importers.keras_weights import Stored
from webapp.importers.wording import damaged

Group = Any
# A model of eight layers takes about a thousand reads.
MOST_READS = 30_000
_CONTIGUOUS = 1
# By the version of the file's first block: where it gives the length of the file.
_LENGTH_AT = {0: 40, 1: 44, 2: 28, 3: 28}


class _Metered(io.BytesIO):
    """Addresses that go round in a circle would otherwise be followed for ever."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._reads, self._bytes = MOST_READS, 2 * len(content)

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._reads -= 1
        self._bytes -= len(data)
        if self._reads < 0 or self._bytes < 0:
            raise damaged("its parts refer to each other without end")
        return data


@contextmanager
def _refusing() -> Iterator[None]:
    """pyfive meets damage with assertions, warnings, and errors of every kind."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Refusal:
        raise
    except Exception as error:
        raise damaged("its HDF5 structure cannot be read, or points to another file") from error


def opened(content: bytes) -> Group:
    """The file's root."""
    with _refusing():
        at = _LENGTH_AT[content[8]]
        if int.from_bytes(content[at : at + 8], "little") > len(content):
            raise damaged("it is cut short")
        return pyfive.File(_Metered(content))


def names(group: Group) -> list[str]:
    """What a group holds."""
    return list(group) if isinstance(group, pyfive.Group) else []


def member(group: Group, path: str) -> Group | None:
    """The group or dataset at a path, if there is one."""
    with _refusing():
        for name in path.split("/"):
            if name not in names(group):
                return None
            group = group.get_lazy_view(name)
        return group


def texts(group: Group, key: str) -> list[str]:
    """An attribute's strings: one or several, or none if the group lacks it."""
    with _refusing():
        _bound_attributes(group)
        values = np.ravel(np.asarray(group.attrs.get(key, []), object)).tolist()
        return [each.decode() if isinstance(each, bytes) else str(each) for each in values]


def _bound_attributes(group: Group) -> None:
    """pyfive makes room for as many values as an attribute declares, and only then reads them.

    This is the one place that knows its private names.
    """
    objects = group._dataobjects
    read = type(objects)._attr_value

    def bounded(kind: object, buffer: bytes, count: int, offset: int) -> Any:
        if not 0 <= count <= len(buffer):
            raise damaged("an attribute declares more values than it holds")
        return read(objects, kind, buffer, count, offset)

    objects._attr_value = bounded


def stored(group: Group, path: str) -> Stored:
    """An array's shape, and the means to read it once that has been checked."""
    dataset = member(group, path)
    if not isinstance(dataset, pyfive.Dataset):
        raise damaged("some of its weights are missing")

    def read() -> Array:
        with _refusing():
            _check_plain(dataset)
            # Read in pieces, an array that is cut short would be filled up with zeros.
            dataset.id.set_pseudo_chunk_size(0)
            return np.asarray(dataset[...], float)

    with _refusing():
        return Stored(tuple(map(int, dataset.shape)), read)


def _check_plain(dataset: Any) -> None:
    """Keras writes each array whole. A compressed one could unpack to any size."""
    if dataset.id.layout_class != _CONTIGUOUS:
        raise Refusal(f"The weights are compressed or in chunks, unlike Keras’s own. {SAVE_WHOLE}")
    if dataset.id.data_offset == pyfive.core.UNDEFINED_ADDRESS:
        raise damaged("some of its weights are missing, or lie in another file")
    if dataset.dtype.kind != "f" or dataset.dtype.itemsize not in {4, 8}:
        raise Refusal("The weights are not float32 or float64. Save the model without quantising.")

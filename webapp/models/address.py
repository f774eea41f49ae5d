"""Every number has one address, which clicks, links and explanations share."""

import re
from typing import NamedTuple

from webapp.engine.values import Value
from webapp.errors import Refusal

_WRITTEN = re.compile(r"(\d)\.(\w{1,12})\.(\d{1,3})\.(\d{1,7})\.(\d{1,7})", re.ASCII)


class Address(NamedTuple):
    """Written `layer.name.step.row.column`."""

    layer: int
    name: str
    step: int
    row: int
    column: int

    @classmethod
    def parse(cls, text: str) -> Address:
        """Read a written address."""
        if not (match := _WRITTEN.fullmatch(text)):
            raise Refusal(f"“{text[:40]}” is not the address of a number. The link may be broken.")
        layer, name, step, row, column = match.groups()
        return cls(int(layer), name, int(step), int(row), int(column))


def prefix(value: Value) -> str:
    """What the addresses of all a value's numbers start with."""
    return f"{value.layer}.{value.name}.{value.step}"


def address(value: Value, row: int, column: int) -> str:
    """The written address of one number."""
    return f"{prefix(value)}.{row}.{column}"

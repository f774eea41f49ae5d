"""What `load` returns."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from unrolled._errors import refusals_as_errors

if TYPE_CHECKING:
    from webapp.models.held import Held


class Model:
    """A network with its words and labels, made by `load`. Print it to see how it was read."""

    __module__ = "unrolled"

    def __init__(self, held: Held, notes: Iterable[str] = ()) -> None:
        # Its key, which may be a shipped name, works in requests for as long as this is kept.
        self._held = held
        self._notes = tuple(notes)

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading it, and what it was checked against."""
        return list(self._notes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON file that `load` and the page open. If that fails, nothing is changed."""
        from unrolled._files import write_model

        with refusals_as_errors():
            write_model(self._held.model, path)

    def __repr__(self) -> str:
        from unrolled._summary import summary

        return summary(self._held.model, self._notes)

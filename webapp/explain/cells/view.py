"""What a cell's file provides."""

from typing import NamedTuple

from webapp.explain.story import Phase


class CellView(NamedTuple):
    """The beats of one time step, after the word has entered, and symbols for its values."""

    phases: tuple[Phase, ...]
    symbols: dict[str, str]

"""What a run starts from: the user's choices, and what must be known of the data."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp.datasets.tables import Unit
from webapp.engine.cells import CELLS
from webapp.explain.recipe import Recipe
from webapp.training.plan import Count, Epochs, Optimiser, Rate, Seed, Size
from webapp.training.rows import SAMPLE

FEEDFORWARD = "feedforward"
KINDS = (*CELLS, FEEDFORWARD)


class Choices(msgspec.Struct, kw_only=True):
    """What the user decides. None leaves it to the size of the data and the kind of start."""

    cell: str = "rnn"
    # A network of the user's own, which takes the place of `cell`.
    network: Recipe | None = None
    # Whether that network's classes keep their names where the rows have others.
    keep_names: bool = True
    random: bool = False
    optimiser: Optimiser = "adam"
    rate: Rate | None = None
    epochs: Epochs | None = None
    seed: Seed = 0


class Survey(msgspec.Struct):
    """The classes, and the training rows' words. Held-out rows are only counted."""

    classes: list[str]
    training: Size
    held_out: Count
    # As `rows.count` gives them.
    counts: dict[str, Size]
    # Some training rows, each a sentence and its class.
    sample: Annotated[list[tuple[str, Count]], Meta(min_length=1, max_length=SAMPLE)]
    # Lines to write have this, and no classes.
    by: Unit | None = None

    @property
    def words_per_row(self) -> float:
        """The training rows' mean length in tokens, and at least 1."""
        return max(1.0, sum(self.counts.values()) / self.training)

"""Padding: the steps of filler that bring every sentence to one length."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.engine.values import Value


class Padding(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A shorter sentence gets the word in `row` on one side, until it has `length` steps."""

    length: Annotated[int, Meta(ge=1, le=limits.PADDED_STEPS)]
    side: Literal["before", "after"] = "before"
    row: Annotated[int, Meta(ge=0)] = 0
    # Whether the lowest recurrent layer skips it, while all that come after still get its steps.
    skipped_at_first: bool = False

    def count(self, words: int) -> int:
        """How many steps of it a sentence gets."""
        return max(0, self.length - words)


@dataclass
class Stretch:
    """A run's steps of padding. Their values are on the closed part of the tape."""

    count: int
    before: bool
    # The recurrent layers that hold their state through it.
    skipping: list[int]
    # By recurrent layer: its state after each step, from left to right.
    states: dict[int, list[tuple[Value, ...]]] = field(default_factory=dict)
    # For each part of a state that goes on from the words into the padding, its copy there.
    handed_on: dict[Value, Value] = field(default_factory=dict)

    def comes_first(self, *, backward: bool) -> bool:
        """Whether a layer that reads this way meets the padding before the words."""
        return self.before != backward

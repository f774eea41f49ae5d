"""Letting a network write: each token that is drawn from its output goes in as the next input."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from webapp import limits
from webapp.engine.sampling import landing, lot, tempered
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.models.model import Model

Temperature = Annotated[float, Meta(ge=0, le=limits.TEMPERATURE)]
Seed = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class Write(msgspec.Struct, forbid_unknown_fields=True):
    """Go on to the end mark, or for so many tokens. A temperature of 0 takes the likeliest."""

    tokens: Annotated[int, Meta(ge=0, le=limits.WORDS)] = 20
    temperature: Temperature = 1.0
    seed: Seed = 0


class Origin(Enum):
    """Why a token comes next."""

    TYPED = auto()
    DRAWN = auto()
    CHOSEN = auto()


class Next(NamedTuple):
    """The token that follows a step: its place in the vocabulary, or −1 if it is unknown."""

    place: int
    origin: Origin


def write(
    model: Model,
    given: list[int],
    how: Write,
    chosen: Sequence[int],
    first_state: Mapping[str, Array],
) -> list[Next]:
    """What follows the given tokens, with the end mark if it comes.

    The first tokens are `chosen`. One that the draw would have given anyway counts as drawn.
    """
    end, step = model.lexicon.end, model.network.stepper(first_state=first_state)
    if not all(0 <= place < len(model.lexicon.vocabulary) for place in chosen):
        raise Refusal("A chosen token is not in this network’s vocabulary. Draw again.")
    for place in [end, *given] if how.tokens else []:
        scores = step(np.array([place]))
    written: list[Next] = []
    for k in range(how.tokens):
        lots = np.array([lot(how.seed, len(given) + k + 1)])
        drawn = int(landing(tempered(scores, how.temperature), lots)[0])
        place = chosen[k] if k < len(chosen) else drawn
        written.append(Next(place, Origin.DRAWN if place == drawn else Origin.CHOSEN))
        if place == end:
            break
        scores = step(np.array([place]))
    return written

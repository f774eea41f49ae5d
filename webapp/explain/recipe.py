"""What a page asks for: the recipe of a run, the room to draw it in, and which beats."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.models.catalogue import AUTO
from webapp.models.format import ModelFile

Page = Literal["recurrent", "feedforward"]
NotationName = Literal["rows", "goodfellow", "ng", "d2l"]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
FRAMES_AT_ONCE = 16


class Recipe(msgspec.Struct, kw_only=True):
    """Everything that decides the numbers and how they are written."""

    page: Page = "recurrent"
    sentence: str | None = None
    # Rows of numbers as typed, which take the sentence's place. Empty asks for an example.
    numbers: str | None = None
    first_state: str = ""
    model: str | ModelFile = AUTO
    edits: Annotated[list[str], Meta(max_length=limits.EDITS)] = []
    cut: bool = False
    target: list[Count] = []
    backward: bool = False
    # The step that “Update weights” takes. A clip of 0 is no clipping.
    rate: Annotated[float, Meta(gt=0, le=limits.RATE)] = 0.01
    clip: Annotated[float, Meta(ge=0, le=limits.CLIP)] = 0
    notation: NotationName = "rows"
    # A writer goes on from the sentence, or else only scores it. Its first tokens may be `chosen`.
    write: bool = True
    temperature: Annotated[float, Meta(ge=0, le=limits.TEMPERATURE)] = 1.0
    draw: Count = 0
    chosen: Annotated[list[Count], Meta(max_length=limits.WRITTEN)] = []
    # Addresses whose units are drawn as circles in a layer too large to draw whole.
    pinned: Annotated[list[str], Meta(max_length=limits.PINNED)] = []


class Viewport(msgspec.Struct, frozen=True):
    """The stage's size, in units at which the smallest text is 13 high."""

    width: Annotated[int, Meta(ge=280, le=4000)] = 1232
    height: Annotated[int, Meta(ge=230, le=2000)] = 346
    # The view to keep when only one fits.
    view: Literal["folded", "unrolled"] = "unrolled"
    # A projector washes out faint lines, so there idle wires are thin instead.
    projected: bool = False
    # In a picture, slide or recording nothing can be picked, so nothing invites it.
    fixed: bool = False
    # Under “Predict, then reveal”, nothing gives away what a later beat will ask.
    predicting: bool = False
    # What a presented lesson takes of the stage's width. The working runs under both.
    beside: Annotated[int, Meta(ge=0, le=4000)] = 0

    @property
    def working_width(self) -> int:
        """The room for the arithmetic."""
        return self.width + self.beside


class StoryboardRequest(Recipe, kw_only=True):
    """A recipe, and the beats to draw. A beat past the end means the last one."""

    viewport: Viewport = Viewport()
    beats: Annotated[list[Count], Meta(max_length=FRAMES_AT_ONCE)] = []
    # In place of those, the verdict's beat, whose number the page cannot know in advance.
    at_verdict: bool = False
    outline: bool = True
    # The address of a number to explain in place of each beat's own working.
    select: str | None = None

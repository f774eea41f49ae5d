"""The few things that a stage is drawn with. Colours are names from the palette.

Every item stands where it rests. Its `motion` is a place in the picture's list of motions, which
say how it gets there, so the picture at any instant follows from the picture and the time.
"""

from typing import Literal, NamedTuple

import msgspec

Point = tuple[float, float]
# A start, then two control points and an end for each cubic piece, as x, y, x, y and so on.
Curve = tuple[float, ...]
Anchor = Literal["start", "middle", "end"]
Face = Literal["plain", "bold", "maths", "struck"]
# A gradient is pointed, so that it never looks like a signal.
Form = Literal["round", "box", "pointed"]
FADE_SECONDS = 0.2


class Slide(NamedTuple):
    """Between two times, in seconds, an item comes from (x·sx + dx, y·sy + dy) to (x, y)."""

    begins: float
    ends: float
    dx: float = 0
    dy: float = 0
    sx: float = 1
    sy: float = 1
    # Whether it fades out as it sets off, and in again as it arrives.
    unseen: bool = False
    # How far to the right of its straight way it is at half time.
    bow: float = 0

    @classmethod
    def growing(cls, begins: float, ends: float, centre: Point, size: float = 0) -> Slide:
        """Out of a point, from a share of its size."""
        dx, dy = (round(place * (1 - size), 1) for place in centre)
        return cls(round(begins, 2), round(ends, 2), dx, dy, size, size)


class Motion(NamedTuple):
    """How an item slides, and when it begins to fade in and out."""

    slide: Slide | None = None
    appears: float | None = None
    leaves: float | None = None

    def shows_at(self, seconds: float) -> bool:
        """Whether it has begun to appear, and not yet begun to leave."""
        arrived = self.appears is None or self.appears < seconds
        return arrived and (self.leaves is None or seconds <= self.leaves)


class Shape(msgspec.Struct, array_like=True, gc=False):
    """An SVG path of M, L, C, Q and Z."""

    path: str
    fill: str
    stroke: str
    width: float
    motion: int


class Wire(msgspec.Struct, array_like=True, gc=False):
    """A curve that can be picked, if it has an address."""

    curve: Curve
    colour: str
    width: float
    opacity: float
    address: str
    motion: int


class Pulse(msgspec.Struct, array_like=True, gc=False):
    """A signal that travels along the wire at this place in the picture's list."""

    wire: int
    size: float
    colour: str
    begins: float
    ends: float


class Dot(msgspec.Struct, array_like=True, gc=False):
    """A neuron or a cell, by its centre."""

    x: float
    y: float
    width: float
    height: float
    form: Form
    fill: str
    stroke: str
    line: float
    address: str
    motion: int


class Raster(msgspec.Struct, array_like=True, gc=False):
    """Cells too many to draw singly. Each digit of a row is a place in `colours`, in base 36."""

    left: float
    top: float
    width: float
    height: float
    rows: list[str]
    colours: list[str]


class Text(msgspec.Struct, array_like=True, gc=False):
    """A line of escaped text, in which only <sub> and <sup> are tags."""

    x: float
    y: float
    markup: str
    size: int
    colour: str
    anchor: Anchor
    face: Face
    motion: int


class Bar(msgspec.Struct, array_like=True, gc=False):
    """Where a class's bar can be clicked: to explain it, or else to choose it as the next token."""

    left: float
    top: float
    width: float
    height: float
    address: str
    # Where that token would stand among those written.
    choosing: int | None


class Picture(msgspec.Struct):
    """One beat's stage, back to front: panels, wires, shapes, rasters, pulses, dots, texts."""

    width: int
    height: int
    panels: list[Shape] = []
    wires: list[Wire] = []
    shapes: list[Shape] = []
    rasters: list[Raster] = []
    pulses: list[Pulse] = []
    dots: list[Dot] = []
    texts: list[Text] = []
    motions: list[Motion] = []
    # How long the motion takes. Up to `recap` it goes over beats that Play passes by, and is
    # otherwise skipped. At `held` everything is in place, and nothing is computed yet.
    seconds: float = 0
    recap: float = 0
    held: float = 0
    # Where each time step's stretch of the picture begins, and where the last one ends.
    step_edges: list[float] = []
    # Of several rows, from the lowest up: each one's top, and its layer.
    row_edges: list[tuple[float, int]] = []
    bars: list[Bar] = []
    # Whether the room holds only one of two views.
    one_view: bool = False
    # Whether pulses are gradients, which travel from the end of each wire to its start.
    backward: bool = False


def at_time(picture: Picture, seconds: float) -> Picture:
    """Only the items that are in sight at one time."""
    seen = {k for k, motion in enumerate(picture.motions) if motion.shows_at(seconds)}
    return with_motions(picture, seen)


def at_rest(picture: Picture) -> Picture:
    """Only the items that stay."""
    return at_time(picture, picture.seconds)


def with_motions(picture: Picture, motions: set[int]) -> Picture:
    """Only the items that move in some ways, and no pulses."""
    return msgspec.structs.replace(
        picture,
        panels=[panel for panel in picture.panels if panel.motion in motions],
        wires=[wire for wire in picture.wires if wire.motion in motions],
        shapes=[shape for shape in picture.shapes if shape.motion in motions],
        dots=[dot for dot in picture.dots if dot.motion in motions],
        texts=[text for text in picture.texts if text.motion in motions],
        pulses=[],
    )

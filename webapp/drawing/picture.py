"""The few things that a stage is drawn with. Colours are names from the palette."""

from html import escape
from typing import Literal

import msgspec

from webapp.drawing.typeset import label, label_width
from webapp.drawing.wording import fit

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]
Face = Literal["plain", "bold", "maths", "struck"]
# Bits of an item's `group`: it glides with the window; it appears when the pulses arrive.
GLIDES, ARRIVES = 1, 2


class Shape(msgspec.Struct, array_like=True, gc=False):
    """An SVG path of M, L, C, Q and Z."""

    path: str
    fill: str
    stroke: str
    width: float
    group: int


class Wire(msgspec.Struct, array_like=True, gc=False):
    """A cubic curve. Its pulse's sign is that of the signal, and its size a diameter."""

    curve: tuple[float, float, float, float, float, float, float, float]
    colour: str
    width: float
    opacity: float
    pulse: float
    # The pulse belongs to an earlier beat, and is shown only when Play passed over that beat.
    recap: bool
    address: str
    group: int


class Dot(msgspec.Struct, array_like=True, gc=False):
    """A neuron, or a square cell."""

    x: float
    y: float
    size: float
    square: bool
    fill: str
    stroke: str
    width: float
    address: str
    group: int


class Text(msgspec.Struct, array_like=True, gc=False):
    """A line of escaped text, in which only <sub> and <sup> are tags."""

    x: float
    y: float
    markup: str
    size: int
    colour: str
    anchor: Anchor
    face: Face
    group: int


class Picture(msgspec.Struct):
    """One beat's stage, back to front: panels, wires, shapes, dots, texts."""

    width: int
    height: int
    panels: list[Shape] = []
    wires: list[Wire] = []
    shapes: list[Shape] = []
    dots: list[Dot] = []
    texts: list[Text] = []
    # How far the window has moved along the chain, and the edges that gliding items stay within.
    offset: float = 0
    window: Point = (0, 0)
    # Whether the room holds only one of two views.
    one_view: bool = False
    # Whether pulses travel from the end of each wire to its start.
    backward: bool = False


class Canvas:
    """Draws into a picture. New items join `group`."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.group = 0

    def text(
        self,
        at: Point,
        text: str,
        size: int = 13,
        colour: str = "muted",
        *,
        anchor: Anchor = "middle",
        face: Face = "plain",
        room: float = 0,
        group: int = 0,
    ) -> None:
        """Write text, fitted into `room` if one is given. Whatever it holds, it stays text."""
        if room:
            text, size = fit(text, room, size, bold=face == "bold")
        markup = escape(text, quote=False)
        self.picture.texts.append(
            Text(round(at[0]), round(at[1]), markup, size, colour, anchor, face, self.group | group)
        )

    def maths(self, at: Point, tex: str, colour: str = "ink", anchor: Anchor = "middle") -> None:
        """Write a symbol, large enough for its indices to be read."""
        half = label_width(tex) / 2 if anchor == "middle" else 0
        x = max(half, min(at[0], self.picture.width - half))
        self.picture.texts.append(
            Text(round(x), round(at[1]), label(tex), 19, colour, anchor, "maths", self.group)
        )

    def path(
        self, path: str, fill: str = "", stroke: str = "", width: float = 1, group: int = 0
    ) -> None:
        """Draw a shape over the wires."""
        self.picture.shapes.append(Shape(path, fill, stroke, width, self.group | group))

    def panel(self, path: str, fill: str = "", stroke: str = "") -> None:
        """Draw a shape behind the wires."""
        self.picture.panels.append(Shape(path, fill, stroke, 1, self.group))


def line(*points: Point) -> str:
    """The path through some points."""
    return "M" + "L".join(f"{x:.1f},{y:.1f}" for x, y in points)


def box(left: float, top: float, width: float, height: float, radius: float = 6) -> str:
    """The path of a rounded rectangle."""
    r = round(min(radius, width / 2, height / 2))
    x, y, X, Y = round(left), round(top), round(left + width), round(top + height)
    return (
        f"M{x + r},{y}L{X - r},{y}Q{X},{y} {X},{y + r}L{X},{Y - r}Q{X},{Y} {X - r},{Y}"
        f"L{x + r},{Y}Q{x},{Y} {x},{Y - r}L{x},{y + r}Q{x},{y} {x + r},{y}Z"
    )

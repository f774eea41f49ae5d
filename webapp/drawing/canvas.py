"""Drawing into a picture: the one way to draw a neuron, a wire and a piece of text."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape
from typing import NamedTuple

from webapp.drawing.geometry import tenths
from webapp.drawing.palette import GRADIENTS, SIGNALS, heat, tone, wire_colour
from webapp.drawing.picture import (
    FADE_SECONDS,
    Anchor,
    Curve,
    Dot,
    Face,
    Form,
    Motion,
    Picture,
    Point,
    Shape,
    Slide,
    Text,
    Wire,
)
from webapp.drawing.typeset import label, label_width
from webapp.drawing.wording import fit, text_width

SMALLEST_TEXT, MATHS_SIZE = 13, 19
# From this width a cell has room for a number, and is filled lightly enough to read it.
NUMBERED_WIDTH, NUMBERED_HEIGHT = 34, 16
# From these widths its number is bold, and then larger.
_BOLD_WIDTH, _LARGE_WIDTH, _LARGE_TEXT = 40, 46, 15
# Below this size an outline would hide the fill.
_OUTLINED = 7
# A wire's width, by its weight's share of the largest beside it.
_WIRE_SHARES, _WIRE_WIDTHS = (0.3, 0.65), (1.0, 1.8, 2.8)
_UNCHANGED = nullcontext()


class Size(NamedTuple):
    """The size and form that some neurons or cells share."""

    width: float
    height: float
    form: Form = "round"

    @property
    def holds_number(self) -> bool:
        """Whether any number of about five characters fits inside."""
        return self.width >= NUMBERED_WIDTH and self.height >= NUMBERED_HEIGHT


class Canvas:
    """New items take the motion of the `with` blocks that they are drawn in."""

    def __init__(self, width: int, height: int) -> None:
        self.picture = Picture(width, height)
        self._motion = Motion()
        self._motions = {self._motion: 0}
        self._motion_place = 0

    def sliding(self, slide: Slide | None) -> AbstractContextManager[None]:
        """Draw what slides into place."""
        _, appears, leaves = self._motion
        return self._moving(Motion(slide, appears, leaves))

    def appearing(self, seconds: float | None) -> AbstractContextManager[None]:
        """Draw what fades in at some time; with None, no later than it otherwise would."""
        if seconds is None:
            return _UNCHANGED
        slide, _, leaves = self._motion
        return self._moving(Motion(slide, round(seconds, 2), leaves))

    def entering(self, slide: Slide | None, seconds: float | None) -> AbstractContextManager[None]:
        """Draw what both slides and fades in."""
        _, appears, leaves = self._motion
        return self._moving(
            Motion(slide, appears if seconds is None else round(seconds, 2), leaves)
        )

    def leaving(self, seconds: float) -> AbstractContextManager[None]:
        """Draw what fades out at some time, and so is not in the picture at rest."""
        slide, appears, _ = self._motion
        return self._moving(Motion(slide, appears, round(seconds, 2)))

    def _moving(self, motion: Motion) -> AbstractContextManager[None]:
        return _UNCHANGED if motion == self._motion else self._changed_to(motion)

    @contextmanager
    def _changed_to(self, motion: Motion) -> Iterator[None]:
        outer = self._motion, self._motion_place
        self._motion = motion
        self._motion_place = self._motions.setdefault(motion, len(self._motions))
        yield
        self._motion, self._motion_place = outer

    def text(
        self,
        at: Point,
        text: str,
        size: int = SMALLEST_TEXT,
        colour: str = "muted",
        *,
        anchor: Anchor = "middle",
        face: Face = "plain",
        room: float = 0,
    ) -> None:
        """Write text, fitted into `room` if one is given. Whatever it holds, it stays text."""
        if not text:
            return
        if room:
            text, size = fit(text, room, size, bold=face == "bold")
        markup = escape(text, quote=False)
        self.picture.texts.append(
            Text(round(at[0]), round(at[1]), markup, size, colour, anchor, face, self._motion_place)
        )

    def maths(self, at: Point, tex: str, colour: str = "ink", anchor: Anchor = "middle") -> None:
        """Write a symbol, large enough for its indices to be read."""
        half = label_width(tex) / 2 if anchor == "middle" else 0
        x, y = round(max(half, min(at[0], self.picture.width - half))), round(at[1])
        self.picture.texts.append(
            Text(x, y, label(tex), MATHS_SIZE, colour, anchor, "maths", self._motion_place)
        )

    def path(self, path: str, fill: str = "", stroke: str = "", width: float = 1) -> None:
        """Draw a shape over the wires."""
        self.picture.shapes.append(Shape(path, fill, stroke, width, self._motion_place))

    def panel(self, path: str, fill: str = "", stroke: str = "", width: float = 1) -> None:
        """Draw a shape behind the wires."""
        self.picture.panels.append(Shape(path, fill, stroke, width, self._motion_place))

    def ground(self, path: str) -> None:
        """Light a region, behind all that is drawn."""
        self.picture.panels.insert(0, Shape(path, "glow", "", 1, self._motion_place))

    def dot(
        self, at: Point, size: Size, fill: str, stroke: str = "", line: float = 1, address: str = ""
    ) -> None:
        """Draw a circle, a box or a pointed cell."""
        (x, y), (width, height, form) = at, size
        motion = self._motion_place
        self.picture.dots.append(
            Dot(tenths(x), tenths(y), width, height, form, fill, stroke, line, address, motion)
        )

    def neuron(
        self,
        at: Point,
        size: Size,
        share: float | None,
        written: str = "",
        *,
        ring: bool = False,
        address: str = "",
    ) -> None:
        """A unit, coloured by a share from −1 to 1 or else empty, with its number if that fits."""
        width, height, form = size
        hues, roomy = GRADIENTS if form == "pointed" else SIGNALS, size.holds_number
        numbered = (
            written != ""
            and height >= NUMBERED_HEIGHT
            and text_width(written, SMALLEST_TEXT) <= width + 1
        )
        fill = "paper"
        if share is not None:
            fill = tone(share, hues=hues) if numbered or roomy else heat(share, hues=hues)
        stroke, line = "line" if roomy or share is None else "hair", 1.0
        if ring:
            stroke, line = "now", 2.5 if roomy else 1.5
        if width < _OUTLINED or height < _OUTLINED:
            stroke, fill = "", "hair" if share is None else fill
        self.dot(at, size, fill, stroke, line, address)
        if numbered:
            large = width >= _LARGE_WIDTH and text_width(written, _LARGE_TEXT) < width - 6
            face: Face = "bold" if width >= _BOLD_WIDTH else "plain"
            self.text(at, written, _LARGE_TEXT if large else SMALLEST_TEXT, "ink", face=face)

    def wire(
        self, curve: Curve, colour: str, width: float, opacity: float = 1.0, address: str = ""
    ) -> None:
        """Draw a curve."""
        self.picture.wires.append(Wire(curve, colour, width, opacity, address, self._motion_place))

    def weight(self, curve: Curve, share: float, opacity: float, address: str = "") -> None:
        """A weight as a wire: coloured by its sign, and as wide as its share of the largest."""
        width = _WIRE_WIDTHS[bisect_right(_WIRE_SHARES, abs(share))]
        self.wire(curve, wire_colour(share), width, opacity, address)

    def finish(self) -> Picture:
        """The picture, with its motions listed and timed."""
        picture = self.picture
        picture.panels, picture.shapes = _merged(picture.panels), _merged(picture.shapes)
        picture.motions = list(self._motions)
        ends = [picture.held, *(pulse.ends for pulse in picture.pulses)]
        for slide, appears, leaves in picture.motions:
            ends += [begins + FADE_SECONDS for begins in (appears, leaves) if begins is not None]
            if slide:
                ends.append(slide.ends)
        picture.seconds = round(max(ends), 2)
        return picture


def _merged(shapes: list[Shape]) -> list[Shape]:
    """Each shape costs Plotly time, so those of one style become one path."""
    paths: dict[tuple[str, str, float, int], list[str]] = {}
    for shape in shapes:
        paths.setdefault((shape.fill, shape.stroke, shape.width, shape.motion), []).append(
            shape.path
        )
    return [Shape("".join(parts), *style) for style, parts in paths.items()]

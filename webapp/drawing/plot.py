"""A line over an axis of steps, such as the answer so far."""

from collections.abc import Sequence
from typing import NamedTuple

from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.geometry import line
from webapp.drawing.picture import Face, Point

POINT, LAST_POINT, CLOSEST_POINTS = Size(9, 9), Size(12, 12), 12
LINE_WIDTH, DASH, DASH_PITCH = 1.8, 4, 10
# From this height there is room for a third label, between the two ends.
THREE_LABELS = 26


class Plot(NamedTuple):
    """A height from 0 to 1 for each step, with its colour and what is written beside it."""

    heights: list[float]
    colours: list[str]
    notes: list[str]
    # From top to bottom, each with its colour.
    labels: list[tuple[str, str]]
    # The steps at which another class takes over.
    turns: list[int]
    goes_back: bool = False


def draw_level(canvas: Canvas, left: float, right: float, y: float) -> None:
    """The dashed line half way up."""
    starts = range(round(left), round(right), DASH_PITCH)
    canvas.panel("".join(f"M{x},{y:.0f}H{x + DASH}" for x in starts), "", "hair")


def draw_scale(
    canvas: Canvas, plot: Plot, x: float, ends: tuple[float, float], room: float
) -> None:
    """Say what the heights mean. `ends` are the places of height 0 and height 1."""
    bottom, top = ends
    labels = list(zip(plot.labels, (top, (top + bottom) / 2, bottom), strict=True))
    if bottom - top < THREE_LABELS:
        del labels[1]
    for (text, colour), y in labels:
        face: Face = "plain" if colour == "muted" else "bold"
        canvas.text((x, y), text, colour=colour, anchor="start", face=face, room=room)


def draw_line(canvas: Canvas, plot: Plot, points: Sequence[Point], pitch: float) -> None:
    """The whole line at rest, with a point at each step if they have room, and at the last."""
    canvas.path(line(*points), "", "ink", LINE_WIDTH)
    if pitch >= CLOSEST_POINTS:
        for point, colour in zip(points[:-1], plot.colours, strict=False):
            canvas.dot(point, POINT, colour, "paper")
    canvas.dot(points[-1], LAST_POINT, plot.colours[-1], "paper")

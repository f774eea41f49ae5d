"""Paths for shapes, curves for wires, and evenly spaced places."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

from webapp.drawing.picture import Curve, Point

# How far from a corner the control points of a quarter circle lie, as a share of its radius.
_QUARTER = 0.45


@lru_cache(maxsize=4096, typed=True)
def tenths(place: float) -> float:
    """To one decimal, and never −0. Rounding is slow, and rows and columns repeat their places."""
    return round(place, 1) + 0


def line(*points: Point) -> str:
    """The path through some points."""
    return "M" + "L".join(f"{x:.1f},{y:.1f}" for x, y in points)


@lru_cache(maxsize=1024)
def box(left: float, top: float, width: float, height: float, radius: float = 6) -> str:
    """The path of a rounded rectangle."""
    r = round(min(radius, width / 2, height / 2))
    x, y, X, Y = round(left), round(top), round(left + width), round(top + height)
    return (
        f"M{x + r},{y}L{X - r},{y}Q{X},{y} {X},{y + r}L{X},{Y - r}Q{X},{Y} {X - r},{Y}"
        f"L{x + r},{Y}Q{x},{Y} {x},{Y - r}L{x},{y + r}Q{x},{y} {x + r},{y}Z"
    )


@lru_cache(maxsize=1024)
def arrowhead(tip: Point, direction: Point, length: float = 7) -> str:
    """The path of a triangle. `direction` is one unit long."""
    (x, y), (dx, dy) = tip, direction
    back_x, back_y, half = x - dx * length, y - dy * length, length * 0.55
    corners = (back_x - dy * half, back_y + dx * half), (back_x + dy * half, back_y - dx * half)
    return line(tip, *corners) + "Z"


def spread(centre: float, pitch: float, count: int) -> list[float]:
    """Evenly spaced places around a centre."""
    return [tenths(centre + (k - (count - 1) / 2) * pitch) for k in range(count)]


@lru_cache(maxsize=1024)
def across(a: Point, b: Point) -> Curve:
    """From left to right, leaving and arriving level."""
    x, X = round(a[0]), round(b[0])
    middle = (x + X) // 2
    return (x, a[1], middle, a[1], middle, b[1], X, b[1])


@lru_cache(maxsize=1024)
def upward(a: Point, b: Point) -> Curve:
    """From below, leaving upright and arriving level."""
    (x, y), (X, Y) = a, b
    return (round(x), round(y), round(x), round(Y + (y - Y) / 4), round(x), Y, round(X), Y)


def piped(corners: Sequence[Point], radius: float, offset: float = 0) -> Curve:
    """Along level and upright lines, with round corners, `offset` to the right of the way."""
    return _piped(tuple(corners), radius, offset)


@lru_cache(maxsize=512)
def _piped(corners: tuple[Point, ...], radius: float, offset: float) -> Curve:
    ways = [_direction(a, b) for a, b in pairwise(corners)]
    lengths = [math.dist(a, b) for a, b in pairwise(corners)]
    at = _moved(corners[0], _right_of(ways[0]), offset)
    points = [at]
    for k, (before, after) in enumerate(pairwise(ways)):
        corner = _moved(_moved(corners[k + 1], _right_of(before), offset), _right_of(after), offset)
        turn = before[0] * after[1] - before[1] * after[0]
        r = max(0, min(radius, lengths[k] / 2, lengths[k + 1] / 2) - turn * offset)
        enters, leaves = _moved(corner, before, -r), _moved(corner, after, r)
        controls = _moved(corner, before, -r * _QUARTER), _moved(corner, after, r * _QUARTER)
        points += [*_straight(at, enters), *controls, leaves]
        at = leaves
    points += _straight(at, _moved(corners[-1], _right_of(ways[-1]), offset))
    return tuple(map(tenths, chain.from_iterable(points)))


def polyline(points: Sequence[Point]) -> Curve:
    """Straight from each point to the next."""
    onward = (point for a, b in pairwise(points) for point in (a, b, b))
    return tuple(n for point in (points[0], *onward) for n in point)


def joined(first: Curve, second: Curve) -> Curve:
    """One curve, and then another that starts where it ends."""
    return first + second[2:]


def _direction(a: Point, b: Point) -> Point:
    length = math.dist(a, b) or 1.0
    return (b[0] - a[0]) / length, (b[1] - a[1]) / length


def _right_of(way: Point) -> Point:
    return -way[1], way[0]


def _moved(point: Point, way: Point, distance: float) -> Point:
    return point[0] + way[0] * distance, point[1] + way[1] * distance


def _straight(a: Point, b: Point) -> list[Point]:
    way = b[0] - a[0], b[1] - a[1]
    return [_moved(a, way, 1 / 3), _moved(a, way, 2 / 3), b]


def bowed(a: Point, b: Point, bow: float) -> Curve:
    """The way of a slide with this bow: a parabola, as one cubic piece."""
    (x, y), (X, Y) = a, b
    thirds = [(x + (X - x) * k / 3 + 4 * bow / 3, y + (Y - y) * k / 3) for k in (1, 2)]
    return tuple(map(tenths, chain(a, *thirds, b)))


def arrow_up(x: float, bottom: float, top: float, head: float = 5) -> str:
    """The path of an upright arrow."""
    return line((x, top + head), (x, bottom)) + arrowhead((x, top), (0, -1), head)

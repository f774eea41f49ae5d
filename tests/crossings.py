"""Which lines and arrows of a picture run through its labels."""

import re
from itertools import pairwise

import numpy as np

from tests.frames import extent
from webapp.drawing.picture import at_rest

SHARES = np.linspace(0, 1, 60)[:, None]


def corners(path):
    """Each straight piece of a path. Rounded boxes are grounds and frames, and have none."""
    for part in re.findall(r"M[^M]+", path):
        if not re.search("[QCH]", part):
            yield from pairwise(np.array(re.findall(r"-?[\d.]+", part), float).reshape(-1, 2))


def along(curve):
    """Places on a wire."""
    points, t = np.reshape(curve, (-1, 2)), SHARES
    for start in range(0, len(points) - 1, 3):
        a, b, c, d = points[start : start + 4]
        yield (1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d


def crossed(picture, *, wires=False):
    """The labels that a line, an arrow or a point of the plot touches, and a wire if asked."""
    picture = at_rest(picture)
    drawn = [shape for shape in picture.shapes if shape.stroke]
    places = [a + SHARES * (b - a) for shape in drawn for a, b in corners(shape.path)]
    places += [np.array([[dot.x, dot.y]]) for dot in picture.dots if dot.stroke == "paper"]
    if wires:
        places += [piece for wire in picture.wires for piece in along(wire.curve)]
    x, y = np.concatenate([np.empty((0, 2)), *places]).T
    # A neuron hides what passes behind its number.
    numbers = {(round(dot.x), round(dot.y)) for dot in picture.dots}
    found = set()
    for text in picture.texts:
        left, top, right, bottom = extent(text)
        touched = ((left < x) & (x < right) & (top < y) & (y < bottom)).any()
        if touched and (text.x, text.y) not in numbers:
            found.add(text.markup)
    return found

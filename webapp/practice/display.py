"""Prose with maths in it, matrices, and a sketch of the network, as HTML."""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise, product

from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.geometry import box, line, spread
from webapp.drawing.palette import tone
from webapp.drawing.svg import svg
from webapp.drawing.typeset import mathml
from webapp.drawing.wording import count, decimals_for, number
from webapp.engine.values import Array
from webapp.explain.working.grids import CELL, NARROW_CELL
from webapp.explain.working.pieces import Piece, classes, term

WIDTH, SPACING = 280, 23
# With the punctuation after it, which must not start a line.
_MATHS = re.compile(r"\$([^$]*)\$([.,:?]?)")


def prose(text: str) -> str:
    """Text, with what stands between dollar signs typeset."""
    opening, *rest = _MATHS.split(text)
    return escape(opening) + "".join(
        f'<span class="unbroken">{mathml(tex)}{mark}</span>{escape(words)}'
        for tex, mark, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    )


def matrix(symbol: str, data: Array, heads: Sequence[str] = ()) -> str:
    """Numbers under their symbol and over their shape, as on the network pages."""
    down, across = data.shape
    decimals, scale = decimals_for(data.flat), max(1.0, float(abs(data).max()))
    cell = CELL if decimals else NARROW_CELL
    rows = [
        "".join(f'<span class="cell {tone(n, scale)}">{number(n, decimals)}</span>' for n in row)
        for row in data
    ]
    if heads:
        rows = [f'<span class="head side">{h}</span>{r}' for h, r in zip(heads, rows, strict=True)]
    grid = (
        f'<div class="{classes("grid", sided=heads)}" '
        f'style="--across:{across};--down:{down};--cell:{cell}">{"".join(rows)}</div>'
    )
    return term(symbol, Piece(grid, cell * across), f"{down} × {across}").html


def sketch(sizes: Sequence[int], *, loop: bool = False) -> str:
    """Columns of at most six circles, inputs first. With `loop`, the second feeds itself."""
    below = max(sizes) * SPACING // 2 + 4
    middle = max(below, sizes[1] * SPACING // 2 + 34) if loop else below
    canvas = Canvas(WIDTH, middle + below + 22)
    across = (WIDTH - 68) / (len(sizes) - 1)
    columns = [
        [(34 + k * across, y) for y in spread(middle, SPACING, size)]
        for k, size in enumerate(sizes)
    ]
    for before, after in pairwise(columns):
        canvas.path("".join(line(*ends) for ends in product(before, after)), stroke="line")
    if loop:
        (x, top), bottom = columns[1][0], columns[1][-1][1]
        canvas.panel(box(x - 15, top - 14, 30, bottom - top + 28), "glow", "now")
        y = top - 14
        curve = f"M{x + 9},{y}C{x + 30},{y - 34} {x - 30},{y - 34} {x - 9},{y}m-9,-4l9,4l1,-10"
        canvas.path(curve, stroke="now", width=2)
    nouns = ["input", *["unit"] * (len(sizes) - 2), "output"]
    for column, noun in zip(columns, nouns, strict=True):
        for at in column:
            canvas.neuron(at, Size(17, 17), None)
        canvas.text((column[0][0], canvas.picture.height - 10), count(len(column), noun), 14)
    return svg(canvas.finish(), themed=True)

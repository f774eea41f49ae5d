"""A network in training, drawn folded: wires are weights, and each neuron holds its bias."""

import numpy as np

from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.geometry import across, box, spread
from webapp.drawing.palette import wire_colour
from webapp.drawing.picture import Curve, Picture
from webapp.drawing.wording import number
from webapp.engine.layers import Cell, Embedding, Layer
from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.explain.recipe import Viewport

TOP, MOST_DRAWN, MOST_LOOPS = 50, 6, 3
WORD, CLASS_NAME = 84, 19


def draw(
    network: Network, words: list[tuple[int, str]], classes: list[str], viewport: Viewport
) -> Picture:
    """`words` are the vocabulary's rows to show, the most telling first."""
    canvas = Canvas(viewport.width, viewport.height)
    height, count = viewport.height - TOP, len(network.layers)
    words = words[: min(8, height // 30)]
    pitch = (viewport.width - WORD - 44) / count
    x, sources = float(WORD), [place for place, _ in words]
    ys = _spread(len(words), height)
    _heading(canvas, WORD / 2, "Words", len(words), network.layers[0].width, WORD)
    for (_, word), y in zip(words, ys, strict=True):
        canvas.path(box(1, y - 13, WORD - 1, 26, 13), "wash", "line")
        canvas.text((WORD / 2, y), word, 15, "ink", room=WORD - 10)
    for k, layer in enumerate(network.layers, 1):
        # An output has its class's name under it.
        label = CLASS_NAME if k == count else 0
        drawn = min(layer.units, MOST_DRAWN, height // 52)
        centre = round(WORD + k * pitch)
        targets = [y - label // 4 for y in _spread(drawn, height - label / 2)]
        radius = round(min(23, ((height - label / 2) / drawn - max(14, label)) / 2, pitch / 4))
        W = layer.strongest("W")[sources, :drawn]
        for (i, j), weight in np.ndenumerate(W):
            _wire(canvas, across((x, ys[i]), (centre - radius, targets[j])), weight)
        if isinstance(layer, Cell):
            _loops(canvas, layer.strongest("U"), centre, radius, targets, pitch)
        title = "Output" if k == count else _title(layer)
        _heading(canvas, centre, title, drawn, layer.units, min(pitch, 88) if k == count else pitch)
        _neurons(canvas, layer, centre, radius, targets)
        x, ys, sources = centre + radius, targets, list(range(drawn))
    for name, y in zip(classes[-layer.units :], ys, strict=False):
        canvas.text((centre, y + radius + 9), name, 13, "ink", face="bold", room=86)
    return canvas.finish()


def _title(layer: Layer) -> str:
    if isinstance(layer, Embedding):
        return "Vector"
    return layer.kind.upper() if isinstance(layer, Cell) else "Hidden"


def _heading(canvas: Canvas, x: float, title: str, drawn: int, total: int, room: float) -> None:
    canvas.text((x, 10), title, 15, "ink", face="bold", room=room)
    canvas.text((x, 28), f"{drawn} of {total:,}" if drawn < total else str(total), room=room)


def _spread(count: int, height: float) -> list[float]:
    return spread(TOP + height / 2, min(height / count, 96), count)


def _wire(canvas: Canvas, curve: Curve, weight: float) -> None:
    """On one scale for the whole run, so that a weight that grows is seen to grow."""
    level = round(6 * float(np.tanh(abs(weight) / 1.5)))
    colour = wire_colour(weight)
    width, opacity = 0.8 + 0.65 * level, 0.22 + 0.11 * level
    canvas.wire(curve, colour, width, opacity)


def _loops(canvas: Canvas, U: Array, x: float, r: float, ys: list[float], pitch: float) -> None:
    """Every unit's loop to itself, and its wires to near neighbours: one side down, one side up."""
    for (i, j), weight in np.ndenumerate(U[: len(ys), : len(ys)]):
        a, b = ys[i], ys[j]
        if i == j:
            curve = (x + r - 4, a - 8, x + r + 34, a - 30, x + 4, a - r - 34, x + 4, a - r + 2)
            _wire(canvas, curve, weight)
        elif abs(i - j) < MOST_LOOPS:
            bow = x + (1 if i < j else -1) * min(r + 18 * abs(i - j), pitch / 2)
            _wire(canvas, (x, a, bow, a, bow, b, x, b), weight)


def _neurons(canvas: Canvas, layer: Layer, x: float, radius: float, ys: list[float]) -> None:
    plain = "b" in layer.arrays and layer.gate_count == 1
    for unit, y in enumerate(ys):
        bias = float(layer.arrays["b"][unit]) if plain else 0.0
        canvas.neuron((x, y), Size(2 * radius, 2 * radius), bias, number(bias) if plain else "")

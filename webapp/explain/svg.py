"""A picture at rest as SVG, for where Plotly is not running."""

import re

from webapp.explain.palette import colours
from webapp.explain.picture import ARRIVES, Dot, Picture, Shape, Text, Wire

SANS = "Arial, 'Liberation Sans', Helvetica, sans-serif"
SERIF = "'Times New Roman', 'Liberation Serif', Times, serif"
_FACES = {
    "plain": "",
    "bold": ' font-weight="700"',
    "maths": f' font-style="italic" font-family="{SERIF}"',
    "struck": ' text-decoration="line-through"',
}


def svg(picture: Picture, *, themed: bool = False) -> str:
    """A scalable SVG element: light and standing alone, or `themed` by the page that it is in."""
    light = colours("light")
    colour = ({name: f"var(--{name})" for name in light} if themed else light) | {"": "none"}
    items = [_shape(colour, shape) for shape in picture.panels]
    items += [_wire(colour, wire) for wire in sorted(picture.wires, key=lambda wire: wire.opacity)]
    items += [_shape(colour, shape) for shape in picture.shapes]
    for arrives in (0, ARRIVES):
        items += [_dot(colour, dot) for dot in picture.dots if dot.group & ARRIVES == arrives]
        items += [_text(colour, text) for text in picture.texts if text.group & ARRIVES == arrives]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {picture.width} {picture.height}" '
        f'font-family="{SANS}" stroke-linejoin="round">{"".join(items)}</svg>'
    )


def _shape(colour: dict[str, str], shape: Shape) -> str:
    return (
        f'<path d="{shape.path}" fill="{colour[shape.fill]}" stroke="{colour[shape.stroke]}" '
        f'stroke-width="{shape.width}"/>'
    )


def _wire(colour: dict[str, str], wire: Wire) -> str:
    path = "M{},{}C{},{} {},{} {},{}".format(*wire.curve)
    return (
        f'<path d="{path}" fill="none" stroke="{colour[wire.colour]}" '
        f'stroke-width="{wire.width}" opacity="{wire.opacity}"/>'
    )


def _dot(colour: dict[str, str], dot: Dot) -> str:
    half = dot.size / 2
    return (
        f'<rect x="{dot.x - half:g}" y="{dot.y - half:g}" width="{dot.size}" height="{dot.size}" '
        f'rx="{0 if dot.square else half}" fill="{colour[dot.fill]}" '
        f'stroke="{colour[dot.stroke]}" stroke-width="{dot.width}"/>'
    )


def _text(colour: dict[str, str], text: Text) -> str:
    markup = re.sub(r"</su[bp]>", "</tspan>", text.markup)
    for tag, shift in (("<sub>", "sub"), ("<sup>", "super")):
        markup = markup.replace(tag, f'<tspan font-size="70%" baseline-shift="{shift}">')
    return (
        f'<text x="{text.x}" y="{text.y + text.size * 0.35:g}" font-size="{text.size}" '
        f'text-anchor="{text.anchor}" '
        f'fill="{colour[text.colour]}"{_FACES[text.face]}>{markup}</text>'
    )

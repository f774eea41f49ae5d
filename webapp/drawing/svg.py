"""A picture at rest as SVG, for where Plotly is not running."""

import re
from html import escape
from itertools import groupby

import msgspec

from webapp.bidi import ISOLATE
from webapp.drawing.canvas import NUMBERED_WIDTH
from webapp.drawing.geometry import box, line
from webapp.drawing.palette import colours
from webapp.drawing.picture import Dot, Picture, Raster, Shape, Text, Wire, at_rest, at_time
from webapp.drawing.wording import text_width

SANS = "Arial, 'Liberation Sans', Helvetica, sans-serif"
SERIF = "'Times New Roman', 'Liberation Serif', Times, serif"
_FACES = {
    "plain": "",
    "bold": ' font-weight="700"',
    "maths": f' font-style="italic" font-family="{SERIF}"',
    "struck": ' text-decoration="line-through"',
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Each line is a text of its own, and half an isolate isolates nothing.
_UNBROKEN = re.compile(rf"(?:{ISOLATE.pattern}|\S)+")
MARGIN, CAPTION_SIZE, CAPTION_LINE = 24, 19, 25
DETAIL_SIZE = 16
BADGE_SIZE, BADGE_LINE = 15, 22


def svg(picture: Picture, *, themed: bool = False) -> str:
    """A scalable SVG element: light and standing alone, or `themed` by the page that it is in."""
    return layer(at_rest(picture), themed=themed)


def layer(picture: Picture, *, themed: bool, style: str = "") -> str:
    """All of a picture's items as an SVG element, whatever their motion."""
    light = colours("light")
    colour = ({name: f"var(--{name})" for name in light} if themed else light) | {"": "none"}
    items = [_shape(colour, shape) for shape in picture.panels]
    items += [_wire(colour, wire) for wire in sorted(picture.wires, key=lambda wire: wire.opacity)]
    items += [_shape(colour, shape) for shape in picture.shapes]
    items += [_raster(colour, raster) for raster in picture.rasters]
    items += [_dot(colour, dot) for dot in picture.dots]
    items += [_text(colour, text) for text in picture.texts]
    styled = f' style="{style}"' if style else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {picture.width} {picture.height}" '
        f'font-family="{SANS}" stroke-linejoin="round"{styled}>{"".join(items)}</svg>'
    )


def before_arrival(picture: Picture) -> Picture:
    """A beat's picture without what the beat computes."""
    held = at_time(picture, picture.held)
    return msgspec.structs.replace(held, seconds=picture.held)


def captioned(picture: Picture, caption: str, badges: list[str], detail: str = "") -> str:
    """A file of its own: the picture on white paper, between its badges and its caption."""
    light = colours("light")
    headlines = _wrapped(caption, picture.width)
    lines = headlines + _wrapped(detail, picture.width)
    top = MARGIN + BADGE_LINE if badges else MARGIN
    width = picture.width + 2 * MARGIN
    height = top + picture.height + CAPTION_LINE * len(lines) + MARGIN
    place = f'x="{MARGIN}" y="{top}" width="{picture.width}" height="{picture.height}"'
    parts = [
        _badges(light, badges),
        svg(picture).replace("<svg", f'<svg {place} overflow="visible"', 1),
    ]
    for k, words in enumerate(lines, 1):
        y = top + picture.height + CAPTION_LINE * k
        text = Text(MARGIN, y, escape(words), CAPTION_SIZE, "ink", "start", "bold", 0)
        if k > len(headlines):
            text = Text(MARGIN, y, escape(words), DETAIL_SIZE, "muted", "start", "plain", 0)
        parts.append(_text(light, text))
    return _NOT_XML.sub(
        "\ufffd",
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{SANS}" role="img">'
        f"<title>{escape(caption)}</title>"
        f'<rect width="100%" height="100%" fill="{light["paper"]}"/>{"".join(parts)}</svg>',
    )


def _badges(colour: dict[str, str], badges: list[str]) -> str:
    parts, left = [], MARGIN
    for badge in badges:
        # The file is opened where Arial may be missing, and a wider face take its place.
        width = round(1.12 * text_width(badge, BADGE_SIZE, bold=True)) + 20
        pill = Shape(box(left, MARGIN - 12, width, 24, 12), "n3", "n3", 1, 0)
        text = Text(left + width / 2, MARGIN, badge, BADGE_SIZE, "ink", "middle", "bold", 0)
        parts += [_shape(colour, pill), _text(colour, text)]
        left += width + 8
    return "".join(parts)


def _wrapped(caption: str, room: int) -> list[str]:
    lines: list[str] = []
    for word in _UNBROKEN.findall(caption):
        if lines and text_width(f"{lines[-1]} {word}", CAPTION_SIZE, bold=True) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _shape(colour: dict[str, str], shape: Shape) -> str:
    return (
        f'<path d="{shape.path}" fill="{colour[shape.fill]}" stroke="{colour[shape.stroke]}" '
        f'stroke-width="{shape.width}"/>'
    )


def _wire(colour: dict[str, str], wire: Wire) -> str:
    x, y, *onward = wire.curve
    path = f"M{x},{y}C{','.join(map(str, onward))}"
    return (
        f'<path d="{path}" fill="none" stroke="{colour[wire.colour]}" '
        f'stroke-width="{wire.width}" opacity="{wire.opacity}"/>'
    )


def _dot(colour: dict[str, str], dot: Dot) -> str:
    left, top = dot.x - dot.width / 2, dot.y - dot.height / 2
    if dot.form == "pointed":
        right, bottom = left + dot.width, top + dot.height
        point = dot.height / 4 if dot.width >= NUMBERED_WIDTH else dot.width / 2
        upper = [(left, dot.y), (left + point, top), (right - point, top)]
        lower = [(right, dot.y), (right - point, bottom), (left + point, bottom)]
        return _shape(colour, Shape(line(*upper, *lower) + "Z", dot.fill, dot.stroke, dot.line, 0))
    return (
        f'<rect x="{left:g}" y="{top:g}" width="{dot.width}" height="{dot.height}" '
        f'rx="{dot.height / 2 if dot.form == "round" else 0}" fill="{colour[dot.fill]}" '
        f'stroke="{colour[dot.stroke]}" stroke-width="{dot.line}"/>'
    )


def _raster(colour: dict[str, str], raster: Raster) -> str:
    """Each run of like cells in a row is one rectangle."""
    paths: dict[str, list[str]] = {}
    for y, row in enumerate(raster.rows):
        x = 0
        for digit, run in groupby(row):
            length = len(list(run))
            paths.setdefault(digit, []).append(f"M{x} {y}h{length}v1h-{length}z")
            x += length
    cells = "".join(
        f'<path fill="{colour[raster.colours[int(digit, 36)]]}" d="{"".join(parts)}"/>'
        for digit, parts in paths.items()
    )
    scale = f"{raster.width / len(raster.rows[0]):.4f} {raster.height / len(raster.rows):.4f}"
    place = f"translate({raster.left} {raster.top}) scale({scale})"
    return f'<g shape-rendering="crispEdges" transform="{place}">{cells}</g>'


def _text(colour: dict[str, str], text: Text) -> str:
    markup = re.sub(r"</su[bp]>", "</tspan>", text.markup)
    for tag, shift in (("<sub>", "sub"), ("<sup>", "super")):
        markup = markup.replace(tag, f'<tspan font-size="70%" baseline-shift="{shift}">')
    return (
        f'<text x="{text.x}" y="{text.y + text.size * 0.35:g}" font-size="{text.size}" '
        f'text-anchor="{text.anchor}" '
        f'fill="{colour[text.colour]}"{_FACES[text.face]}>{markup}</text>'
    )

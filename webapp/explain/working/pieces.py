"""The pieces that working is laid out from, each with the width it needs."""

from html import escape
from typing import NamedTuple

from webapp.explain.story import Moment
from webapp.explain.typeset import mathml
from webapp.explain.wording import text_width

GAP = 8


class Piece(NamedTuple):
    """Safe HTML, and about how wide it is."""

    html: str
    width: float


DIVIDER = Piece('<span class="divider"></span>', 18)


def sign(text: str) -> Piece:
    """An operator, a bracket or a function's name."""
    return Piece(f'<span class="sign">{escape(text)}</span>', text_width(text, 18) + 2)


def formula(tex: str, width: float) -> Piece:
    """Typeset maths."""
    return Piece(f'<span class="formula">{mathml(tex)}</span>', width)


def term(head: str, body: Piece, foot: str = "", *, now: bool = False) -> Piece:
    """Numbers under their symbol (TeX) and over their shape or meaning (text)."""
    html = (
        f'<div class="term{" now" * now}"><span class="symbol">{head and mathml(head)}</span>'
        f'{body.html}<span class="shape">{escape(foot)}</span></div>'
    )
    return Piece(html, max(body.width, text_width(foot, 13)))


def span(pieces: list[Piece]) -> float:
    """The width of pieces in a row."""
    return sum(piece.width + GAP for piece in pieces)


def room(moment: Moment) -> float:
    """The width that a row may take."""
    return moment.room.width - 28


def row(moment: Moment, pieces: list[Piece], note: str = "") -> str:
    """The finished working: pieces in a row, over a note."""
    inside = "".join(piece.html for piece in pieces)
    roomy = " roomy" * (span(pieces) * 1.2 <= room(moment))
    return f'<div class="row{roomy}">{inside}</div><p class="note">{escape(note)}</p>'

"""The pieces that working is laid out from, each with the width it needs."""

from html import escape
from itertools import pairwise
from typing import Literal, NamedTuple

from webapp.drawing.typeset import label_width, mathml
from webapp.drawing.wording import text_width
from webapp.explain.moment import Moment

GAP, TIGHT_GAP = 8, 4
# A row is spread out if it would still fit when this many times as wide.
ROOMY = 1.2


class Piece(NamedTuple):
    """Safe HTML, and about how wide it is."""

    html: str
    width: float
    # The neighbour that it stays beside when the row wraps.
    joins: Literal["", "next", "previous"] = ""


DIVIDER = Piece('<span class="divider"></span>', 18)


def classes(*names: str, **marks: object) -> str:
    """A class attribute's value: the names, and each mark that holds."""
    return " ".join([*names, *(mark for mark, holds in marks.items() if holds)])


def sign(text: str) -> Piece:
    """An operator, a bracket or a function's name."""
    html = f'<span class="sign">{escape(text)}</span>'
    return Piece(html, text_width(text, 18) + 2, "previous" if text[0] in ")]" else "next")


def formula(tex: str, width: float) -> Piece:
    """Typeset maths."""
    return Piece(f'<span class="formula">{mathml(tex)}</span>', width)


def term(head: str, body: Piece, foot: str = "", *, now: bool = False) -> Piece:
    """Numbers under their symbol (TeX) and over their shape or meaning (text)."""
    html = (
        f'<div class="{classes("term", now=now)}">'
        f'<span class="symbol">{head and mathml(head)}</span>'
        f'{body.html}<span class="shape">{escape(foot)}</span></div>'
    )
    return Piece(html, max(body.width, label_width(head), text_width(foot, 13)))


def boxed(head: str, written: str, foot: str, look: str) -> Piece:
    """A number that the working arrives at. `look` is its cell's classes."""
    cell = f'<b class="cell {look}">{written}</b>'
    body = f'<div class="grid" style="--across:1;--down:1;--cell:58">{cell}</div>'
    return term(head, Piece(body, max(64, text_width(written, 14, bold=True))), foot, now=True)


def span(pieces: list[Piece], gap: float = GAP) -> float:
    """The width of pieces in a row."""
    return sum(piece.width + gap for piece in pieces)


def row_width(moment: Moment) -> float:
    """The width that a row may take."""
    return moment.viewport.working_width - 28


def row(moment: Moment, pieces: list[Piece], note: str = "") -> str:
    """The finished working: pieces in a row, over a note."""
    inside = "".join(
        f'<div class="phrase">{"".join(phrase)}</div>' if len(phrase) > 1 else phrase[0]
        for phrase in _phrases(pieces)
    )
    share = span(pieces) / row_width(moment)
    spacing = classes("row", tight=share > 1, roomy=share * ROOMY <= 1)
    return f'<div class="{spacing}">{inside}</div><p class="note">{escape(note)}</p>'


def _phrases(pieces: list[Piece]) -> list[list[str]]:
    """The pieces' HTML in runs, between which a line may break."""
    phrases = [[piece.html] for piece in pieces[:1]]
    for before, piece in pairwise(pieces):
        if before.joins != "next" and piece.joins != "previous":
            phrases.append([])
        phrases[-1].append(piece.html)
    return phrases

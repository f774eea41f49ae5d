"""The likeliest classes as bars."""

from html import escape

from webapp.drawing.wording import fit, number
from webapp.engine.values import Array
from webapp.explain.moment import Moment
from webapp.explain.working.pieces import Piece, term
from webapp.runs.prominence import largest

BARS, DOWN, COLUMN_WIDTH = 10, 5, 250


def class_bars(
    moment: Moment,
    p: Array,
    *,
    lone: bool = False,
    most: int = BARS,
    choosing: int | None = None,
    foot: str = "",
) -> Piece:
    """A `lone` sigmoid has its own class first. While `choosing` the token at some place of
    what is written, each bar is a button.
    """
    classes = [1, 0] if lone else largest(p, most)
    bars = ""
    for k in classes:
        inside = (
            f"<span>{escape(fit(moment.story.run.model.class_name(k), 120, 13)[0])}</span>"
            f'<i class="{"neg" if lone and not k else "pos"}" style="--share:{p[k]:.3f}"></i>'
            f'<b class="fresh">{number(p[k])}</b>'
        )
        if choosing is None or moment.viewport.fixed:
            bars += f'<span class="bar">{inside}</span>'
        else:
            bars += f'<button class="bar" data-choose="{choosing}" value="{k}">{inside}</button>'
    rows = min(len(classes), DOWN)
    width = COLUMN_WIDTH * -(-len(classes) // rows)
    body = Piece(f'<div class="bars" style="--down:{rows}">{bars}</div>', width)
    return term("", body, "ŷ and 1 − ŷ" if lone else foot)

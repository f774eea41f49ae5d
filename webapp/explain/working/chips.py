"""Words as chips, each with a small note."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from webapp.drawing.wording import fit, text_width
from webapp.explain.moment import Moment
from webapp.explain.working.pieces import Piece, row_width
from webapp.models.model import visible


class Chip(NamedTuple):
    """`look` is a CSS class."""

    word: str
    note: str = ""
    look: str = "known"


def chips(moment: Moment, words: Sequence[Chip]) -> Piece:
    """As many as three lines hold, and a count of the others."""
    left = (row_width(moment) - 70) * 3 - 110
    shown: list[str] = []
    for chip in words:
        word, note = fit(visible(chip.word), 220, 18)[0], fit(chip.note, 120, 13)[0]
        left -= text_width(word, 18) + text_width(note, 13) + 34
        if left < 0:
            shown.append(f'<span class="more">and {len(words) - len(shown)} more</span>')
            break
        small = f" <small>{escape(note)}</small>" if chip.note else ""
        shown.append(f'<span class="chip {chip.look}">{escape(word)}{small}</span>')
    return Piece(f'<div class="chips">{"".join(shown)}</div>', row_width(moment))

"""Words along an axis. As they get closer they stagger, and then only some keep a label."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.labels import GAP, Shelf
from webapp.drawing.wording import text_width

# Lines and text sizes, tried in this order.
ARRANGEMENTS = ((1, 20), (1, 18), (1, 16), (1, 14), (2, 16), (2, 14), (2, 13), (3, 13))
MOST_LINES, LONGEST_WORD = 3, 130
# Of a long sentence, so many words are offered a label.
MOST_LABELS = 48
# A word may stand this share of its width off its step, which lets a line hold a little more.
PLAY, NUDGED = 0.35, 1.1
# With steps closer than this, a word off its step would seem to belong to another.
CLOSEST_PLAY = 12
# In a sentence of up to so many words, a word goes further rather than go unwritten.
ALWAYS_LABELLED, LAST_RESORT = 16, 1.5
# In running text: from line to line, and between words, where one may turn bold.
RUNNING_LINE, SPACE = 17, 6


class Arrangement(NamedTuple):
    """Over how many lines some words are staggered, and how large they are written."""

    lines: int
    size: int
    all_fit: bool


def arrangement(texts: Sequence[str], pitch: float, most_lines: int) -> Arrangement:
    """The fewest lines and the largest size at which all words fit, one to each step."""
    if len(texts) <= MOST_LABELS:
        ems = np.array([text_width(text, 1, bold=True) for text in texts])
        for lines, size in ARRANGEMENTS:
            widths = (ems * size).clip(max=LONGEST_WORD)
            needed = ((widths[lines:] + widths[:-lines]) / 2).max(initial=0) + GAP
            room = lines * pitch * (NUDGED if size == SMALLEST_TEXT else 1)
            if lines <= most_lines and needed <= room:
                return Arrangement(lines, size, all_fit=True)
    return Arrangement(max(1, min(most_lines, MOST_LINES)), SMALLEST_TEXT, all_fit=False)


def wrapped(widths: Sequence[float], room: float) -> list[tuple[float, int]]:
    """Words as running text: each one's centre from the left, and its line from the top."""
    places, x, line = [], 0.0, 0
    for width in widths:
        if x and x + width > room:
            x, line = 0.0, line + 1
        places.append((x + width / 2, line))
        x += width + SPACE
    return places


class WordRow:
    """Lines on which words claim their places. Those that ask first get theirs."""

    def __init__(self, across: tuple[float, float], lines: int, words: int, pitch: float) -> None:
        self.shelves = [Shelf(*across) for _ in range(lines)]
        self._placed: list[tuple[float, float]] = []
        self._plays = [PLAY if pitch >= CLOSEST_PLAY else 0]
        if words <= ALWAYS_LABELLED:
            self._plays.append(LAST_RESORT)

    def claim(self, x: float, width: float, usual_line: int) -> tuple[float, int] | None:
        """A word's centre and its line, if there is room for it near x."""
        # Whatever their lines, words read in their order from left to right.
        after = max((at for own, at in self._placed if own < x), default=-math.inf)
        before = min((at for own, at in self._placed if own > x), default=math.inf)
        lines = dict.fromkeys([usual_line, *range(len(self.shelves))])
        for play, line in product(self._plays, lines):
            at = self.shelves[line].claim(
                x, width, play * max(width, LONGEST_WORD / 4), (after, before)
            )
            if at is not None:
                self._placed.append((x, at))
                return at, line
        return None

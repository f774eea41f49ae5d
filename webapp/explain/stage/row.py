"""The chain has a row for each pass, with the first lowest."""

from typing import NamedTuple

from webapp.drawing.columns import Band
from webapp.engine.run import Pass

# Between rows: at most, and as a share of each row's height with it.
ROW_GAP, ROW_GAP_SHARE = 44, 0.34


class Row(NamedTuple):
    """Where one pass is drawn, and the gap under it, which the lowest row lacks."""

    each: Pass
    band: Band
    under: Band


def rows_of(passes: list[Pass], down: Band) -> list[Row]:
    """All rows are equally high."""
    gap = min(ROW_GAP, down.length / len(passes) * ROW_GAP_SHARE)
    height = (down.length - gap * (len(passes) - 1)) / len(passes)
    bottoms = [down.end - k * (height + gap) for k in range(len(passes))]
    return [
        Row(each, Band(y - height, y), Band(y, min(y + gap, down.end)))
        for each, y in zip(passes, bottoms, strict=True)
    ]

"""States along an axis: the bands between columns of units, or a heatmap when they are many."""

from collections.abc import Iterable
from string import ascii_lowercase, digits

import numpy as np
from numpy.typing import NDArray

from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.geometry import line
from webapp.drawing.palette import SHADES, SIGNALS, Hues
from webapp.drawing.picture import Raster

# Past so many units in all, or with steps closer than this, the steps are a heatmap.
MOST_DOTS, CLOSEST_STEPS = 520, 9
# What a unit carries to the next step is drawn as a band, if there is this much room between.
SHORTEST_BAND, WIDEST_BAND, BAND_LEVELS = 6, 7, 3
# The widest band's share of its unit's height, and the shade of all bands.
BAND_SHARE, BAND_SHADE = 0.42, 3
_DIGITS = np.frombuffer((digits + ascii_lowercase).encode(), np.uint8)


def is_heatmap(steps: int, units: int, pitch: float) -> bool:
    """Whether there are too many units in all, or too little room, to draw each by itself."""
    return steps * units > MOST_DOTS or pitch < CLOSEST_STEPS


def heatmap(
    shares: NDArray[np.float64],
    first: tuple[float, float],
    pitches: tuple[float, float],
    hues: Hues = SIGNALS,
) -> Raster:
    """Shares from −1 to 1, as (steps, units). `first` is the first cell's centre."""
    (x, y), (across, down), (steps, units) = first, pitches, shares.shape
    shades = np.rint(shares.T.clip(-1, 1) * SHADES).astype(int) + SHADES
    return Raster(
        left=round(x - across / 2, 1),
        top=round(y - down / 2, 1),
        width=round(across * steps, 1),
        height=round(down * units, 1),
        rows=[row.tobytes().decode() for row in _DIGITS[shades]],
        colours=hues.heats,
    )


def has_bands(size: Size, pitch: float) -> bool:
    """Whether units of a size leave room for bands from one step to the next."""
    return size.form != "box" and pitch - size.width >= SHORTEST_BAND


def draw_bands(
    canvas: Canvas,
    shares: NDArray[np.float64],
    span: tuple[float, float],
    ys: Iterable[float],
    size: Size,
    hues: Hues = SIGNALS,
) -> None:
    """Across a span, each unit's row is as thick as the share that the unit passes on."""
    widest = min(WIDEST_BAND, size.height * BAND_SHARE)
    levels = np.rint(shares.clip(-1, 1) * BAND_LEVELS).astype(int).tolist()
    for y, level in zip(ys, levels, strict=True):
        colour = "hair"
        if level:
            colour = hues.tones[SHADES + BAND_SHADE if level > 0 else SHADES - BAND_SHADE]
        width = round(max(1, widest * abs(level) / BAND_LEVELS), 1)
        canvas.panel(line((span[0], y), (span[1], y)), "", colour, width)

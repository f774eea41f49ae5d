"""The key to the colours, in the picture's lower right corner."""

from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.geometry import box
from webapp.drawing.palette import GRADIENTS, SIGNALS

KEY_WIDTH, LINE, SWATCH = 72, 16, 11
KEY_HEIGHT = 3 * LINE
WIDE_STAGE = 600
# From this height the key has room for a line on underlined words.
HIGH_STAGE, UNDERLINE = 380, 3


def key_width(stage: float) -> float:
    """The most that the key takes of a stage so wide."""
    return 2 * KEY_WIDTH if stage >= WIDE_STAGE else KEY_WIDTH


def draw_key(
    canvas: Canvas, *, gradients: bool = False, thinned: bool = False, underlines: bool = False
) -> None:
    """What the two colours of a signal mean, or those of a gradient."""
    hues = GRADIENTS if gradients else SIGNALS
    size = Size(SWATCH, SWATCH, "pointed" if gradients else "round")
    x, bottom = canvas.picture.width - KEY_WIDTH, canvas.picture.height - LINE / 2 - 1
    for y, colour, words in (
        (bottom - LINE, hues.positive, "above 0"),
        (bottom, hues.negative, "below 0"),
    ):
        canvas.dot((x + SWATCH / 2, y), size, colour)
        canvas.text((x + SWATCH + 5, y), words, anchor="start")
    wide = canvas.picture.width >= WIDE_STAGE
    if gradients and wide:
        canvas.text((x - 6, bottom - LINE / 2), "gradient", anchor="end")
    above = bottom - 2 * LINE
    if gradients and not wide and not thinned:
        canvas.text((x, above), "gradient", anchor="start")
    if underlines and wide and canvas.picture.height >= HIGH_STAGE:
        canvas.path(box(x, above - UNDERLINE / 2, SWATCH, UNDERLINE, 1), "muted")
        canvas.text((x + SWATCH + 5, above), "big move", anchor="start")
        above -= LINE
    if thinned:
        words = "only the strongest wires" if wide else "some wires"
        canvas.text((canvas.picture.width - 3, above), words, anchor="end")

"""Two runs of one network, one above the other, with the distance between them in the middle."""

from webapp.compare.feedforward import draw_feedforward
from webapp.compare.pair import Pair
from webapp.compare.recurrent import draw_recurrent
from webapp.compare.sheet import Sheet
from webapp.drawing.key import draw_key
from webapp.drawing.picture import Picture
from webapp.explain.recipe import Viewport


def draw(pair: Pair, viewport: Viewport) -> Picture:
    """The picture of one model."""
    sheet = Sheet(pair, viewport)
    if pair.recurrent:
        draw_recurrent(sheet)
    else:
        draw_feedforward(sheet)
    draw_key(sheet, thinned=sheet.thinned)
    return sheet.finish()

"""The picture of a moment."""

from webapp.drawing.picture import Picture, line
from webapp.explain.moment import Moment
from webapp.explain.stage.chain import draw_feedforward, draw_unrolled
from webapp.explain.stage.folded import draw_folded, folded_width
from webapp.explain.stage.painter import Painter

NARROWEST_CHAIN = 540


def draw(moment: Moment) -> Picture:
    """The feedforward network, or the recurrent one both folded and unrolled if both fit."""
    viewport = moment.viewport
    painter = Painter(moment)
    if not moment.story.run.recurrent:
        draw_feedforward(painter)
        return painter.finish()
    split = folded_width(moment)
    if viewport.width - split >= NARROWEST_CHAIN:
        draw_folded(painter, 0, split - 14)
        painter.panel(line((split, 4), (split, viewport.height - 6)), stroke="hair")
        draw_unrolled(painter, split + 16, viewport.width)
    else:
        painter.picture.one_view = True
        if viewport.view == "folded":
            margin = max(0, viewport.width - 1.5 * split) / 2
            draw_folded(painter, margin, viewport.width - margin)
        else:
            draw_unrolled(painter, 0, viewport.width)
    return painter.finish()

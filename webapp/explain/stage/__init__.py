"""The picture of a moment."""

from webapp.drawing.picture import Picture, line
from webapp.explain.moment import Moment
from webapp.explain.stage.chain import draw_feedforward, draw_unrolled
from webapp.explain.stage.folded import draw_folded, folded_width
from webapp.explain.stage.painter import Painter

NARROWEST_CHAIN = 540


def draw(moment: Moment) -> Picture:
    """The feedforward network, or the recurrent one both folded and unrolled if both fit."""
    room = moment.room
    painter = Painter(moment)
    split = folded_width(moment)
    if not moment.story.loop:
        draw_feedforward(painter)
    elif room.width - split >= NARROWEST_CHAIN:
        draw_folded(painter, 0, split - 14)
        painter.panel(line((split, 4), (split, room.height - 6)), stroke="hair")
        draw_unrolled(painter, split + 16, room.width)
    else:
        painter.picture.one_view = True
        if room.view == "folded":
            margin = max(0, room.width - 1.5 * split) / 2
            draw_folded(painter, margin, room.width - margin)
        else:
            draw_unrolled(painter, 0, room.width)
    return painter.finish()

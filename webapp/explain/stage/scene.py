"""Which views a moment's picture has."""

from webapp.drawing.columns import Band
from webapp.drawing.geometry import line
from webapp.drawing.key import draw_key
from webapp.drawing.picture import Picture
from webapp.explain.moment import Moment
from webapp.explain.stage.chain import draw_chain
from webapp.explain.stage.feedforward import draw_feedforward
from webapp.explain.stage.loop import draw_loop
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.plan import heights, plan

WIDEST_LOOP_ALONE = 620


def draw(moment: Moment) -> Picture:
    """The feedforward network, or the recurrent one both folded and unrolled if both fit."""
    painter = Painter(moment)
    if moment.story.run.recurrent:
        _recurrent(painter)
    else:
        draw_feedforward(painter)
    draw_key(
        painter,
        gradients=moment.beat.backward,
        thinned=painter.thinned,
        underlines=painter.underlined,
    )
    return painter.finish()


def _recurrent(painter: Painter) -> None:
    viewport, layout = painter.moment.viewport, plan(painter.moment)
    painter.picture.one_view = layout.loop is None
    if layout.loop:
        layer_x = draw_loop(painter, layout.loop, layout.heights, alone=False)
        x = (layout.loop.end + layout.chain.start) / 2
        painter.panel(line((x, 4), (x, viewport.height - 4)), stroke="hair")
        draw_chain(painter, layout, layer_x)
    elif viewport.view == "folded":
        span = Band(max(0, viewport.width - WIDEST_LOOP_ALONE), viewport.width)
        draw_loop(painter, span, heights(painter.moment, viewport.height), alone=True)
    else:
        draw_chain(painter, layout, None)

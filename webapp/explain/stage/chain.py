"""The network as a chain from left to right, seen through a window that follows the beat."""

from dataclasses import dataclass, replace

from webapp.drawing.picture import GLIDES, Face, box
from webapp.drawing.typeset import label_width
from webapp.drawing.wording import count
from webapp.engine.layers import Dense
from webapp.explain.stage.columns import Column, column
from webapp.explain.stage.painter import TITLE_Y, Painter
from webapp.explain.stage.plumbing import rise
from webapp.explain.stage.step_area import state_heading
from webapp.explain.stage.steps import draw_step
from webapp.explain.stage.verdict import draw_verdict, verdict_room
from webapp.runs.operations import ACTIVATION_WORDS

SYMBOL_Y = 38
NARROWEST_STEP, WIDEST_STEP = 119, 215
NARROWEST_LAYER = 165
OPENED = 440


@dataclass
class Window:
    """Links `first` to `last` of a chain are in view, evenly spaced."""

    first: int
    last: int
    left: float
    pitch: float
    # The link that is wider than the others, and by how much.
    opened: int = 0
    extra: float = 0

    def x(self, link: int) -> float:
        """The centre of a link's neurons."""
        return round(
            self.left + (link - self.first) * self.pitch + self.extra * (link >= self.opened)
        )


def _window(
    painter: Painter, links: int, now: int, span: tuple[float, float], pitches: tuple[float, float]
) -> Window:
    """Place links 0 to `links` within `span`, keeping link `now` and the one before it in view."""
    left, right = span
    shown = max(1, min(links, int((right - left) / pitches[0])))
    pitch = min((right - left) / shown, pitches[1])
    # Leave room in the direction of travel.
    ahead = shown // 2 if painter.moment.beat.backward else shown // 3
    first = max(0, min(now - shown + ahead, links - shown))
    painter.group = GLIDES
    painter.picture.offset = round(first * pitch)
    return Window(first, first + shown, (left + right - shown * pitch) / 2, pitch)


def _opened_window(
    painter: Painter, links: int, now: int, span: tuple[float, float], edge: float
) -> Window:
    """A window whose current link has room for the inside of its cell, if need be alone."""
    left, right = span
    if right - left < OPENED + NARROWEST_STEP:
        window = _window(painter, links, now, (left, left + NARROWEST_STEP), (NARROWEST_STEP,) * 2)
        extra = min(edge - 30 - left, OPENED + 60) - NARROWEST_STEP
    else:
        extra = OPENED - NARROWEST_STEP
        window = _window(painter, links, now, (left, right - extra), (NARROWEST_STEP, 150))
    return replace(window, opened=now, extra=extra)


def _state_column(painter: Painter, band: tuple[float, float]) -> Column:
    """The state's neurons, which in a gated cell stand on one of their row's two levels."""
    moment, story = painter.moment, painter.story
    if not story.cell.diagram.opens:
        return column(moment, moment.shown_pass.layer, 0, band)
    state = column(moment, moment.shown_pass.layer, 0, band, largest=18, gap=16)
    drop = story.cell.diagram.state_drop * (rise(state) // 2) + 2
    return state._replace(
        radius=min(18, state.pitch / 2 - 10),
        ys={unit: y + drop for unit, y in state.ys.items()},
        strip_top=state.strip_top + drop,
    )


def draw_unrolled(painter: Painter, left: float, right: float) -> None:
    """The first state, a column per time step, then the layers that read the last state."""
    moment, story = painter.moment, painter.story
    beat, steps, height = moment.place, story.run.steps, moment.viewport.height
    links = steps + len(story.layers) - moment.shown_pass.layer
    now = min(links, beat.step or (beat.layer and steps + beat.layer - moment.shown_pass.layer))
    band = (52, height - 80)
    state = _state_column(painter, band)
    # Where only some units are drawn, each row says which it is.
    numbered = bool(state.rest) and right - left > 500
    span = (left + 30 + 26 * numbered, right - verdict_room(story))
    if story.cell.diagram.opens and beat.step:
        window = _opened_window(painter, links, now, span, right)
    else:
        window = _window(painter, links, now, span, (NARROWEST_STEP, WIDEST_STEP))
    painter.picture.window = (left, right)
    before = state
    others = cell.state_names[1:] if (cell := story.run.model.network.cell) else ()
    for link in range(window.first, window.last + 1):
        x, leading = window.x(link), link == window.first
        layer = moment.shown_pass.layer + max(0, link - steps)
        here = state.at(x) if link <= steps else _dense_column(painter, layer, x, band)
        if link == now and not leading and layer == beat.layer and not moment.selection:
            start = before.x + before.radius + 5
            end = x + (verdict_room(story) - 6 if link == links > steps else here.radius + 7)
            painter.panel(box(start, 24, end - start, height - 27, 12), "glow")
        if link > steps:
            _dense(painter, layer, None if leading else before, here, split=False)
        else:
            signal = story.run.signal(moment.shown_pass.layer, link)
            shown = painter.changing([signal], here, ring=painter.here(signal) and link > 0)
            heading, colour = state_heading(painter, link, shown), "now" if link == now else "ink"
            painter.maths((x, SYMBOL_Y - 2 * len(others)), heading, colour)
            if not leading:
                draw_step(painter, link, before, here, window.pitch)
            story.cell.diagram.draw_state(painter, link, here)
        before = here
    if window.last == links:
        draw_verdict(painter, before, right, height - 58)
    if window.last < steps and right - before.x > 70:
        at = (before.x + before.radius + right) / 2, height - 30
        painter.text((at[0], at[1] - 9), f"{steps - window.last} more")
        painter.text((at[0], at[1] + 9), "→", 18)
    painter.group = 0
    for unit, y in state.ys.items() if numbered and window.first <= steps else ():
        painter.text((window.left - state.radius - 5, y), f"#{unit + 1}", anchor="end")
    noun = "word" if story.words else "row"
    title = (
        f"Unrolled: the same {story.cell.title + ' cell' if story.cell.diagram.opens else 'layer'}, "
        f"once per {noun}"
    )
    if window.first or window.last < steps:
        first, last = min(window.first + 1, steps), min(window.last, steps)
        seen = f"{noun} {last}" if first == last else f"{noun}s {first}–{last}"
        title = f"Unrolled: {seen} of {steps}"
    _titles(painter, title, state, (left, right))


def _titles(painter: Painter, title: str, widest: Column, span: tuple[float, float]) -> None:
    left, right = span
    invites = right - left > 760 and not painter.moment.viewport.fixed
    if painter.moment.beat.backward:
        sign = painter.story.notation.style.gradient[0]
        title = f"Backward: {sign} marks the loss’s gradient"
    if widest.rest:
        drawn = f"{len(widest.ys)} of {len(widest.ys) + len(widest.rest)} units"
        note = f"{drawn} drawn large; click a small cell to bring it forward" if invites else drawn
        if painter.moment.viewport.width > 900:
            painter.text((right - 2, TITLE_Y), note, anchor="end")
        else:
            title = f"{title.partition(': ')[0] if right - left < 500 else title} · {drawn}"
    painter.title(title, left, right)


def draw_feedforward(painter: Painter) -> None:
    """The input, then Z and A for each layer."""
    moment, story = painter.moment, painter.story
    width, height, links = moment.viewport.width, moment.viewport.height, len(story.layers)
    narrow = width < 600
    span = (96 if narrow else 150, width - verdict_room(story) - (0 if narrow else 30))
    now = min(moment.place.layer, links)
    window = _window(painter, links, now, span, (NARROWEST_LAYER, 340))
    painter.picture.window = (0, width)
    band = (54, height - 28)
    before = widest = column(moment, 0, window.left, band, largest=21)
    for layer in range(window.first, window.last + 1):
        here = _dense_column(painter, layer, window.x(layer), band) if layer else before
        if layer == moment.beat.layer > window.first and not moment.selection:
            start = before.x + before.radius + 6
            end = here.x + (verdict_room(story) - 6 if layer == links else here.radius + 16)
            painter.panel(box(start, 24, end - start, height - 27, 12), "glow")
        if layer:
            _dense(painter, layer, None if layer == window.first else before, here, split=True)
            painter.text((here.x - here.radius, height - 14), _describe(painter, layer))
            widest = here if here.rest and (widest.x == window.left or not widest.rest) else widest
        else:
            _inputs(painter, here)
        before = here
    if window.last == links:
        draw_verdict(painter, before, width, min(height - 78, max(before.ys.values()) + 70))
    painter.group = 0
    title = "Feedforward: one way, all at once" if narrow else "Feedforward: one way, no memory"
    if (examples := len(story.run.order)) > 1:
        title = f"Example {story.focus.example + 1} of {examples}"
        title += ": click another’s numbers below to see it" * (not painter.moment.viewport.fixed)
    _titles(painter, title, widest, (0, width))


def _describe(painter: Painter, number: int) -> str:
    layer = painter.story.layers[number - 1]
    if not isinstance(layer, Dense):
        return "word vectors, summed"
    role = "output" if number == len(painter.story.layers) else "hidden"
    return f"{role}: {count(layer.units, f'{ACTIVATION_WORDS[layer.activation].title} unit')}"


def _inputs(painter: Painter, here: Column) -> None:
    story, x = painter.story, painter.story.run.signal(0)
    painter.neurons(x, here, ring=painter.moment.fresh(x))
    painter.maths((here.x, SYMBOL_Y), painter.moment.symbol(x))
    vocabulary = story.run.model.lexicon.vocabulary
    foot = "input"
    if story.words:
        counts = x.matrix()[0]
        for unit, (left, y) in here.edge(-1).items():
            read = counts[unit] > 0 and painter.moment.known(x)
            colour, room = "ink" if read else "muted", min(left - 10, 150)
            face: Face = "bold" if read else "plain"
            painter.text(
                (left - 8, y), vocabulary[unit], 17, colour, anchor="end", face=face, room=room
            )
        others = len(vocabulary) - len(here.ys) - len(here.rest)
        wide = painter.moment.viewport.width >= 600
        foot = f"{others:,} other words count 0" if others and wide else "word counts"
    painter.text((here.x - 24 * bool(story.words), painter.moment.viewport.height - 14), foot)


def _dense_column(painter: Painter, layer: int, x: float, band: tuple[float, float]) -> Column:
    lone_output = layer == len(painter.story.layers) and painter.story.layers[-1].units == 1
    largest = 30 if lone_output else 24 if painter.story.run.recurrent else 22
    return column(painter.moment, layer, x, band, largest=largest)


def _dense(
    painter: Painter, layer: int, before: Column | None, here: Column, *, split: bool
) -> None:
    """A layer outside time. With `split`, Z has boxes of its own beside A's circles."""
    moment, story = painter.moment, painter.story
    a = story.run.signal(layer)
    z = story.run.values.get((layer, "z", 0))
    product = z.inputs[0] if z else a
    ring, entry = painter.here(a), here
    symbol_y = max(SYMBOL_Y, min(here.ys.values()) - here.radius - 18)
    if z and split:
        radius = min(here.radius - 1, 22)
        entry = here._replace(x=here.x - here.radius - radius - 9, radius=radius)
        inner = painter.changing(
            [z], entry, ring=any(map(moment.fresh, [z, story.gradient(z) or z])), square=True
        )
        shown = painter.changing([a], here, ring=moment.fresh(a))
        colour = "now" if moment.fresh(inner) else "ink"
        painter.maths((entry.x, symbol_y), moment.heading(inner), colour)
        painter.activation(a, entry, here)
    else:
        shown = painter.changing([z, a] if z else [a], here, ring=ring)
        shown = shown if moment.known(shown) else a
    symbol = moment.heading(shown)
    painter.maths((here.x, symbol_y), symbol, "now" if moment.fresh(shown) else "ink")
    if before:
        painter.wires(product, before.edge(1), entry.edge(-1))
        middle = (before.x + before.radius + entry.x - entry.radius) / 2
        weights = moment.symbol(product.inputs[1])
        if story.run.in_time(layer - 1):
            widths = label_width(state_heading(painter, story.run.steps)) + label_width(weights)
            middle = max(middle, before.x + widths / 2)
        painter.maths((middle, SYMBOL_Y + 4), weights, painter.colour(product))
        if z and (not split or entry.x - before.x > 150):
            painter.biases(z, entry, -1 if split or a.op.name == "softmax" else 1)

"""A network in training, drawn folded: wires are weights, and numbers are biases."""

import numpy as np

from webapp.drawing.canvas import SMALLEST_TEXT, Canvas
from webapp.drawing.columns import Band, Column
from webapp.drawing.geometry import across
from webapp.drawing.key import KEY_HEIGHT, KEY_WIDTH, draw_key, key_width
from webapp.drawing.labels import Shelf, apart
from webapp.drawing.loop import going_round, way_gap, ways_back, ways_room
from webapp.drawing.picture import Picture
from webapp.drawing.wiring import strongest
from webapp.drawing.wording import count, signed, text_width
from webapp.engine.network import Network
from webapp.engine.values import Array
from webapp.explain.recipe import Viewport
from webapp.models.model import END, START
from webapp.training.levels import Level, levels_of

# From the edges to the centres of the first and the last column.
WORD_ROOM, NARROW_WORD_ROOM, LONE_OUTPUT, NAMED_OUTPUTS = 88, 74, 40, 88
NARROW = 400
LINE, TITLES, MEMORY_LABEL = 16, 22, 22
LARGEST_NEURON, LARGEST_INPUT, LARGEST_MEMORY, STRIP = 46, 20, 34, 12
# From this size a neuron says that its number is a bias.
TITLED_NEURON = 42
# The share of the way to the next column that a column's neurons may take.
NEURON_SHARE = 0.6
# The memory takes its units' share of the column that it stands in, within these bounds.
LEAST_MEMORY, MOST_MEMORY = 0.3, 0.48
# Of a large matrix, so many of the strongest weights have wires.
MOST_WIRES = 48
# One scale for the whole run, so that a weight that grows is seen to grow.
STRONG_WEIGHT, WIRE_LEVELS, FAINTEST_WIRE, BOLDEST_WIRE = 1.5, 5, 0.25, 0.9


def draw(
    network: Network,
    words: list[tuple[int, str]],
    classes: list[str],
    viewport: Viewport,
    noun: str = "word",
) -> Picture:
    """`words` are the vocabulary's rows to show, the most telling first."""
    levels = levels_of(network, [place for place, _ in words])
    if network.every_step:
        classes = [END if word == START else word for _, word in words]
    return _Diagram(levels, viewport).of(words, classes, noun)


class _Diagram(Canvas):
    """Column 0 is the words', and column k is level k's."""

    def __init__(self, levels: list[Level], viewport: Viewport) -> None:
        super().__init__(viewport.width, viewport.height)
        self._levels, self._thinned = levels, False
        end = viewport.width - (LONE_OUTPUT if self._levels[-1].units == 1 else NAMED_OUTPUTS)
        start = WORD_ROOM if viewport.width >= NARROW else NARROW_WORD_ROOM
        self._pitch = (end - start) / len(self._levels)
        self._xs = [round(start + k * self._pitch) for k in range(len(self._levels) + 1)]
        self._rows = [Band(2, viewport.height - TITLES) for _ in self._xs]
        loops = [
            ways_room(len(going_round(level.units))) for level in levels if level.U is not None
        ]
        # In a stack, every other loop passes higher up, or neighbours would run into each other.
        self._lift = max(loops) if len(loops) > 1 else 0
        self._top = max(loops, default=0) + self._lift + 6
        self._titles = Shelf(0, viewport.width - KEY_WIDTH - 4)
        for k, x in enumerate(self._xs):
            if x + LARGEST_NEURON > viewport.width - key_width(viewport.width) or k == len(
                self._levels
            ):
                self._rows[k] = Band(KEY_HEIGHT - TITLES, viewport.height - KEY_HEIGHT - 2)

    def of(self, words: list[tuple[int, str]], classes: list[str], noun: str) -> Picture:
        memories = {
            k: self._make_room(k, level, len(words) if k == 1 else len(level.W))
            for k, level in enumerate(self._levels, 1)
            if level.U is not None
        }
        before = self._words(words, noun)
        for k, level in enumerate(self._levels, 1):
            here = self._column(k, list(range(level.units)), LARGEST_NEURON)
            self._wires(level.W[list(before.ys)], before, here)
            if level.U is not None:
                self._loop(level.U, memories[k], here, self._lift if k % 2 else 0)
            self._neurons(level, here)
            if k < len(self._levels):
                self._title(here.x, *level.titles)
            before = here
        self._classes(before, classes)
        draw_key(self, thinned=self._thinned)
        return self.finish()

    def _column(self, k: int, units: list[int], largest: float) -> Column:
        room = self._pitch * NEURON_SHARE
        column = Column.fitted(units, self._xs[k], self._rows[k], room, largest)
        if column.size.form == "box":
            return column._replace(size=column.size._replace(width=min(STRIP, column.size.width)))
        return column

    def _make_room(self, k: int, cell: Level, inputs: int) -> Column:
        """Stand a cell's memory over its inputs, and under its ways back. Returns the memory."""
        top = self._top
        rows = Band(top, self._rows[k - 1].end)
        split = rows.at(min(MOST_MEMORY, max(LEAST_MEMORY, cell.units / (cell.units + inputs))))
        self._rows[k - 1] = Band(top, split)
        memory = self._column(k - 1, list(range(cell.units)), LARGEST_MEMORY)
        self._rows[k - 1] = Band(split + MEMORY_LABEL, rows.end)
        self._rows[k] = Band(top, self._rows[k].end)
        return memory

    def _words(self, words: list[tuple[int, str]], noun: str) -> Column:
        """As many as have a line each."""
        names = dict(words[: max(1, int(self._rows[0].length // (LINE - 2)))])
        column = self._column(0, list(names), LARGEST_INPUT)
        edge, size = column.x - column.half - 6, 15 if column.pitch > LINE else SMALLEST_TEXT
        for unit, y in column.ys.items():
            self.neuron((column.x, y), column.size, None)
            self.text((edge, y), names[unit], size, "ink", anchor="end", room=edge)
        total = len(self._levels[0].W)
        some = f"{len(names)} of " if len(names) < total else ""
        self._title(column.x - LARGEST_INPUT, some + count(total, noun))
        return column

    def _title(self, x: float, *forms: str) -> None:
        """Under a column, the first of some forms that has room."""
        for form in forms:
            width = text_width(form, SMALLEST_TEXT)
            if at := self._titles.claim(x, width, play=width / 4):
                self.text((at, self.picture.height - LINE / 2 - 1), form)
                return

    def _wires(self, weights: Array, before: Column, after: Column) -> None:
        """`weights` has a row for each unit of `before`."""
        wired = ~np.isnan(weights)
        drawn = strongest(np.nan_to_num(weights), MOST_WIRES) & wired
        self._thinned |= bool((drawn != wired).any())
        sources, targets = list(before.edge(1).values()), after.edge(-1)
        shares = np.tanh(weights[drawn] / STRONG_WEIGHT).tolist()
        for (i, j), share in zip(np.argwhere(drawn).tolist(), shares, strict=True):
            level = round(abs(share) * WIRE_LEVELS) / WIRE_LEVELS
            opacity = round(FAINTEST_WIRE + level * (BOLDEST_WIRE - FAINTEST_WIRE), 2)
            self.weight(across(sources[i], targets[j]), share, opacity)

    def _loop(self, U: Array, memory: Column, state: Column, lift: float) -> None:
        """The ways back are grey, as they have no weights: those lie between memory and state."""
        self._wires(U, memory, state)
        leaving, returning = state.edge(1), memory.edge(-1)
        ends = [(leaving[unit], returning[unit]) for unit in going_round(len(U))]
        top, gap = min(memory.rows.start, state.rows.start), way_gap(len(ends))
        if self._lift:
            top = self._top - lift
        for way in ways_back(ends, top, gap):
            self.wire(way.whole, "line", round(min(2.4, gap * 0.4), 1))
            if way.arrow:
                self.path(way.arrow, "ink")
        for _, at, size in memory.cells():
            self.neuron(at, size, None)
        if self._pitch >= text_width("memory", SMALLEST_TEXT):
            self.text((memory.x, memory.rows.end + MEMORY_LABEL / 2), "memory")

    def _neurons(self, level: Level, column: Column) -> None:
        """A unit with one bias has that written in it, or else as its colour."""
        for unit, (x, y), size in column.cells():
            bias = None if level.biases is None else float(level.biases[unit])
            self.neuron((x, y), size, None if size.holds_number else bias)
            if bias is None or not size.holds_number:
                continue
            titled = size.form == "round" and size.height >= TITLED_NEURON
            if titled:
                self.text((x, y - LINE / 2), "bias")
            self.text((x, y + LINE / 2 - 2 if titled else y), signed(bias), colour="ink")

    def _classes(self, output: Column, classes: list[str]) -> None:
        """A lone output's class is under it, and those of several beside them."""
        names = dict(zip(output.ys, classes[-len(output.ys) :], strict=False))
        if len(output.ys) == 1 and names:
            at = (output.x, output.rows.end + LINE - 4)
            self.text(at, names[0], colour="yes", face="bold", room=LONE_OUTPUT * 1.5)
            self.text((output.x, output.rows.start - LINE + 4), "output")
            return
        left = output.x + output.half + 4
        room = self.picture.width - left
        for unit in apart(((unit, output.ys[unit]) for unit in names), LINE - 2):
            at = (left, output.ys[unit])
            self.text(at, names[unit], colour="ink", anchor="start", face="bold", room=room)

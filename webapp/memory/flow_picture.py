"""Three gradients on their way back: as lines on a log scale, over rows that fade with them."""

import math
from itertools import pairwise

import numpy as np

from webapp.drawing.canvas import SMALLEST_TEXT, Canvas, Size
from webapp.drawing.columns import Band
from webapp.drawing.geometry import box, line, polyline, spread
from webapp.drawing.labels import GAP, Shelf
from webapp.drawing.palette import GRADIENTS, heat
from webapp.drawing.picture import Picture, Point, Pulse
from webapp.drawing.states import CLOSEST_STEPS, heatmap
from webapp.drawing.word_row import arrangement
from webapp.drawing.wording import factor, text_width
from webapp.engine.values import Array
from webapp.memory.colours import COLOURS
from webapp.memory.flow import Flow
from webapp.memory.task import CELLS
from webapp.runs.fate import STEADY

# The room for names on the left and for the scale on the right, on wide and narrow stages.
WIDE, WIDE_MARGINS, NARROW_MARGINS = 640, (150, 76), (56, 62)
TOP, WORDS, ROW, LOW_ROW, LOW = 22, 34, 24, 15, 300
NAME_SIZE, NAME_LINE = 16, 17
# The scale always spans these powers of ten, so that the usual sliders move lines, not the axis.
LOWEST_POWER, HIGHEST_POWER, TICK_ROOM = -3, 2, 26
ROUND_NUMBERS, NUMBER_ROOM = (1, 2, 5, 10, 20, 50, 100, 200), 70
LINE_WIDTH, OTHER_OPACITY, END = 3, 0.25, Size(11, 11)
# The gradient goes back in so many legs, and a pulse is as large as a share of it.
LEGS, SECONDS, SMALLEST_PULSE, PULSE_GROWTH = 15, 2.4, 6, 14
# A size has no sign, so the scale's lowest colour is free to mark one that has grown too large.
ROW_HUES = GRADIENTS._replace(heats=["no", *GRADIENTS.heats[1:]])
ROW_KEY = ((0, "×0"), (1, "×1"), (-1, f">×{STEADY}"))


def draw_flows(flows: list[Flow], words: list[str], width: int, height: int) -> Picture:
    """The gradient sets out from the last word, on the right."""
    sheet = _Sheet(flows, len(words), width, height)
    sheet.scale()
    for place, flow in enumerate(flows):
        sheet.lines(flow)
        sheet.row(flow, place)
    sheet.row_key()
    sheet.names(flows)
    sheet.words(words)
    sheet.picture.backward = True
    return sheet.finish()


class _Sheet(Canvas):
    def __init__(self, flows: list[Flow], count: int, width: int, height: int) -> None:
        super().__init__(width, height)
        self._wide = width >= WIDE
        left, right = WIDE_MARGINS if self._wide else NARROW_MARGINS
        self._across, self._row = Band(left, width - right), ROW if height >= LOW else LOW_ROW
        self._down = Band(TOP, height - WORDS - len(flows) * self._row - 2 * GAP)
        self._pitch = self._across.length / count
        self._xs = [round(left + (k + 1 / 2) * self._pitch, 1) for k in range(count)]
        powers = np.concatenate([_powers(s) for flow in flows for s in (flow.shares, *flow.others)])
        self._low = min(LOWEST_POWER, math.floor(powers.min()))
        self._high = max(HIGHEST_POWER, math.ceil(powers.max()))
        # The first and last word of each leg, in the order in which they are travelled.
        ends = np.unique(np.linspace(0, count - 1, LEGS + 1).round().astype(int)).tolist()
        self._legs = list(pairwise(ends))[::-1]

    def _y(self, power: float) -> float:
        return round(self._down.at((self._high - power) / (self._high - self._low)), 1)

    def _points(self, shares: Array) -> list[Point]:
        return list(zip(self._xs, map(self._y, _powers(shares).tolist()), strict=True))

    def _reached(self, word: int) -> float:
        """When the leg that ends at a word, or passes it, is over."""
        return SECONDS / LEGS * sum(1 for _, last in self._legs if word < last)

    def scale(self) -> None:
        """Powers of ten, the band in which a gradient holds, and the two ways out of it."""
        (left, right), steady = self._across, math.log10(STEADY)
        top, bottom = self._y(steady), self._y(-steady)
        self.panel(box(left, top, right - left, max(2, bottom - top), 0), "wash")
        per_power = self._down.length / (self._high - self._low)
        stride = next(n for n in ROUND_NUMBERS if n * per_power >= TICK_ROOM)
        for power in range(math.ceil(self._low / stride) * stride, self._high + 1, stride):
            y = self._y(power)
            self.panel(line((left, y), (right, y)), "", "hair" if power else "line")
            self.text((right + GAP, y), factor(10.0**power), anchor="start")
        title, y = "← the gradient’s size going back", TOP / 2 - 2
        if self._wide:
            title += " (log scale). Grey band: it holds"
            self.text((0, y), "faint lines: other seeds", anchor="start")
        self.text((right, y), title, anchor="end")
        # Every line sets out from ×1 on the right, which leaves the corners there free.
        corners = {
            "↑ explodes": self._down.start + NAME_LINE / 2,
            "↓ vanishes": self._down.end - NAME_LINE / 2,
        }
        for name, y in corners.items():
            if abs(y - self._y(0)) >= 2 * NAME_LINE:
                self.text((right - GAP, y), name, anchor="end", face="bold")

    def lines(self, flow: Flow) -> None:
        """A leg at a time, with a pulse at the front. Other seeds are faint, and come last."""
        colour, points = COLOURS[flow.start.kind], self._points(flow.shares)
        for first, last in self._legs:
            begins, ends = round(self._reached(last), 2), round(self._reached(first), 2)
            with self.appearing(begins):
                self.wire(polyline(points[first : last + 1]), colour, LINE_WIDTH)
            size = SMALLEST_PULSE + PULSE_GROWTH * min(1.0, float(flow.shares[first])) ** 0.5
            wire = len(self.picture.wires) - 1
            self.picture.pulses.append(Pulse(wire, round(size, 1), colour, begins, ends))
        with self.appearing(self._reached(0)):
            for shares in flow.others if self._legs else ():
                self.wire(polyline(self._points(shares)), colour, 1, OTHER_OPACITY)
            self.dot(points[0], END, colour, "paper")

    def row(self, flow: Flow, place: int) -> None:
        """The same sizes without the logarithm: full colour is what set out from the last word."""
        y = self._down.end + 2 * GAP + (place + 1 / 2) * self._row
        kind, shares = flow.start.kind, np.where(flow.shares > STEADY, -1, flow.shares.clip(max=1))
        at = (self._across.start - GAP, y)
        self.text(at, CELLS[kind], colour=COLOURS[kind], anchor="end", face="bold")
        if self._pitch < CLOSEST_STEPS:
            pitches = (self._pitch, self._row - 2)
            self.picture.rasters.append(
                heatmap(shares[:, None], (self._xs[0], y), pitches, ROW_HUES)
            )
            return
        side = round(min(self._row - 2, self._pitch - 1))
        for word, (x, share) in enumerate(zip(self._xs, shares.tolist(), strict=True)):
            with self.appearing(self._reached(word) or None):
                self.dot((x, y), Size(side, side, "pointed"), heat(share, hues=ROW_HUES), "hair")

    def row_key(self) -> None:
        """What the rows' colours mean."""
        x, top = self._across.end + 3 * GAP, self._down.end + 2 * GAP + self._row * 3 / 2
        for y, (share, text) in zip(spread(top, LOW_ROW, len(ROW_KEY)), ROW_KEY, strict=True):
            self.dot((x, y), END._replace(form="box"), heat(share, hues=ROW_HUES), "hair")
            self.text((x + 2 * GAP, y), text, anchor="start")

    def names(self, flows: list[Flow]) -> None:
        """Beside the place where each line arrives, kept apart and in the lines' order."""
        ranked = sorted(flows, key=lambda flow: -flow.arriving)
        ys = [self._points(flow.shares)[0][1] for flow in ranked]
        for k in range(1, len(ys)):
            ys[k] = max(ys[k], ys[k - 1] + NAME_LINE)
        for k, flow in enumerate(ranked):
            y = min(ys[k], self._down.end - (len(ys) - 1 - k) * NAME_LINE - GAP)
            kind = flow.start.kind
            name = f"{CELLS[kind]} {factor(flow.arriving)}" if self._wide else CELLS[kind]
            size, at = NAME_SIZE if self._wide else SMALLEST_TEXT, (self._across.start - GAP, y)
            with self.appearing(self._reached(0)):
                self.text(at, name, size, COLOURS[kind], anchor="end", face="bold")

    def words(self, words: list[str]) -> None:
        """The opinion, and then the others on two lines, or else their numbers now and then."""
        upper = self.picture.height - WORDS + NAME_LINE / 2
        shelves = [Shelf(0, self.picture.width), Shelf(0, self.picture.width)]
        x = shelves[0].claim(self._xs[0], text_width(words[0], NAME_SIZE, bold=True))
        self.text((x or 0, upper), words[0], NAME_SIZE, "ink", face="bold")
        labels = {k: (word, k % 2) for k, word in enumerate(words) if k}
        if not arrangement(words[1:] or words, self._pitch, len(shelves)).all_fit:
            stride = next(n for n in ROUND_NUMBERS if n * self._pitch >= NUMBER_ROOM)
            labels = {k: (f"word {k + 1}", 0) for k in range(stride - 1, len(words), stride)}
        for k, (text, row) in labels.items():
            x = shelves[row].claim(self._xs[k], text_width(text, SMALLEST_TEXT), play=GAP)
            if x is not None:
                self.text((x, upper + row * NAME_LINE), text)


def _powers(shares: Array) -> Array:
    powers: Array = np.log10(shares.clip(min=np.finfo(float).tiny))
    return powers

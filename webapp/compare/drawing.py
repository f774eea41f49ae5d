"""Two runs of one network, one above the other, with the distance between them in the middle."""

from dataclasses import dataclass

from webapp.compare.pair import NAMES, Pair, Slot
from webapp.drawing.canvas import Canvas, Size
from webapp.drawing.geometry import across, box
from webapp.drawing.picture import Picture
from webapp.drawing.wording import number
from webapp.engine.values import Array
from webapp.explain.recipe import Viewport
from webapp.explain.verdicts import verdict
from webapp.runs.predictions import Standing

MIDDLE = 44
HEADING = 24
LINE = 20  # for a word over its column, or a verdict under it
NEURON, COUNT = 36, 24
NARROW = 480
WORD_ROOM = 62


@dataclass
class Placed:
    """A slot in one run: where its drawn units stand, and how wide they are."""

    x: float
    ys: dict[int, float]
    size: float


def draw(pair: Pair, sentences: list[str], viewport: Viewport) -> tuple[Picture, bool]:
    """The picture of one model, and whether it leaves units out."""
    drawing = _Drawing(pair, viewport)
    return drawing.of(sentences), drawing.partial


class _Drawing(Canvas):
    def __init__(self, pair: Pair, viewport: Viewport) -> None:
        super().__init__(viewport.width, viewport.height)
        self.pair, self.narrow = pair, viewport.width < NARROW
        self.partial = False
        self.band = (viewport.height - MIDDLE) / 2
        self.last = 66 if self.narrow else 112
        left = 0 if pair.recurrent else WORD_ROOM - 24
        span = viewport.width - self.last - left
        self.slots = pair.slots(max(3, int(span / (54 if self.narrow else 74))))
        self.pitch = span / (len(self.slots) - 1)
        self.xs = [left + (k + 0.5) * self.pitch for k in range(len(self.slots) - 1)]
        self.xs.append(viewport.width - self.last / 2)

    def of(self, sentences: list[str]) -> Picture:
        self._middle()
        for side, sentence in enumerate(sentences):
            top = side * (self.band + MIDDLE)
            self.path(box(0, top + 2, 20, 20), "ink")
            self.text((10, top + 12), NAMES[side], 14, "paper", face="bold")
            words, room = " ".join(sentence.split()), self.picture.width - 30
            self.text((27, top + 12), words, 15, "ink", anchor="start", room=room)
            self._run(side, top + HEADING, top + self.band)
        return self.finish()

    def _middle(self) -> None:
        top = self.band + 3
        self.panel(box(0, top, self.picture.width, MIDDLE - 6, 8), "wash")
        for slot, x in zip(self.slots, self.xs, strict=True):
            room = self.last if slot is self.slots[-1] else self.pitch
            self.text((x, top + 10), slot.title, room=room)
            gap = slot.gap
            if gap is None:
                self.text((x, top + 27), "B only" if slot.values[0] is None else "A only")
            elif gap:
                written = number(gap) if gap >= 0.005 else "<0.01"
                written = f"≠ {written}" if room < 92 else f"{written} apart"
                self.text((x, top + 27), written, 15, "now", face="bold", room=room)
            else:
                self.text((x, top + 27), "same", 15, "ink", face="bold", room=room)

    def _run(self, side: int, top: float, bottom: float) -> None:
        before: Placed | None = None
        margin = LINE if self.pair.recurrent else 0
        for slot, x in zip(self.slots, self.xs, strict=True):
            values = slot.values[side]
            if values is None:
                continue
            output = slot is self.slots[-1]
            counts = slot is self.slots[0] and not self.pair.recurrent
            band = (top + margin, bottom - margin)
            if output and len(values) > 1:
                band = (top + LINE / 2, bottom - 1.5 * LINE)
            placed = self._place(slot, x, band, counts=counts)
            if before:
                self._wires(before, placed, slot.weights)
            if slot.words:
                self._step(slot, side, x, top, bottom)
            self._neurons(placed, values, counts=counts)
            if output:
                self._verdict(side, placed)
            before = placed

    def _place(self, slot: Slot, x: float, band: tuple[float, float], *, counts: bool) -> Placed:
        top, bottom = band
        size = COUNT if counts else NEURON
        fitting = max(1, int((bottom - top) / (size + 1)))
        units = slot.ranked[: min(fitting, 2 if slot is self.slots[-1] else 6)]
        if len(units) < len(slot.ranked) and not counts:
            units = units[:4]
        pitch = min(
            (bottom - top) / max(len(units), 1), size + (28 if slot is self.slots[-1] else 16)
        )
        first = (top + bottom - pitch * (len(units) - 1)) / 2
        ys: dict[int, float] = {u: round(first + k * pitch) for k, u in enumerate(sorted(units))}
        if not counts and not self.narrow:
            size = max(size, min(44, int(pitch) - 3))
        if len(units) < len(slot.ranked):
            self.partial = True
        return Placed(x, ys, size)

    def _neurons(self, placed: Placed, values: Array, *, counts: bool) -> None:
        vocabulary = self.pair.runs[0].model.lexicon.vocabulary
        x, size = round(placed.x), placed.size
        for unit, y in placed.ys.items():
            amount = float(values[unit])
            look = Size(size, size, "box" if counts else "round")
            self.neuron((x, y), look, amount, number(amount, 0 if counts else 2))
            if counts:
                end = x - size / 2 - 5
                self.text((end, y), vocabulary[unit], 15, "ink", anchor="end", room=end)

    def _wires(self, start: Placed, end: Placed, weights: Array | None) -> None:
        left, right = start.x + start.size / 2, end.x - end.size / 2
        if weights is None:
            middle = sum(end.ys.values()) / len(end.ys)
            self.text(((left + right) / 2, middle - 4), "…", 15, face="bold")
            return
        drawn = {(i, j): float(weights[i, j]) for i in start.ys for j in end.ys}
        largest = max(map(abs, drawn.values()), default=0.0) or 1.0
        for (i, j), weight in drawn.items():
            curve = across((left, start.ys[i]), (right, end.ys[j]))
            self.weight(curve, weight / largest, 0.55)

    def _step(self, slot: Slot, side: int, x: float, top: float, bottom: float) -> None:
        """The word above its state and the verdict so far below, lit where the words differ."""
        differs = slot.words[0] != slot.words[1]
        width = min(self.pitch - 3, 76)
        if differs:
            self.panel(box(x - width / 2, top, width, bottom - top, 8), "glow")
        colour, room = "now" if differs else "ink", self.pitch - 3
        self.text((x, top + 10), slot.words[side], 15, colour, face="bold", room=room)
        self.text((x, bottom - 9), slot.so_far[side], room=self.pitch)

    def _verdict(self, side: int, output: Placed) -> None:
        run, prediction = self.pair.runs[side], self.pair.predictions[side]
        sure = prediction.standing is Standing.SURE
        radius, room = output.size / 2, self.last - 2
        if run.output.op.name == "softmax":
            for unit, y in output.ys.items():
                name = run.model.class_name(unit)
                self.text((output.x, y - radius - 8), name, room=room)
        at = (output.x, max(output.ys.values()) + radius + 16)
        self.text(at, verdict(prediction), 22, "ink" if sure else "muted", face="bold", room=room)

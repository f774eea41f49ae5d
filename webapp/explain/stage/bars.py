"""The bars over one step: its likeliest classes, with the one that comes next marked."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band
from webapp.drawing.geometry import box
from webapp.drawing.picture import Bar, Face, Point, Slide
from webapp.drawing.wording import number, text_width
from webapp.engine.values import Array, Value
from webapp.explain.chances import NEXT_TOKEN, chances, place_written
from webapp.explain.stage.painter import TAG, Painter
from webapp.explain.stage.plan import BAR_LINE
from webapp.explain.stage.verdict import GROWING_SECONDS
from webapp.models.address import address
from webapp.runs.prominence import largest

BAR_HEIGHT, CORNER, PADDING = 16, 3, 3
# A block is at most so wide, and a name that stands alone at most so long.
WIDEST_BLOCK, LONGEST_NAME = 124, 84
# A class is left out under this probability, unless it is the one that comes.
LEAST_SHOWN = 0.005


def share(p: float) -> str:
    """A probability in at most four characters, never rounded to a certainty that it is not."""
    return "<1%" if p < LEAST_SHOWN else f"{p if p == 1 else min(p, 0.99):.0%}"


@dataclass
class Block:
    """`down` is the room for its lines."""

    painter: Painter
    step: int
    down: Band

    @property
    def _answer(self) -> Value:
        return self.painter.story.run.answers[self.step - 1]

    @cached_property
    def _chances(self) -> Array:
        return chances(self.painter.story, self.step)

    @cached_property
    def marked(self) -> int | None:
        """A tagger's likeliest class; a writer's next token, from the beat that tells it."""
        run, beat = self.painter.story.run, self.painter.moment.beat
        if not run.following:
            return int(self._chances.argmax()) if run.classes else None
        is_told = beat.backward or beat.step != self.step or beat.phase.name == NEXT_TOKEN
        if not is_told or self.step > len(run.following) or run.following[self.step - 1].place < 0:
            return None
        return run.following[self.step - 1].place

    @cached_property
    def classes(self) -> list[int]:
        """Those that get a line, from the top."""
        lines, p = max(1, int(self.down.length // BAR_LINE)), self._chances
        if not self.painter.story.run.classes:
            return list(range(min(lines, len(p))))
        best, *others = largest(p, lines)
        shown = [best, *(k for k in others if p[k] >= LEAST_SHOWN)]
        picked = self.painter.moment.selection
        wanted = self.marked
        if picked and picked.number.value is self._answer and len(p) == self._answer.data.shape[1]:
            wanted = picked.number.column
        return shown if wanted is None or wanted in shown else [*shown[: lines - 1], wanted]

    def name(self, k: int) -> str:
        """What a class is called."""
        run = self.painter.story.run
        if not run.classes:
            return f"#{k + 1}"
        name = self.painter.unbracketed(run.model.class_name(k))
        # A full stop by itself would hardly be seen.
        return f"“{name}”" if name in list(".,:;'-") else name

    @property
    def wanted_width(self) -> float:
        """The room for each of its names beside a percentage."""
        widths = (
            text_width(f"{self.name(k)} 100%", SMALLEST_TEXT, bold=True) for k in self.classes
        )
        return min(WIDEST_BLOCK, max(widths) + 3 * PADDING)

    def y(self, k: int) -> float:
        """The middle of a class's line. A tagger's answer is nearest to its step."""
        place = self.classes.index(k)
        if self.painter.story.run.model.writes:
            return self.down.start + (place + 0.5) * BAR_LINE
        return self.down.end - (place + 0.5) * BAR_LINE

    def draw(self, across: Band, slide: Slide | None) -> dict[int, Point]:
        """Returns where each line ends."""
        half = min(across.length, WIDEST_BLOCK) / 2
        across = Band(across.middle - half, across.middle + half)
        painter, arrives = self.painter, self.painter.arrival(self._answer)
        ends = {}
        for k in self.classes:
            with painter.entering(slide, arrives):
                if painter.story.run.classes:
                    ends[k] = self._line(k, across, arrives)
                else:
                    ends[k] = self._number(k, across)
            unit = k if len(self._chances) == self._answer.data.shape[1] else 0
            where, top = address(self._answer, 0, unit), self.y(k) - BAR_LINE / 2
            choosing = place_written(painter.story, self.step)
            painter.picture.bars.append(
                Bar(
                    round(across.start), round(top), round(across.length), BAR_LINE, where, choosing
                )
            )
        return ends

    def _number(self, k: int, across: Band) -> Point:
        at, amount = (across.middle, self.y(k)), float(self._chances[k])
        self.painter.neuron(at, TAG, amount, number(amount))
        return at[0] + TAG.width / 2, at[1]

    def _line(self, k: int, across: Band, arrives: float | None) -> Point:
        """A name over a bar, which fills the share of its track that the class gets."""
        painter, p, y = self.painter, float(self._chances[k]), self.y(k)
        top, is_marked = y - BAR_HEIGHT / 2, k == self.marked
        track = box(across.start, top, across.length, BAR_HEIGHT, CORNER)
        painter.panel(track, "paper", "now" if is_marked else "hair")
        bar, growing = box(across.start, top, max(2, across.length * p), BAR_HEIGHT, CORNER), None
        if arrives is not None:
            growing = Slide.growing(arrives, arrives + GROWING_SECONDS, (across.start, 0))._replace(
                sy=1
            )
        with painter.sliding(growing) if growing else nullcontext():
            painter.path(bar, "lit" if is_marked else "hair")
        face: Face = "bold" if is_marked else "plain"
        room = across.length - 2 * PADDING
        painter.text(
            (across.start + PADDING, y),
            self.name(k),
            colour="ink",
            anchor="start",
            face=face,
            room=room,
        )
        if text_width(f"{self.name(k)} {share(p)}", SMALLEST_TEXT, bold=is_marked) <= room:
            painter.text((across.end - PADDING, y), share(p), anchor="end")
        return across.end, y

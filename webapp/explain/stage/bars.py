"""The bars over one step: its likeliest classes, with the one that comes next marked."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from webapp import limits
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

BAR_HEIGHT, TRACK, CORNER, PADDING = 13, 15, 2, 4
# A bar stands beside its name if it can be this long, and otherwise behind it.
SHORTEST_BAR, LONGEST_BAR, SHARE_ROOM = 22, 64, 32
LONGEST_NAME = 84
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

    @cached_property
    def _names_width(self) -> float:
        return self._width_of(self.classes)

    @cached_property
    def _room_for_any_name(self) -> float:
        """Blocks of one width look alike, whichever names they happen to hold."""
        story = self.painter.story
        if story.run.classes > limits.UNITS:
            return LONGEST_NAME + PADDING
        return self._width_of(range(story.run.classes))

    def _width_of(self, classes: Iterable[int]) -> float:
        widths = (text_width(self.name(k), SMALLEST_TEXT, bold=True) for k in classes)
        return min(LONGEST_NAME, max(widths)) + PADDING

    def has_room_beside(self, width: float) -> bool:
        """Whether, in a block so wide, bars stand beside their names."""
        return width - self._room_for_any_name - SHARE_ROOM >= SHORTEST_BAR

    @property
    def wanted_width(self) -> float:
        """The room for its names, full bars and percentages."""
        return self._room_for_any_name + LONGEST_BAR + SHARE_ROOM

    def y(self, k: int) -> float:
        """The middle of a class's line. A tagger's answer is nearest to its step."""
        place = self.classes.index(k)
        if self.painter.story.run.model.writes:
            return self.down.start + (place + 0.5) * BAR_LINE
        return self.down.end - (place + 0.5) * BAR_LINE

    def draw(self, across: Band, slide: Slide | None) -> dict[int, Point]:
        """Returns where each line's writing ends."""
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
        painter, p, y = self.painter, float(self._chances[k]), self.y(k)
        is_marked = k == self.marked
        face: Face = "bold" if is_marked else "plain"
        colour = "now" if is_marked else "ink"
        longest = min(LONGEST_BAR, across.length - self._room_for_any_name - SHARE_ROOM)
        if self.has_room_beside(across.length):
            left = (
                across.middle - (self._names_width + longest + SHARE_ROOM) / 2 + self._names_width
            )
            at = (left - PADDING, y)
            painter.text(
                at, self.name(k), colour=colour, anchor="end", face=face, room=LONGEST_NAME
            )
            self._bar(
                Band(left, left + max(CORNER, longest * p)),
                y,
                "now" if is_marked else "line",
                arrives,
            )
            x = left + max(CORNER, longest * p) + PADDING
            painter.text((x, y), share(p), anchor="start")
            return x + text_width(share(p), SMALLEST_TEXT) + PADDING, y
        painter.panel(box(across.start, y - TRACK / 2, across.length, TRACK, CORNER), "wash")
        bar = Band(across.start, across.start + max(CORNER, across.length * p))
        self._bar(bar, y, "p3" if is_marked else "p2", arrives)
        room = across.length - PADDING
        painter.text(
            (across.start + 2, y), self.name(k), colour=colour, anchor="start", face=face, room=room
        )
        if self._names_width + SHARE_ROOM <= across.length + PADDING:
            painter.text((across.end - 2, y), share(p), anchor="end")
        return across.end, y

    def _bar(self, span: Band, y: float, colour: str, arrives: float | None) -> None:
        outline = box(span.start, y - BAR_HEIGHT / 2, span.length, BAR_HEIGHT, CORNER)
        if arrives is None:
            self.painter.panel(outline, colour)
            return
        growing = Slide.growing(arrives, arrives + GROWING_SECONDS, (span.start, 0))._replace(sy=1)
        with self.painter.sliding(growing):
            self.painter.panel(outline, colour)

"""The sentence under the chain. As it grows its words stagger, and then only some keep a label.

On a narrow stage, a sentence whose words cannot all stand under their steps is running text.
"""

from typing import NamedTuple

import numpy as np

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band
from webapp.drawing.geometry import arrowhead, box, line
from webapp.drawing.labels import GAP
from webapp.drawing.picture import Point, Slide
from webapp.drawing.word_row import ALWAYS_LABELLED, LONGEST_WORD, MOST_LABELS, WordRow, arrangement
from webapp.drawing.wording import fit, text_width
from webapp.engine.values import Array
from webapp.explain.chances import NEXT_TOKEN
from webapp.explain.script import opening
from webapp.explain.stage.axis import Axis, Shift, moved
from webapp.explain.stage.painter import Painter
from webapp.explain.stage.paragraph import Paragraph
from webapp.explain.stage.plan import OPEN_WORD, VECTOR
from webapp.explain.stage.states import held_by
from webapp.runs.course import NOTICEABLE, TURNING

LINE, BASELINE = 19, 13
CURRENT_SIZE, STOP_SIZE = 20, 15
# The share of an open step that its word may take.
OPEN_SHARE = 0.8
ARROW, ARROWHEAD = 12, 5
# How far under a word's middle its underline is, as a share of its size, and how thick.
UNDERLINE_DROP, UNDERLINE = 0.55, 3
# The words of the first beat drop into place one after another.
DROP, DROP_SECONDS, ALL_DROPPED, LONGEST_WAIT = 70, 0.5, 0.7, 0.16


class Label(NamedTuple):
    """A word as it is written."""

    text: str
    size: int
    width: float


def word_x(painter: Painter, axis: Axis, step: int) -> float:
    """A closed step's word is under its state, and an open one's under its wires."""
    if step in axis.opened:
        return axis.span(step).at(painter.moment.cell.diagram.word_at)
    return axis.xs[step]


def entering(painter: Painter, place: int, count: int) -> tuple[Slide, float] | None:
    """How and when a word comes onto the stage, if the sentence is being split now."""
    if painter.moment.beat.phase is not opening.SPLIT or painter.moment.selection:
        return None
    begins = round(place * min(LONGEST_WAIT, ALL_DROPPED / count), 1)
    return Slide(begins, begins + DROP_SECONDS, dy=-DROP), begins


def is_looked_up(painter: Painter) -> bool:
    """Whether the words have been looked for in the vocabulary yet."""
    return painter.moment.beat.phase not in (opening.SPLIT, opening.STOP)


class Sentence:
    """Writes each word that has room."""

    def __init__(self, painter: Painter, shift: Shift, across: Band, down: Band) -> None:
        self._painter, self._shift, self._axis, self._down = painter, shift, shift.new, down
        self._texts = [painter.step_name(step) for step in range(1, painter.steps_in_sight + 1)]
        lines, pitch = max(1, int(down.length // LINE)), self._axis.pitch
        self._lines, self._size, self._all_fit = arrangement(self._texts, pitch, lines)
        self._row = WordRow(across, lines, len(self._texts), pitch)
        self._shelves = self._row.shelves

    def keep_free(self, span: Band) -> None:
        """An open step's vector stands over the lowest line."""
        for shelf in self._shelves[1:]:
            shelf.reserve(*span)

    def draw(self, current: int, swings: Array, known: range) -> dict[int, Point]:
        """`swings` is how far each word moves the answer, which shows once it is `known`.

        Returns where the words stand.
        """
        moves = {step: float(swings[step - 1]) for step in known}
        placed, paragraph = self._staggered(current, swings), self._paragraph()
        # Words that fit only by luck would change their layout from one step to the next.
        crowded = len(placed) < len(self._texts) or (current and not self._all_fit)
        if paragraph and crowded:
            return self._running_text(paragraph, current, moves)
        for step, at in placed.items():
            label, slide = self._label(step, current), self._slide(step)
            self._write(step, label, at, slide, current, moves.get(step, 0))
        self._arrows({step: at for step, at in placed.items() if not self._is_landing(step)})
        if self._all_fit and self._painter.story.words:
            self._stop_words(placed)
        return placed

    def _is_landing(self, step: int) -> bool:
        """Whether a writer draws this step's token now."""
        beat = self._painter.moment.beat
        return beat.phase.name == NEXT_TOKEN and step == beat.step + 1 and self._is_written(step)

    def _is_written(self, step: int) -> bool:
        run = self._painter.story.run
        return bool(run.following) and step > run.typed + 1

    def _staggered(self, current: int, swings: Array) -> dict[int, Point]:
        """Where each word that has room stands under its step."""
        steps = list(range(1, len(self._texts) + 1))
        if not self._painter.story.course.exists:
            steps = steps[:: -(-len(steps) // MOST_LABELS)]
        elif not self._all_fit and not self._could_fit():
            ranked = (np.argsort(-np.abs(swings))[: MOST_LABELS // 2] + 1).tolist()
            if len(steps) > ALWAYS_LABELLED:
                ranked = [step for step in ranked if abs(swings[step - 1]) >= NOTICEABLE]
            steps = [1, steps[-1], *ranked]
        opened = [step for step in self._axis.opened if step <= len(self._texts)]
        first = [current, *opened] if current else opened
        landing = (
            [current + 1] if current < len(self._texts) and self._is_written(current + 1) else []
        )
        placed = {}
        for step in dict.fromkeys([*first, *landing, *steps]):
            label = self._label(step, current)
            if at := self._place(step, label, lowest=step in first):
                placed[step] = at
        return placed

    def _paragraph(self) -> Paragraph | None:
        """The sentence as running text, if there is room for that."""
        paragraph = Paragraph.of(self._painter.moment)
        room = self._down.length - (VECTOR if self._axis.opened else 0)
        return paragraph if paragraph and paragraph.height <= room else None

    def _running_text(
        self, paragraph: Paragraph, current: int, moves: dict[int, float]
    ) -> dict[int, Point]:
        """An open step's word is also under its vector, if that has room."""
        painter, down = self._painter, self._down
        steps = {place: step for step, place in enumerate(painter.story.run.places, 1)}
        placed = {}
        for place, at in enumerate(paragraph.points(down)):
            text, step = paragraph.texts[place], steps.get(place)
            if step and step > painter.steps_in_sight:
                break
            text += "?" if step and self._is_unknown(step) else ""
            label = Label(text, SMALLEST_TEXT, text_width(text, SMALLEST_TEXT))
            if step:
                self._write(step, label, at, None, current, moves.get(step, 0))
                placed[step] = at
            else:
                write_dropped(painter, at, label, place)
        if current in self._axis.opened and down.length >= VECTOR + OPEN_WORD + paragraph.height:
            at = (word_x(painter, self._axis, current), down.start + VECTOR + LINE / 2)
            self._write(current, self._label(current, current), at, self._slide(current), current)
        return placed

    def _could_fit(self) -> bool:
        """Whether the lines have room for all words, if those are packed from left to right."""
        ink = sum(text_width(text, self._size) for text in self._texts)
        return (
            len(self._texts) <= ALWAYS_LABELLED
            and ink <= len(self._texts) * self._axis.pitch * self._lines
        )

    def _is_unknown(self, step: int) -> bool:
        story = self._painter.story
        unknown = bool(story.words) and story.words[step - 1].status == "unknown"
        return unknown and is_looked_up(self._painter)

    def _label(self, step: int, current: int) -> Label:
        size, room = self._size, float(LONGEST_WORD)
        if step in self._axis.opened:
            size, room = CURRENT_SIZE, min(room, self._axis.span(step).length * OPEN_SHARE)
        text, size = fit(self._texts[step - 1], room, size, bold=step == current)
        text += "?" if self._is_unknown(step) else ""
        return Label(text, size, text_width(text, size, bold=step == current))

    def _place(self, step: int, label: Label, *, lowest: bool) -> Point | None:
        x = word_x(self._painter, self._axis, step)
        if step in self._axis.opened and step > 1 and (dropped := self._dropped_after(step - 1)):
            # Its vector takes the lines above, so it leaves the stop words room on its own.
            before = word_x(self._painter, self._axis, step - 1)
            widths = self._label(step - 1, 0).width + label.width
            clear = before + widths / 2 + dropped.width + 2 * GAP
            x = max(x, min(clear, x + label.width / 2))
        claimed = self._row.claim(x, label.width, 0 if lowest else -step % self._lines)
        return (claimed[0], self._y(claimed[1])) if claimed else None

    def _y(self, row: int) -> float:
        """Lines count from the lowest."""
        return self._down.end - min(BASELINE, self._down.length / 2) - row * LINE

    def _slide(self, step: int) -> Slide | None:
        old, new = (word_x(self._painter, axis, step) for axis in (self._shift.old, self._axis))
        return moved(old - new)

    def _write(
        self,
        step: int,
        label: Label,
        at: Point,
        slide: Slide | None,
        current: int,
        swing: float = 0,
    ) -> None:
        painter, (x, y), appears = self._painter, at, None
        tokens = painter.story.run.tokens
        if tokens and (entry := entering(painter, painter.story.run.places[step - 1], len(tokens))):
            slide, appears = entry
        if self._is_landing(step) and not painter.moment.selection:
            appears = painter.clock.now.arrives
        is_marked = step == current or self._is_written(step)
        colour = "now" if is_marked else "muted" if self._is_unknown(step) else "ink"
        with painter.entering(slide, appears):
            painter.text(
                at, label.text, label.size, colour, face="bold" if step == current else "plain"
            )
            if abs(swing) >= TURNING:
                painter.underlined = True
                layer, cell, _ = painter.story.run.passes[-1]
                state = held_by(painter, layer, cell.output_name, step)
                with painter.appearing(painter.arrival(*state)):
                    underline = box(
                        x - label.width / 2,
                        y + label.size * UNDERLINE_DROP,
                        label.width,
                        UNDERLINE,
                        1,
                    )
                    painter.path(underline, "yes" if swing > 0 else "no")

    def _arrows(self, placed: dict[int, Point]) -> None:
        """From each closed step's word up to its state. Stop words then keep clear of them."""
        painter, top = self._painter, self._down.start + 1
        shafts = []
        for step, (_, y) in placed.items():
            x = self._axis.xs[step]
            if step in self._axis.opened or self._down.length < 2 * LINE:
                continue
            over = [shelf for row, shelf in enumerate(self._shelves) if self._y(row) < y]
            blocked = y - top < ARROW + LINE / 2 or any(shelf.covers(x) for shelf in over)
            if blocked and self._y(len(self._shelves) - 1) - top < ARROW:
                continue
            shaft = ""
            if not blocked:
                shaft = line((x, top + ARROWHEAD), (x, y - LINE / 2 - 3))
                shafts += [(shelf, x) for shelf in over]
            with painter.sliding(self._shift.of_column(step)):
                painter.path(shaft + arrowhead((x, top), (0, -1), ARROWHEAD), "line", "line")
        for shelf, x in shafts:
            shelf.reserve(x, x)

    def _dropped_after(self, step: int) -> Label | None:
        """The stop words between a step's word and the next one's, if there are any."""
        run = self._painter.story.run
        if not run.tokens:
            return None
        places = [-1, *run.places, len(run.tokens)]
        between = run.tokens[places[step] + 1 : places[step + 1]]
        if not between:
            return None
        words = " ".join(token.word for token in between)
        text, size = fit(words, LONGEST_WORD, min(STOP_SIZE, self._size))
        return Label(text, size, text_width(text, size))

    def _stop_words(self, placed: dict[int, Point]) -> None:
        """Between their neighbours, struck out once they have been dropped."""
        painter, run = self._painter, self._painter.story.run
        for step, start in enumerate([0, *(place + 1 for place in run.places)]):
            label = self._dropped_after(step)
            beside = [placed[k][0] for k in (step, step + 1) if k in placed]
            if not label or not beside:
                continue
            width, x = label.width, sum(beside) / len(beside)
            for row, shelf in enumerate(self._shelves):
                play = width + LONGEST_WORD / 2 if len(beside) == 1 else (beside[1] - beside[0]) / 2
                nudge = 0 if len(beside) > 1 else 1 if step else -1
                if (at := shelf.claim(x + nudge, width, play)) is not None:
                    write_dropped(painter, (at, self._y(row)), label, start)
                    break


def write_dropped(painter: Painter, at: Point, label: Label, place: int) -> None:
    """A stop word: one of the sentence's at first, and struck out from the beat that drops it."""
    if entry := entering(painter, place, len(painter.story.run.tokens)):
        with painter.entering(entry[0], entry[1]):
            painter.text(at, label.text, label.size, "ink")
        return
    struck = None
    if painter.moment.beat.phase is opening.STOP and not painter.moment.selection:
        struck = painter.clock.now.leg(0).arrives
        with painter.leaving(struck):
            painter.text(at, label.text, label.size, "ink")
    with painter.appearing(struck):
        painter.text(at, label.text, label.size, face="struck")

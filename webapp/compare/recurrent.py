"""Two runs of a recurrent network on one axis: the answer so far, every unit, and the words."""

from itertools import groupby

import numpy as np

from webapp.compare.head import answer_span, draw_heads, wires_room
from webapp.compare.pair import NAMES, distance
from webapp.compare.sheet import BADGE, DISTANCE_LINE, Sheet
from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import FEW_UNITS, Band, Column
from webapp.drawing.geometry import box, line
from webapp.drawing.labels import Shelf
from webapp.drawing.picture import Face
from webapp.drawing.plot import CLOSEST_POINTS, Plot, draw_level, draw_line, draw_scale
from webapp.drawing.states import draw_bands, has_bands, heatmap, is_heatmap
from webapp.drawing.word_row import LONGEST_WORD, MOST_LABELS, WordRow, arrangement
from webapp.drawing.wording import fit, text_width
from webapp.explain.answers import answer_plot
from webapp.runs.predictions import outputs_so_far

# Widths: the names of the rows, and each hidden layer before the answer.
GUTTER, HIDDEN_WIDTH, LARGEST_HIDDEN_SHARE = 60, 56, 0.3
WIDEST_STEP, SHORTEST_WIRE, LARGEST_STATE = 150, 26, 46
# Heights: the answer so far, and a line of words.
PLOT_SHARE, TALLEST_PLOT, PADDING = 0.22, 80, 8
LINE, WORDS_MARGIN, LARGEST_WORD, STEM = 16, 7, 18, 4
# From this height, a run may stagger its words over a third line.
THREE_LINES = 180
WIDEST_BAR, LOWEST_BAR, NARROWEST_GLOW, NUMBER_PLAY = 22, 1.5, 3, 24


def draw_recurrent(sheet: Sheet) -> None:
    """Both chains, the layers that read their last states, and the distance at each step."""
    chains = _Chains(sheet)
    last = [chains.draw(side) for side in range(len(NAMES))]
    states = [steps[-1] for steps in sheet.pair.states]
    draw_heads(sheet, chains.xs[-1], chains.rows, list(zip(last, states, strict=True)))
    chains.distances()


class _Chains:
    """Where the steps stand, which is the same for both runs. Steps count from 0."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._pair = sheet, sheet.pair
        runs, height = sheet.pair.runs, sheet.stretches[0].length
        left = BADGE + 2 if sheet.narrow else GUTTER
        hidden = max(0, len(runs[0].head) - 1) * HIDDEN_WIDTH
        hidden_room = min(hidden, sheet.picture.width * LARGEST_HIDDEN_SHARE)
        self._span = Band(left, answer_span(sheet).start - hidden_room - wires_room(sheet))
        steps = max(run.steps for run in runs)
        self._pitch = min(self._span.length / steps, WIDEST_STEP)
        first = self._span.middle - self._pitch * (steps - 1) / 2
        self.xs = [first + step * self._pitch for step in range(steps)]
        self._texts = [
            [token.word + ("?" if token.status == "unknown" else "") for token in run.words]
            for run in runs
        ]
        most_lines = 3 if height >= THREE_LINES else 2
        arranged = [arrangement(texts, self._pitch, most_lines) for texts in self._texts]
        self._lines = max(each.lines for each in arranged)
        self._size = min(LARGEST_WORD, *(each.size for each in arranged))
        plot, words = min(TALLEST_PLOT, height * PLOT_SHARE), self._lines * LINE + WORDS_MARGIN
        self.rows = [Band(top + plot + 2, bottom - words) for top, bottom in sheet.stretches]

    def draw(self, side: int) -> Column:
        """One run. Returns the column of its last state."""
        run = self._pair.runs[side]
        plot = answer_plot(run, outputs_so_far(run))
        self._glow(side)
        self._answers(side, plot)
        self._words(side, plot)
        return self._states(side)

    def _glow(self, side: int) -> None:
        """Behind each stretch of words that differ."""
        lit, stretch = self._pair.differing[side], self._sheet.stretches[side]
        for differs, group in groupby(range(len(self.xs)), lambda step: step in lit):
            if differs:
                steps = list(group)
                width = max(NARROWEST_GLOW, len(steps) * self._pitch)
                left = (self.xs[steps[0]] + self.xs[steps[-1]] - width) / 2
                self._sheet.panel(box(left, stretch.start, width, stretch.length, 8), "glow")

    def _answers(self, side: int, plot: Plot) -> None:
        """A narrow picture has no gutter, so there the scale stands over the verdict."""
        sheet = self._sheet
        band = Band(self.rows[side].start - PADDING - 2, sheet.stretches[side].start + PADDING)
        points = [(x, band.at(height)) for x, height in zip(self.xs, plot.heights, strict=False)]
        draw_level(sheet, *self._span, band.middle)
        draw_scale(sheet, plot, answer_span(sheet).start + 8 if sheet.narrow else 0, band, GUTTER)
        draw_line(sheet, plot, points, self._pitch)
        shelf = Shelf(*self._span)
        for step in plot.turns[::-1]:
            text = fit(plot.notes[step - 1], self._span.length / 2, SMALLEST_TEXT)[0]
            if x := shelf.claim(self.xs[step - 1], text_width(text, SMALLEST_TEXT)):
                sheet.text((x, band.start), text, colour="ink")

    def _states(self, side: int) -> Column:
        sheet, states = self._sheet, np.stack(self._pair.states[side])
        units = list(range(states.shape[1]))
        column = Column.fitted(units, self.xs[0], self.rows[side], self._pitch, LARGEST_STATE)
        self._name_rows(column)
        if is_heatmap(len(self.xs), len(units), self._pitch):
            first, pitches = (self.xs[0], column.ys[0]), (self._pitch, column.pitch)
            sheet.picture.rasters.append(heatmap(states, first, pitches))
            column = column._replace(size=column.size._replace(width=self._pitch))
            return column.at(self.xs[len(states) - 1])
        cell = self._pair.runs[side].passes[-1].cell
        few = len(units) <= FEW_UNITS and cell.gate_count == 1
        wired = few and self._pitch - column.size.width >= SHORTEST_WIRE
        columns = [column.at(x) for x in self.xs[: len(states)]]
        for here, state in zip(columns, states, strict=True):
            sheet.units(here, state)
        for before, after, state in zip(columns, columns[1:], states, strict=False):
            if wired:
                sheet.wires(cell.arrays["U"], before, after, state)
            elif has_bands(column.size, self._pitch):
                draw_bands(sheet, state, (before.x, after.x), column.ys.values(), column.size)
        return columns[-1]

    def _name_rows(self, column: Column) -> None:
        if self._sheet.narrow:
            return
        units = list(column.ys) if column.pitch >= 2 * LINE else {0, len(column.ys) - 1}
        for unit in units:
            y = max(column.ys[unit], column.rows.start + LINE / 2)
            self._sheet.text((0, y), f"unit {unit + 1}", anchor="start")

    def _words(self, side: int, plot: Plot) -> None:
        """When not all fit, those that differ and those that move the answer come first."""
        sheet, texts, lit = self._sheet, self._texts[side], self._pair.differing[side]
        top = self.rows[side].end + WORDS_MARGIN - 2
        sheet.badge(side, top + self._lines * LINE / 2 - 1)
        across = (BADGE + 3, answer_span(sheet).start - 3)
        row = WordRow(across, self._lines, len(texts), self._pitch)
        steps = list(range(len(texts)))
        if not arrangement(texts, self._pitch, self._lines).all_fit:
            swings = np.abs(np.diff(plot.heights, prepend=0.5))
            steps.sort(key=lambda step: (step not in lit, -swings[step]))
            steps = list(dict.fromkeys([steps[0], 0, len(texts) - 1, *steps[:MOST_LABELS]]))
        placed = {}
        for step in steps:
            text, size = fit(texts[step], LONGEST_WORD, self._size, bold=step in lit)
            width = text_width(text, size, bold=step in lit)
            if place := row.claim(self.xs[step], width, step % self._lines):
                x, placed[step] = place
                known = self._pair.runs[side].words[step].status == "known"
                face: Face = "bold" if step in lit else "plain"
                colour = "now" if step in lit else "ink" if known else "muted"
                sheet.text((x, top + (placed[step] + 0.5) * LINE), text, size, colour, face=face)
        self._stems(row, placed, top)

    def _stems(self, row: WordRow, lines: dict[int, int], top: float) -> None:
        """From each staggered word up to its state, unless another word is in the way."""
        if self._lines == 1:
            return
        for step, below in lines.items():
            x = self.xs[step]
            blocked = any(shelf.covers(x) for shelf in row.shelves[:below])
            end = top if blocked else top + below * LINE
            self._sheet.path(line((x, top - STEM), (x, end)), "", "line")

    def distances(self) -> None:
        """A bar for each step that both sentences reach, under its number if that has room."""
        sheet, gaps = self._sheet, self._pair.gaps
        if not sheet.narrow:
            sheet.remark(0, "distance")
        if alone := self.xs[len(gaps) :]:
            self._overhang(alone)
        widest = max(gaps)
        parted = [step for step, gap in enumerate(gaps) if gap]
        written = [parted[-1], gaps.index(widest), parted[0]] if parted else []
        play = NUMBER_PLAY
        if self._pitch >= CLOSEST_POINTS:
            written, play = written + parted, 0
        for step in dict.fromkeys(written):
            sheet.step_distance(self.xs[step], gaps[step], play)
        for differ, group in groupby(range(len(gaps)), lambda step: gaps[step] > 0):
            if not differ:
                self._agreement([self.xs[step] for step in group])
        floor = sheet.middle.end - 2
        tallest, width = floor - sheet.middle.middle - 1, min(WIDEST_BAR, self._pitch * 0.7)
        for x, gap in zip(self.xs, gaps, strict=False):
            if gap:
                height = max(LOWEST_BAR, tallest * gap / widest)
                sheet.path(line((x, floor), (x, floor - height)), "", "now", round(width, 1))

    def _overhang(self, alone: list[float]) -> None:
        """Where one sentence goes on alone: how far apart the two end, and whose steps they are."""
        sheet, shared = self._sheet, len(self._pair.gaps)
        gap = distance(*(states[-1] for states in self._pair.states))
        sheet.step_distance(alone[-1], gap, NUMBER_PLAY, "ends ")
        longer = 0 if self._pair.runs[0].steps > shared else 1
        if len(alone) * self._pitch >= text_width("A only", SMALLEST_TEXT):
            sheet.remark((alone[0] + alone[-1]) / 2, f"{NAMES[longer]} only", DISTANCE_LINE)

    def _agreement(self, xs: list[float]) -> None:
        """One word for a stretch of steps at which the runs are the same, over a level line."""
        floor, half = self._sheet.middle.end - 3, min(WIDEST_BAR, self._pitch) / 2
        self._sheet.path(line((xs[0] - half, floor), (xs[-1] + half, floor)), "", "line")
        self._sheet.step_distance((xs[0] + xs[-1]) / 2, 0)

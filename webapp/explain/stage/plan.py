"""How the stage of a recurrent network is shared out."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import NamedTuple

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import FEW_UNITS, Band
from webapp.drawing.key import KEY_HEIGHT, WIDE_STAGE
from webapp.drawing.word_row import MOST_LINES, arrangement
from webapp.drawing.wording import text_width
from webapp.explain.moment import Moment
from webapp.explain.stage.axis import Axis, Spacing
from webapp.explain.stage.head import head_width
from webapp.explain.stage.painter import MOST_TAGS, TAG_ROOM
from webapp.explain.stage.paragraph import Paragraph
from webapp.explain.stage.verdict import VIEW_BUTTON_HEIGHT
from webapp.explain.story import Beat, Story

# Heights: the answer so far, the symbols over the units, and the words with their vectors.
COURSE_SHARE, LOWEST_COURSE, TALLEST_COURSE = 0.27, 38, 96
HEADINGS, WORDS, BARE_WORDS = 24, 66, 40
# Over running text stand an open step's vector and, if the rows can spare the room, its word.
VECTOR, OPEN_WORD = 34, 26
# What running text must leave to the rows.
FLATTEST_ROWS = 40
# Widths: the loop as the blackboard has it, the compact loop, and the names of the rows.
BLACKBOARD, COMPACT_LOOP, NARROW_LOOP, GUTTER = 380, 196, 160, 74
# A simple cell's open step, and the least that leaves a closed one its neurons' numbers.
NARROWEST_OPEN, USUAL_OPEN, WIDEST_OPEN, ROOMY_CLOSED = 104, 170, 200, 66
# A gated cell's open step, across and down, and what each closed one beside it should keep.
NARROWEST_CELL, WIDEST_CELL, LOWEST_CELL, TALLEST_CELL = 430, 640, 150, 250
USUAL_CELL, NUMBERED_CELL = 500, 615
CLOSED_BESIDE_CELL, CLOSEST_BESIDE_CELL = 43, 16
# A sentence of this many words is to be legible, even at the cost of the loop.
LEGIBLE_STEPS, LEGIBLE_PITCH = 12, 25
# Staggered words need this share of the length that they would have in one line.
STAGGERED_INK = 0.62
LOOP_BESIDE_STEPS, LOOP_BESIDE_CELL = 760, 1100
# Rows lower than this leave out the headings. The words then take at most a share of the height.
LOWEST_ROWS, NO_HEADINGS, WORDS_SHARE = 100, 4, 0.3
# Shares of the height for a cell under the chain, and of the width for the blackboard.
CELL_BELOW_SHARE, BLACKBOARD_SHARE = 0.58, 1 / 3
NARROWEST_BLACKBOARD, LOOP_MARGIN, LOOP_GAP = 266, 3, 18
# A lone open step's share of the chain: as a rule, and at most. And its width among few units.
OPEN_SHARE, LARGEST_OPEN_SHARE, FEW_UNITS_OPEN = 0.3, 0.45, 125
# A chain shorter than this has no room for numbers beside its open step.
SHORTEST_TAGGED = 312
FIRST_STATE, NARROW_GUTTER = 26, 50
# The page puts the switch between the two views in the top right corner.
VIEW_BUTTON = 106
# A line of the bars over a step, and the heights of stage from which they get each further line.
BAR_LINE, WRITER_LINES, TAGGER_LINES = 18, (0, 150, 215, 255, 420), (0, 200, 330)
# The pitch at which bars are worth more than the loop, and the room after a narrow stage's last.
BARS_PITCH, NARROW_END = 62, 30
# A writer’s axis has at least so many places.
FEWEST_PLACES = 6
# From this height, a narrow stage keeps its bars under the view button and its words over the key.
TALL_STAGE = 360
# The stretch of padding: its widths, its most of a short chain, and the room at its outer side.
USUAL_PADDING, WIDEST_PADDING, PADDING_SHARE, PADDING_GAP = 110, 200, 0.22, 4
# The share of the height for a cell under a chain that has several rows, or bars.
SMALLER_CELL_SHARE = 0.42


class Heights(NamedTuple):
    """From top to bottom."""

    course: Band
    rows: Band
    words: Band


@dataclass(frozen=True)
class Plan:
    """`loop` is None where it does not fit beside the chain."""

    loop: Band | None
    chain: Band
    gutter: float
    # From the first state's centre to the last's.
    steps: Band
    head: Band
    heights: Heights
    spacing: Spacing
    # Where a gated cell is opened under the chain, as there is no room within it.
    cell_below: Band | None
    # The closed stretch of padding, on one side of the steps.
    padding: Band | None


def heights(moment: Moment, height: float, *, spans_all: bool = False) -> Heights:
    """A stage too low for everything drops the symbols over its units, and the words' vectors.

    A chain that `spans_all` of the stage's width leaves its corners to the view button and the key.
    """
    story, start = moment.story, VIEW_BUTTON_HEIGHT if spans_all else 0
    end = height - KEY_HEIGHT if spans_all and height == moment.viewport.height else height
    room = end - start
    course = min(TALLEST_COURSE, max(LOWEST_COURSE, (room - LOWEST_ROWS) * COURSE_SHARE))
    if story.outputs_in_time:
        lines = WRITER_LINES if story.run.model.writes else TAGGER_LINES
        course = max(LOWEST_COURSE, bisect_right(lines, room) * BAR_LINE + NO_HEADINGS)
    elif story.run.both_ways:
        course = LOWEST_COURSE
    low = room < LOWEST_COURSE + HEADINGS + WORDS + LOWEST_ROWS
    words = min(BARE_WORDS, room * WORDS_SHARE) if low else WORDS
    top = start + course + (NO_HEADINGS if low else HEADINGS)
    return Heights(Band(start, start + course), Band(top, end - words), Band(end - words, end))


def gaps_of(story: Story) -> int:
    """Between the places of the axis: one for each step, and one for a backward first state."""
    return story.run.steps + 1 if story.run.both_ways else story.run.steps


def places_at(story: Story, spacing: Spacing, beat: Beat) -> int:
    """How many gaps the axis makes room for. A writer's grows with its text."""
    is_over = beat.backward or (beat.layer and not beat.step)
    if not story.run.following or not story.recipe.write or is_over or spacing.open_count > 1:
        return gaps_of(story)
    return max(FEWEST_PLACES, story.run.typed + 2, beat.step + 1)


def is_blackboard(moment: Moment) -> bool:
    """Whether the network is small enough to draw each input, unit and wire."""
    run = moment.story.run
    few = all(max(each.cell.units, each.cell.width) <= FEW_UNITS for each in run.passes)
    return few and not moment.story.gated and not run.both_ways


def plan(moment: Moment) -> Plan:
    """The loop on the left if it fits, then the steps, then the layers that read the last."""
    width, height = moment.viewport.width, moment.viewport.height
    story, steps, gated = moment.story, gaps_of(moment.story), moment.story.gated
    spans_all = story.outputs_in_time and width < WIDE_STAGE and height >= TALL_STAGE
    gutter = GUTTER if width >= WIDE_STAGE else 0
    head = NARROW_END if spans_all else max(head_width(moment), VIEW_BUTTON)
    loop = _loop_width(moment, width - gutter - head - FIRST_STATE - _padding_room(story))
    padding, span = _beside_padding(story, Band(loop + gutter, width - head))
    below = None
    if not gated:
        spacing = _simple_spacing(moment, span.length)
    else:
        spacing = _gated_spacing(steps, span.length)
        # A few units all get their numbers if the cell has the stage's whole width.
        few = moment.shown_pass.cell.units <= MOST_TAGS
        if not story.run.model.is_plain or (
            few and not loop and spacing.open_width < NUMBERED_CELL <= width
        ):
            spacing = Spacing(0, 0, 0)
        if not spacing.open_count and _shows_cell(moment):
            share = CELL_BELOW_SHARE if story.run.model.is_plain else SMALLER_CELL_SHARE
            cell = max(LOWEST_CELL, min(TALLEST_CELL, height * share))
            below = Band(height - cell, height)
            # The line then starts clear of its scale, and the last word can stand under its step.
            span = Band(max(span.start, NARROW_GUTTER), span.end - TAG_ROOM / 2)
    if padding:
        spacing = replace(spacing, lean=0 if padding.start < span.start else 1)
    down = heights(moment, below.start if below else height, spans_all=spans_all)
    if paragraph := Paragraph.of(moment):
        pitch = Axis.laid_out(span, steps, spacing, 1).pitch
        if not arrangement([token.word for token in moment.story.words], pitch, MOST_LINES).all_fit:
            down = _with_paragraph(down, paragraph, under_vector=not below)
    return Plan(
        loop=Band(LOOP_MARGIN, loop - LOOP_GAP) if loop else None,
        chain=Band(loop, width),
        gutter=gutter,
        steps=span,
        head=Band(width - head, width),
        heights=down,
        spacing=spacing,
        cell_below=below,
        padding=padding,
    )


def _padding_room(story: Story) -> float:
    return USUAL_PADDING if story.run.stretch else 0


def _beside_padding(story: Story, across: Band) -> tuple[Band | None, Band]:
    """Where the padding is, and what that leaves to the steps. It takes what they can spare."""
    if (stretch := story.run.stretch) is None:
        return None, Band(across.start + FIRST_STATE, across.end)
    wanted = (USUAL_CELL if story.gated else WIDEST_OPEN) + gaps_of(story) * ROOMY_CLOSED
    least = min(USUAL_PADDING, across.length * PADDING_SHARE)
    width = max(least, min(WIDEST_PADDING, across.length - wanted - TAG_ROOM))
    clear = FIRST_STATE + (2 * PADDING_GAP if across.length >= SHORTEST_TAGGED else 0)
    if stretch.before:
        padding = Band(across.start + PADDING_GAP, across.start + width)
        return padding, Band(padding.end + clear, across.end)
    padding = Band(across.end - width, across.end - PADDING_GAP)
    return padding, Band(across.start + FIRST_STATE, padding.start - clear)


def _shows_cell(moment: Moment) -> bool:
    """Rows and bars get the cell's room back before and after the reading."""
    run, picked = moment.story.run, moment.selection
    if run.model.is_plain or (picked and run.pass_of(picked.number.value.layer)):
        return True
    return bool(moment.place.step) and not (run.both_ways and moment.at_output)


def _with_paragraph(usual: Heights, paragraph: Paragraph, *, under_vector: bool) -> Heights:
    """The rows give up what the words need as running text, if they can."""
    course, rows, words = usual
    top = words.end - paragraph.height
    if under_vector:
        top -= VECTOR
        if top - OPEN_WORD - rows.start >= LOWEST_ROWS:
            top -= OPEN_WORD
    if top >= words.start or top - rows.start < FLATTEST_ROWS:
        return usual
    return Heights(course, Band(rows.start, top), Band(top, words.end))


def numbers_every_unit(moment: Moment) -> bool:
    """Whether an open gated cell is sure to have room for all its units' numbers."""
    layout = plan(moment)
    width = moment.viewport.width if layout.cell_below else layout.spacing.open_width
    return moment.shown_pass.cell.units <= MOST_TAGS and width >= NUMBERED_CELL


def _loop_width(moment: Moment, room: float) -> float:
    """The blackboard's picture has to leave room for every step to be open."""
    width, steps = moment.viewport.width, moment.story.run.steps
    if moment.story.gated:
        return NARROW_LOOP if width >= LOOP_BESIDE_CELL and moment.story.run.model.is_plain else 0
    if is_blackboard(moment):
        wanted = min(BLACKBOARD, room - steps * NARROWEST_OPEN - TAG_ROOM)
        if wanted >= NARROWEST_BLACKBOARD and width >= LOOP_BESIDE_STEPS:
            return min(wanted, width * BLACKBOARD_SHARE)
    ink = sum(text_width(token.word, SMALLEST_TEXT) for token in moment.story.words[:LEGIBLE_STEPS])
    legible = max(min(steps, LEGIBLE_STEPS) * LEGIBLE_PITCH, ink * STAGGERED_INK)
    if moment.story.outputs_in_time:
        # A writer's length is its secret, and changes with each draw.
        run = moment.story.run
        legible = (
            max(run.typed + 2, FEWEST_PLACES) * BARS_PITCH if run.following else steps * BARS_PITCH
        )
    wanted = NARROW_LOOP + NARROWEST_OPEN + TAG_ROOM + legible
    if width < LOOP_BESIDE_STEPS or room < wanted:
        return 0
    return COMPACT_LOOP if width >= LOOP_BESIDE_CELL else NARROW_LOOP


def _gated_spacing(steps: int, length: float) -> Spacing:
    """No step is open where the cell would leave the others too little."""
    closed, room = min(steps - 1, LEGIBLE_STEPS), length - TAG_ROOM
    most = room - closed * CLOSEST_BESIDE_CELL
    if most < NARROWEST_CELL:
        return Spacing(0, 0, 0)
    wanted = max(USUAL_CELL, room - closed * CLOSED_BESIDE_CELL)
    return Spacing(min(WIDEST_CELL, wanted, most), 1, TAG_ROOM)


def _simple_spacing(moment: Moment, length: float) -> Spacing:
    run, steps = moment.story.run, gaps_of(moment.story)
    margin = TAG_ROOM if length >= SHORTEST_TAGGED else 0
    room = length - margin
    if run.both_ways or max(each.cell.units for each in run.passes) > FEW_UNITS:
        return Spacing(
            min(
                WIDEST_OPEN if steps < LEGIBLE_STEPS else USUAL_OPEN,
                max(room * OPEN_SHARE, min(NARROWEST_OPEN, room * LARGEST_OPEN_SHARE)),
            ),
            1,
            margin,
        )
    if room >= steps * NARROWEST_OPEN:
        return Spacing(min(WIDEST_OPEN, room / steps), steps, margin)
    width = min(FEW_UNITS_OPEN, room * LARGEST_OPEN_SHARE)
    count = (room - steps * ROOMY_CLOSED) // max(width - ROOMY_CLOSED, 1)
    return Spacing(width, int(max(1, min(count, steps - 1))), margin)

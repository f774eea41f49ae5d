"""Under a feedforward network that runs on several rows of numbers: what it answers for each."""

from typing import NamedTuple

from webapp.drawing.canvas import SMALLEST_TEXT, Size
from webapp.drawing.columns import Band
from webapp.drawing.geometry import box, line, spread
from webapp.drawing.wording import decimals_for, number, text_width
from webapp.explain.answers import verdict_colour
from webapp.explain.stage.painter import Painter, written
from webapp.explain.story import Story
from webapp.explain.verdicts import verdict
from webapp.models.address import address
from webapp.runs.predictions import Prediction, predictions

LINE, PADDING, CORNER, TOP_MARGIN = 18, 4, 6, 4
HEADINGS, MORE_ROOM, WIDEST_COLUMN = 54, 62, 110
OUTPUT = Size(36, 17, "box")
MOST_INPUTS, MOST_OUTPUTS = 4, 3


class Example(NamedTuple):
    """A column of the table."""

    row: int
    inputs: str
    prediction: Prediction
    # The outputs that it shows.
    units: list[int]


def table_height(story: Story) -> float:
    """The room that the table takes."""
    return len(_headings(story)) * LINE + PADDING + TOP_MARGIN


def draw_examples(painter: Painter, across: Band, top: float) -> None:
    """As many as fit, among them the one in view. A click on an output brings its example up."""
    story, examples = painter.story, _examples(painter.story)
    painter.panel(line((across.start, top), (across.end, top)), "", "hair")
    top += TOP_MARGIN
    ys = {name: top + (k + 1 / 2) * LINE for k, name in enumerate(_headings(story))}
    for name, y in ys.items():
        painter.text((across.start, y), name, anchor="start")
    left = across.start + HEADINGS
    room, width = across.end - left, max(map(_width, examples))
    fitting = len(examples)
    if fitting * width > room:
        fitting = max(1, int((room - MORE_ROOM) // width))
        more = f"+ {len(examples) - fitting} more"
        painter.text((left + fitting * width + PADDING, ys["example"]), more, anchor="start")
    first = min(story.focus.example // fitting * fitting, len(examples) - fitting)
    for place, example in enumerate(examples[first : first + fitting]):
        start = left + place * width
        if example.row == story.focus.example:
            painter.panel(box(start, top - 1, width, len(ys) * LINE + PADDING, CORNER), "glow")
        _column(painter, example, Band(start, start + width), ys)


def _headings(story: Story) -> list[str]:
    run = story.run
    return [
        "example",
        *(["input"] if run.width(0) <= MOST_INPUTS else []),
        "output",
        *(["verdict"] if run.classes else []),
    ]


def _examples(story: Story) -> list[Example]:
    """Of classes, the output that counts is shown. Of other outputs, the first few."""
    run, examples = story.run, []
    rows = run.signal(0).matrix().tolist()
    for row, (amounts, prediction) in enumerate(zip(rows, predictions(run), strict=True)):
        inputs = ""
        if len(amounts) <= MOST_INPUTS:
            inputs = ", ".join(number(amount, decimals_for([amount])) for amount in amounts)
        units = list(range(min(len(prediction.outputs), MOST_OUTPUTS)))
        if run.classes:
            units = [int(prediction.outputs.argmax())]
        examples.append(Example(row, inputs, prediction, units))
    return examples


def _width(example: Example) -> float:
    words = text_width(example.inputs, SMALLEST_TEXT)
    if example.prediction.probabilities:
        words = max(words, text_width(verdict(example.prediction), SMALLEST_TEXT, bold=True))
    return max(min(words + PADDING, WIDEST_COLUMN), len(example.units) * OUTPUT.width) + PADDING


def _column(painter: Painter, example: Example, span: Band, ys: dict[str, float]) -> None:
    output, prediction = painter.story.run.output, example.prediction
    x, room = span.middle, span.length - PADDING
    if example.row == painter.story.focus.example:
        painter.text((x, ys["example"]), str(example.row + 1), colour="now", face="bold")
    else:
        painter.text((x, ys["example"]), str(example.row + 1))
    if "input" in ys:
        painter.text((x, ys["input"]), example.inputs, colour="ink", room=room)
    xs = spread(x, OUTPUT.width, len(example.units))
    cells = {unit: (at, ys["output"]) for unit, at in zip(example.units, xs, strict=True)}
    for unit, at in cells.items():
        painter.neuron(at, OUTPUT, None, address=address(output, example.row, unit))
    if not painter.moment.known(output):
        return
    with painter.appearing(painter.arrival(output)):
        for unit, at in cells.items():
            amount, where = float(prediction.outputs[unit]), address(output, example.row, unit)
            painter.neuron(at, OUTPUT, amount, written(output, amount), address=where)
        if "verdict" in ys:
            words, colour = verdict(prediction), verdict_colour(prediction)
            painter.text((x, ys["verdict"]), words, colour=colour, face="bold", room=room)

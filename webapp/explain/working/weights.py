"""The working for a picked weight: where it stands, and what the network makes of it."""

from webapp.drawing.wording import count, precise, quote
from webapp.engine.values import Words
from webapp.explain.moment import Moment
from webapp.explain.working.grids import grid, neighbourhood
from webapp.explain.working.pieces import DIVIDER, row
from webapp.explain.working.sums import called, result
from webapp.runs.derivatives import is_bias
from webapp.runs.terms import Number


def weight_caption(moment: Moment, number: Number) -> str:
    """What the weight joins, and how often it is used."""
    story, W = moment.story, number.value
    name, amount, unit = called(moment, W), precise(number.amount), f"unit {number.column + 1}"
    if is_bias(W):
        what = f"The bias of {unit} in {name} is {amount}"
    else:
        x = next(v.inputs[0] for v in story.reading.run.tape.values if W in v.inputs)
        source = f"{'unit' if x.layer else 'input'} {number.row + 1}"
        if isinstance(x, Words):
            source = quote(story.reading.model.lexicon.vocabulary[number.row], 16)
        unit = "itself" if W.name.startswith("U") and number.row == number.column else unit
        what = f"The weight from {source} to {unit} in {name} is {amount}"
    if W.layer <= story.loop and story.steps > 1:
        return f"{what}. It is one number, shared by all {count(story.steps, 'step')}."
    return f"{what}."


def weight_working(moment: Moment, number: Number) -> str:
    """The weight in its matrix, beside the output and the loss, which follow any change to it."""
    story = moment.story
    output, loss = story.reading.run.output, story.loss
    finished = moment.at(len(story.beats) - 1)
    pieces = [neighbourhood(moment, number), DIVIDER]
    if output.data.size == 1:
        verdict = story.verdict if story.reading.run.classes else "output"
        pieces.append(result(moment.symbol(output), output.data.item(), verdict, "output"))
    else:
        pieces.append(grid(finished, output, 3, now=True))
    if loss:
        pieces.append(result("L", loss.data.item(), "loss", "loss"))
    return row(moment, pieces)

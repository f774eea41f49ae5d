"""The working for a picked weight: where it stands, and what the network makes of it."""

from webapp.drawing.wording import count, precise, quote
from webapp.engine.values import Role, Words
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.verdicts import verdict
from webapp.explain.working.grids import grid, neighbourhood
from webapp.explain.working.pieces import DIVIDER, row
from webapp.explain.working.sums import called, result
from webapp.runs.derived import is_bias
from webapp.runs.terms import Number


def weight_caption(moment: Moment, number: Number) -> Caption:
    """What the weight joins, and how often it is used."""
    story, W = moment.story, number.value
    name, amount, unit = called(moment, W), precise(number.amount), f"unit {number.column + 1}"
    if is_bias(W):
        what = f"The bias of {unit} in {name} is {amount}"
    else:
        x = next(v.inputs[0] for v in story.run.tape.values if W in v.inputs)
        source = f"{'unit' if x.layer else 'input'} {number.row + 1}"
        if isinstance(x, Words):
            source = quote(story.run.model.lexicon.shown(number.row), 16)
        unit = "itself" if W.role is Role.LOOP_WEIGHTS and number.row == number.column else unit
        what = f"The weight from {source} to {unit} in {name} is {amount}"
    steps = story.run.steps
    if story.run.stretch and W.layer not in (*story.run.head, *story.run.stretch.skipping):
        steps += story.run.stretch.count
    if story.run.in_time(W.layer) and steps > 1:
        return Caption(f"{what}.", f"It is one number, shared by all {count(steps, 'step')}.")
    return Caption(f"{what}.")


def weight_working(moment: Moment, number: Number) -> str:
    """The weight in its matrix, beside the output and the loss, which follow any change to it."""
    story = moment.story
    output, loss = story.run.output, story.loss
    finished = moment.at(len(story.beats) - 1)
    if story.run.every_step:
        output = story.run.answers[(moment.place.step or story.run.steps) - 1]
    pieces = [neighbourhood(moment, number), DIVIDER]
    if moment.viewport.predicting and not moment.known(output):
        return row(moment, [*pieces, grid(moment, output, 3)])
    if output.data.size == 1:
        meaning = verdict(story.prediction) if story.run.classes and not output.step else "output"
        pieces.append(result(moment.symbol(output), output.data.item(), meaning, "output"))
    else:
        pieces.append(grid(finished, output, 3, now=True))
    if loss and (moment.known(loss) or not moment.viewport.predicting):
        pieces.append(result("L", loss.data.item(), "loss", "loss"))
    return row(moment, pieces)

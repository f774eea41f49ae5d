"""The last beat: one step of gradient descent, and the weights that it changes most."""

from html import escape
from typing import NamedTuple

from webapp.drawing.palette import GRADIENTS, tone
from webapp.drawing.typeset import mathml
from webapp.drawing.wording import decimals_showing, fixed, parse, precise, quote, rough
from webapp.engine.values import Role
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.story import Phase, Story
from webapp.explain.update import Move, Step, descend, largest_moves
from webapp.explain.working.equations import WRAPS_BELOW
from webapp.explain.working.pieces import DIVIDER, Piece, boxed, row, sign
from webapp.runs.checked import has_word_rows
from webapp.runs.terms import Number

MOVES_SHOWN = 4
# Under this loss a network has next to nothing to learn from its example.
NEARLY_RIGHT = 0.05
TABLE_WIDTH = 420


class Losses(NamedTuple):
    """Before the update and after it."""

    before: float
    after: float

    @property
    def written(self) -> tuple[str, str]:
        """With enough digits to tell them apart."""
        decimals = decimals_showing(self.after - self.before)
        return fixed(self.before, decimals), fixed(self.after, decimals)


def _losses(story: Story, step: Step) -> Losses:
    runs = (story.run, story.run.again(step.model))
    return Losses(*(run.checked_loss(story.targets).data.item() for run in runs))


def _old_and_new(move: Move) -> tuple[str, str]:
    decimals, old = decimals_showing(move.change), move.weight.amount
    return fixed(old, decimals), fixed(old + move.change, decimals)


def _ends(story: Story, move: Move) -> str:
    """Which of a matrix's weights it is, or whose bias."""
    W, source, unit = move.weight
    if W.role is Role.BIAS:
        return f"unit {unit + 1}"
    if has_word_rows(story.run, W):
        return f"{quote(story.run.model.lexicon.shown(source), 10)} → {unit + 1}"
    return f"{source + 1} → {unit + 1}"


def _caption(moment: Moment) -> Caption:
    story, step = moment.story, descend(moment.story)
    largest = largest_moves(story, step.scale, 1)
    if not largest:
        return Caption("Every gradient is 0, so an update changes nothing.")
    headline = (
        f"Every weight now steps against its gradient, times the rate, {story.recipe.rate:g}."
    )
    if step.scale < 1:
        headline = (
            f"Clipping cuts the gradient’s length from {rough(step.length)} to "
            f"{rough(story.recipe.clip)}."
        )
    (move,) = largest
    old, new = _old_and_new(move)
    detail = f"The largest change is in {moment.name(move.weight.value)}: from {old} to {new}."
    if story.loss and story.loss.data.item() < NEARLY_RIGHT and abs(move.change) < NEARLY_RIGHT:
        return Caption(headline, f"{detail} It is tiny, as the output already matches the label.")
    return Caption(headline, detail)


def _button(number: Number, written: str, look: str) -> str:
    return f'<button class="cell {look}" data-address="{number.address}">{written}</button>'


def _line(moment: Moment, move: Move, steepest: float, *, wide: bool) -> list[str]:
    weight, gradient, _ = move
    old, new = _old_and_new(move)
    look = tone(gradient.amount, steepest, GRADIENTS)
    ends = escape(_ends(moment.story, move))
    cells = [
        f'<span class="which">{mathml(moment.symbol(weight.value))}<span>{ends}</span></span>',
        _button(gradient, rough(gradient.amount), look),
        _button(weight, old, "paper"),
    ]
    if wide:
        # That of the printed numbers, so that the line adds up.
        change = fixed(parse(new) - parse(old), decimals_showing(move.change))
        cells.append(f'<span class="cell paper">{"+" if move.change > 0 else ""}{change}</span>')
    return [*cells, f'<b class="cell new">{new}</b>']


def _table(moment: Moment, moves: list[Move]) -> Piece:
    wide = moment.viewport.working_width >= WRAPS_BELOW
    heads = ["changed most", "gradient", "now", *(["change"] if wide else []), "new"]
    cells = [f'<span class="head">{head}</span>' for head in heads]
    for move in moves:
        cells += _line(moment, move, abs(moves[0].gradient.amount), wide=wide)
    return Piece(
        f'<div class="moves" style="--across:{len(heads)}">{"".join(cells)}</div>', TABLE_WIDTH
    )


def _working(moment: Moment) -> str:
    story, step = moment.story, descend(moment.story)
    losses, moves = _losses(story, step), largest_moves(story, step.scale, MOVES_SHOWN)
    before, after = losses.written
    pieces = [boxed("L", before, "now", "paper"), sign("→"), boxed("L", after, "after", "paper")]
    if moves:
        pieces = [_table(moment, moves), DIVIDER, *pieces]
    rate = precise(story.recipe.rate * step.scale)
    said = (
        f"For all {story.run.model.network.parameters:,} parameters, new = now − {rate} × gradient."
    )
    if losses.after > losses.before:
        said += " This step overshoots: the loss rises."
    return row(moment, pieces, said)


UPDATE = Phase("update", _caption, _working)

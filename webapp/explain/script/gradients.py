"""Beats of the backward pass that every network has."""

from collections.abc import Callable

import numpy as np

from webapp.drawing.wording import count, precise, quote
from webapp.engine.run import Run
from webapp.engine.values import Role, Value, Weight
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.ending import label_choosers
from webapp.explain.story import Phase, Story
from webapp.explain.update import descend
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import fitted, sizes
from webapp.explain.working.grids import grid
from webapp.explain.working.pieces import DIVIDER, row, row_width, sign, span
from webapp.explain.working.reach import reach
from webapp.explain.working.sums import result
from webapp.runs.derived import Relabelled
from webapp.runs.influence import gradient_sizes, influence
from webapp.runs.operations import ACTIVATION_WORDS

# A gradient that changes by less than this factor neither vanishes nor explodes.
STEADY = 5


def size(value: Value) -> float:
    return float(np.hypot.reduce(value.data, axis=None, initial=0.0))


def _error_caption(moment: Moment) -> Caption:
    dz = moment.values[0]
    start = "Backward: the gradient at the score is the error, ŷ − y"
    if dz.data.size > 1:
        return Caption(f"{start}.", "It is shared among the examples." if len(dz.data) > 1 else "")
    way = "lower" if dz.data.item() > 0 else "higher"
    return Caption(f"{start} = {precise(dz.data.item())}.", f"A {way} score would lower the loss.")


def _error(moment: Moment) -> str:
    dz = moment.values[0]
    said = ""
    if size(dz) < 0.05:
        said = "The network is nearly right, so its gradients are small."
        if not moment.viewport.fixed:
            said += " Try another label."
    pieces = fitted(moment, dz, [DIVIDER, label_choosers(moment)])
    return row(moment, pieces, said)


def slope_caption(moment: Moment) -> Caption:
    """Back through an activation."""
    dz, activation = moment.values[0], moment.layer.activation
    start = f"Back through {ACTIVATION_WORDS[activation].title}"
    if activation == "softmax":
        return Caption(
            f"{start}.", "Each output depends on every sum, so their gradients are mixed."
        )
    slopes = dz.inputs[1].data
    flat = int((slopes < 0.05).sum())
    return Caption(
        f"{start}: each gradient is multiplied by the curve’s slope.",
        f"It is flat for {flat} of {slopes.size}, which pass almost nothing on." if flat else "",
    )


def _weights_caption(moment: Moment) -> Caption:
    x = moment.name(moment.story.run.into(moment.beat.layer))
    return Caption(
        "A weight’s gradient is its cached input times its unit’s gradient.",
        f"The inputs of {moment.name('W')} come from {x}.",
    )


def _onward_caption(moment: Moment) -> Caption:
    x = moment.name(moment.story.run.into(moment.beat.layer))
    return Caption(
        f"The gradient flows back through {moment.name('W')} to {x}.", "It takes the same wires."
    )


def _word_vector_caption(moment: Moment) -> Caption:
    if moment.word and moment.word.status == "unknown":
        return Caption(
            f"The gradient reaches {quote(moment.word.word)} too.", "But it has no row to learn in."
        )
    subject = f"The vector of {quote(moment.word.word)}" if moment.word else "The embedded input"
    return Caption(
        f"{subject} is learned too.", "This is the gradient for its row of the embedding."
    )


def through_time(caption: Callable[[Moment], Caption], *flows: str) -> Phase:
    """The beat that leaves a step for the one before it."""

    def with_brief(moment: Moment) -> Caption:
        before = moment.shown_pass.previous(moment.beat.step)
        reaching = precise(gradient_sizes(moment.story.run)[before - 1])
        return caption(moment)._replace(brief=f"Back to {step_before(moment)}: {reaching}")

    return Phase("time", with_brief, ChainRule(), flows=flows, reaches=Run.remembered)


def step_before(moment: Moment) -> str:
    """The word, or else the number, of the step that the gradient goes back to."""
    words, step = moment.story.words, moment.shown_pass.previous(moment.beat.step)
    return quote(words[step - 1].word, 16) if words else f"step {step}"


def through_time_caption(moment: Moment) -> Caption:
    """How the gradient fares on its way to the step before."""
    before, now = size(moment.values[0]), size(moment.value("dh"))
    where = step_before(moment)
    if not before:
        return Caption(
            f"No gradient gets back to {where}.", "Nothing there can learn from this loss."
        )
    verb = "shrinks" if before < now else "grows"
    change = f"The gradient’s size {verb} from {precise(now)} to {precise(before)}."
    if precise(before) == precise(now):
        change = f"The gradient’s size stays at {precise(now)}."
    return Caption(f"Back in time to {where}, round the same loop.", change)


def _reach_caption(moment: Moment) -> Caption:
    story = moment.story
    if story.run.steps < 2:
        if not story.words:
            return Caption("With a single step, the gradient has no way to go back through time.")
        word = story.words[int(np.abs(influence(story.run)).argmax())].word
        return Caption(f"The verdict rests most of all on {quote(word)}.")
    first, *_, last = gradient_sizes(story.run).tolist()
    over = f"over {count(story.run.steps - 1, 'step')}"
    if not first:
        return Caption(
            f"The gradient vanishes altogether {over}.",
            "The first step cannot learn from this loss.",
        )
    if first > last * STEADY:
        return Caption(
            f"The gradient explodes: it grows {_times(first / last)} {over}.",
            "So one update can wreck the weights.",
        )
    if last > first * STEADY:
        return Caption(
            f"The gradient vanishes: it shrinks {_times(last / first)} {over}.",
            "So early steps learn little.",
        )
    return Caption(
        f"The gradient keeps about its size {over}.", "So every step can learn from this loss."
    )


def _times(factor: float) -> str:
    return f"{factor:,.0f}-fold" if factor < 1e6 else "over a million-fold"


def _update_caption(moment: Moment) -> Caption:
    story = moment.story
    step = descend(story)
    if step.scale < 1:
        return Caption(
            f"Clipping cuts the gradient’s length from {precise(step.length)} to "
            f"{precise(story.recipe.clip)}.",
            "Then every weight steps against it.",
        )
    return Caption(
        f"Every weight now steps against its gradient, times the rate, {story.recipe.rate:g}.",
        "" if moment.viewport.fixed else "Press “Update weights”.",
    )


def _shown_weight(story: Story) -> Weight:
    """The loop's first matrix; if there is no loop, or it is cut, that layer's input weights."""
    run = story.run
    layer = run.passes[-1].layer if run.recurrent else len(run.layers)
    role = Role.LOOP_WEIGHTS if run.recurrent and not story.recipe.cut else Role.INPUT_WEIGHTS
    return next(weight for weight in run.weights[layer - 1].values() if weight.role is role)


def _update(moment: Moment) -> str:
    story = moment.story
    step, W = descend(story), _shown_weight(story)
    number, name = W.layer, W.name
    layer = step.model.network.layers[number - 1]
    stored = layer.blocks()[name].of(layer.arrays)
    shown = -stored if story.notation.negates(W) else stored
    new = Relabelled(W, shown, rf"\text{{new }}{moment.symbol(W)}")
    before, after = (
        story.run.again(model).checked_loss(story.targets).data.item()
        for model in (story.run.model, step.model)
    )
    losses = [
        DIVIDER,
        result("L", before, "now", "loss"),
        sign("→"),
        result("L", after, "after", "after"),
    ]
    rate = sign(f"− {precise(story.recipe.rate * step.scale)} ×")
    for most in sizes(moment):
        old, gradient = (grid(moment, v, most) for v in (W, story.get(number, f"d{name}", 0)))
        pieces = [grid(moment, new, most, now=True), sign("="), old, rate, gradient, *losses]
        if span(pieces) <= row_width(moment):
            break
        # The weights' numbers matter more than the losses, whose change is in the note.
        if most == 3 and span(rule := pieces[: -len(losses)]) <= row_width(moment):
            pieces = rule
            break
    change = f"The loss falls by {precise(before - after)}."
    if after > before:
        change = "This step overshoots: it needs a smaller rate, or clipping."
    parameters = story.run.model.network.parameters
    return row(moment, pieces, f"All {parameters:,} parameters follow the same rule. {change}")


ERROR = Phase("error", _error_caption, _error, ("dz",))
SLOPE = Phase("slope", slope_caption, ChainRule(), ("dz",))
WEIGHTS = Phase("weights", _weights_caption, ChainRule(), ("dW", "db"), ("xW",))
ONWARD = Phase("onward", _onward_caption, ChainRule(), flows=("xW",), reaches=Run.into)
EMBEDDING = Phase(
    "embedding",
    lambda _: Caption(
        "Each word’s row of the embedding gets the gradient.",
        "It gets it once for each time that the word was read.",
    ),
    ChainRule(),
    ("dW",),
    ("e",),
)
WORD_VECTOR = Phase("word vector", _word_vector_caption, ChainRule(), reaches=Run.into)
REACH = Phase("reach", _reach_caption, reach)
UPDATE = Phase("update", _update_caption, _update)

"""Beats of the backward pass that every network has."""

from collections.abc import Callable

import numpy as np

from webapp.drawing.wording import count, precise, quote, rough
from webapp.engine.run import Run
from webapp.engine.values import Array, Average, Value
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.ending import label_choosers
from webapp.explain.script.phrases import subject, word_at
from webapp.explain.story import Phase, Story
from webapp.explain.working.chain_rule import ChainRule
from webapp.explain.working.equations import fitted
from webapp.explain.working.pieces import DIVIDER, row
from webapp.explain.working.reach import reach
from webapp.runs.derived import gradient_at, gradient_key
from webapp.runs.fate import Fate
from webapp.runs.influence import gradient_sizes, influence
from webapp.runs.operations import ACTIVATION_WORDS

CONSEQUENCES = {
    Fate.VANISHES: "So early steps learn next to nothing.",
    Fate.FADES: "So early steps learn more slowly.",
    Fate.GROWS: "So early steps weigh most in an update.",
    Fate.EXPLODES: "So one update can wreck the weights.",
}
# One step is the cause if it makes this share of the whole change.
CLIFF = 0.6


def size(value: Value) -> float:
    return float(np.hypot.reduce(value.data, axis=None, initial=0.0))


def _error_caption(moment: Moment) -> Caption:
    dz = moment.values[0]
    if step := moment.beat.step:
        steps = count(len(moment.story.counted_steps), "step")
        return Caption(
            f"Backward: the output at {word_at(moment.story, step)} has its own error, ŷ − y.",
            f"The loss is the mean over {steps}, so each step’s error is divided by that many.",
            f"The error at {word_at(moment.story, step)}",
        )
    start = "Backward: the gradient at the score is the error, ŷ − y"
    if dz.data.size > 1:
        return Caption(f"{start}.", "It is shared among the examples." if len(dz.data) > 1 else "")
    way = "lower" if dz.data.item() > 0 else "higher"
    return Caption(f"{start} = {precise(dz.data.item())}.", f"A {way} score would lower the loss.")


def _error(moment: Moment) -> str:
    dz = moment.values[0]
    said = ""
    if size(dz) < 0.05 and not moment.beat.step:
        said = "The network is nearly right, so its gradients are small."
        if not moment.viewport.fixed:
            said += " Try another label."
    return row(
        moment, fitted(moment, dz, [DIVIDER, label_choosers(moment, moment.beat.step)]), said
    )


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
    x = moment.name(moment.story.run.into(moment.beat.layer, moment.beat.step))
    if moment.beat.step:
        return Caption(
            f"Every step’s output uses the same {moment.name('W')}, so their shares add up.",
            f"This step adds its own: {x} × the gradient.",
        )
    return Caption(
        "A weight’s gradient is its cached input times its unit’s gradient.",
        f"The inputs of {moment.name('W')} come from {x}.",
    )


def _onward_caption(moment: Moment) -> Caption:
    x = moment.name(moment.story.run.into(moment.beat.layer, moment.beat.step))
    return Caption(
        f"The gradient flows back through {moment.name('W')} to {x}.", "It takes the same wires."
    )


def _arrival_caption(moment: Moment) -> Caption:
    story, layer = moment.story, moment.beat.layer
    if summary := story.run.summary(layer):
        return _from_summary(moment, summary)
    is_top = story.run.model.network.level(layer) == story.run.model.network.level(
        len(story.layers)
    )
    source = "the output" if is_top else "the layer above"
    owner = story.layer_title(layer) if len(story.run.passes) > 1 else "the hidden state"
    detail = f"From {subject(moment)} it goes back the way that this layer read."
    if story.run.every_step or not is_top:
        detail = f"On the way back through time, {source} adds to it at every step."
    return Caption(f"The gradient comes down from {source} to {owner}.", detail)


def _from_summary(moment: Moment, summary: Value) -> Caption:
    story = moment.story
    if isinstance(summary, Average):
        return Caption(
            f"The mean shares its gradient equally among {count(summary.count, 'step')}.",
            "So every step gets some straight from the output, however early it is.",
        )
    if len(summary.inputs) > 1:
        return Caption(
            f"No gradient comes down to {subject(moment)} in the backward layer.",
            "The output reads this layer at the last position only, where it has just begun.",
        )
    before, after = size(story.get(*gradient_key(summary))), size(moment.values[0])
    return Caption(
        f"The gradient comes back through the padding to {subject(moment)}.",
        f"On the way, its size goes from {precise(before)} to {precise(after)}.",
    )


def _word_vector_caption(moment: Moment) -> Caption:
    if moment.word and moment.word.status == "unknown":
        if moment.word.index >= 0:
            return Caption(
                f"The gradient reaches {quote(moment.word.word)} too.",
                "It goes to the one row that all unknown words share.",
            )
        return Caption(
            f"The gradient reaches {quote(moment.word.word)} too.", "But it has no row to learn in."
        )
    vector = f"The vector of {subject(moment)}" if moment.word else "The embedded input"
    return Caption(
        f"{vector} is learned too.", "This is the gradient for its row of the embedding."
    )


def through_time(caption: Callable[[Moment], Caption], *flows: str) -> Phase:
    """The beat that leaves a step for the one before it."""

    def with_brief(moment: Moment) -> Caption:
        before = moment.shown_pass.previous(moment.beat.step)
        reaching = rough(gradient_sizes(moment.story.run, moment.beat.layer)[before - 1])
        return caption(moment)._replace(brief=f"Back to {step_before(moment)}: {reaching}")

    return Phase("time", with_brief, ChainRule(), flows=flows, reaches=Run.remembered)


def step_before(moment: Moment) -> str:
    """The word, or else the number, of the step that the gradient goes back to."""
    words, step = moment.story.words, moment.shown_pass.previous(moment.beat.step)
    return word_at(moment.story, step) if words else f"step {step}"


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
    if is_joined_from_above(moment):
        return Caption(f"Back in time to {where}, where another gradient joins from above.", change)
    return Caption(f"Back in time to {where}, round the same loop.", change)


def is_joined_from_above(moment: Moment) -> bool:
    """Whether the state before this step also has a gradient from an output or a higher layer."""
    story, each = moment.story, moment.shown_pass
    network = story.run.model.network
    if network.level(each.layer) < network.level(len(story.layers)):
        return True
    if network.summary == "mean of steps":
        return True
    return each.previous(moment.beat.step) in story.counted_steps


def _reach_caption(moment: Moment) -> Caption:
    story = moment.story
    if _is_lost_in_padding(story):
        return Caption(
            "The gradient vanishes in the padding, before it reaches a word.",
            "So the words learn next to nothing. A mask, or padding in front, would mend that.",
        )
    if story.run.steps < 2:
        if not story.words:
            return Caption("With a single step, the gradient has no way to go back through time.")
        word = story.words[int(np.abs(influence(story.run)).argmax())].word
        return Caption(f"The verdict rests most of all on {quote(word)}.")
    sizes, over = gradient_sizes(story.run), f"over {count(story.run.steps - 1, 'step')}"
    if not sizes[0] or not sizes[-1]:
        return Caption(
            f"The gradient vanishes altogether {over}.",
            "The first step cannot learn from this loss.",
        )
    share = float(sizes[0]) / float(sizes[-1])
    fate = Fate.of(share)
    if fate is Fate.HOLDS:
        return Caption(
            f"The gradient holds: {over} it is multiplied by {rough(share)}.",
            "So even the first step can learn from this loss.",
        )
    change = f"grows {_times(share)}" if share > 1 else f"shrinks {_times(1 / share)}"
    headline = f"The gradient {fate.value}: it {change} {over}."
    if fate is Fate.GROWS:
        headline = f"The gradient {change} {over}."
    return Caption(headline, f"{_course(story, sizes)} {CONSEQUENCES[fate]}".strip())


def _is_lost_in_padding(story: Story) -> bool:
    summary = story.run.summaries[0] if story.run.summaries else None
    if summary is None or isinstance(summary, Average):
        return False
    leaving = float(np.hypot.reduce(gradient_at(summary), axis=None))
    return leaving > 0 and Fate.of(gradient_sizes(story.run).max() / leaving) is Fate.VANISHES


def _course(story: Story, sizes: Array) -> str:
    """Whether the change comes bit by bit or all at once, if it is either."""
    if len(sizes) < 3 or not sizes.all():
        return ""
    # In powers of ten, and positive where a step goes the way of the whole.
    steps = np.diff(np.log10(sizes)) * (1 if sizes[0] < sizes[-1] else -1)
    if steps.max() > CLIFF * steps.sum():
        word = word_at(story, int(steps.argmax()) + 2)
        return f"Most of that happens in one step, back from {word}."
    if (steps > 0).all():
        return f"It {'shrinks' if sizes[0] < sizes[-1] else 'grows'} at every step back."
    return ""


def _times(factor: float) -> str:
    return f"{factor:,.0f}-fold" if factor < 1e6 else "over a million-fold"


ERROR = Phase("error", _error_caption, _error, ("dz",))
SLOPE = Phase("slope", slope_caption, ChainRule(), ("dz",))
WEIGHTS = Phase("weights", _weights_caption, ChainRule(), ("dW", "db"), ("xW",))
ONWARD = Phase("onward", _onward_caption, ChainRule(), flows=("xW",), reaches=Run.into)
ARRIVAL = Phase("arrival", _arrival_caption, ChainRule(), ("dh",))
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

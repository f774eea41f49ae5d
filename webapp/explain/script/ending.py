"""The last beats: the verdict, and the loss against a label."""

from html import escape

import numpy as np

from webapp.drawing.wording import fit, number, percent, quote
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script import dense
from webapp.explain.script.phrases import class_name
from webapp.explain.script.verdict import verdict_caption
from webapp.explain.story import Phase
from webapp.explain.working.bars import class_bars
from webapp.explain.working.equations import fitted
from webapp.explain.working.grids import grid
from webapp.explain.working.pieces import DIVIDER, Piece, formula, row, row_width, sign, span, term
from webapp.runs.predictions import LEANS_ABOVE, LEANS_BELOW, SURE_ABOVE, SURE_BELOW
from webapp.runs.prominence import largest

# Of more classes, only the likeliest are offered as the true one.
OFFERED = 64


def _bars(moment: Moment) -> Piece:
    prediction = moment.story.prediction
    return class_bars(moment, np.array(prediction.probabilities), lone=prediction.is_binary)


def _verdict(moment: Moment) -> str:
    run = moment.story.run
    output = run.output
    judged = not (run.knows_nothing or run.model.untrained)
    bars = [DIVIDER, _bars(moment)] if judged else []
    note = ""
    if judged and output.op.name == "sigmoid":
        low, high = (quote(run.model.class_name(k)) for k in (0, 1))
        note = (
            f"Thresholds give the verdict: {low} up to {SURE_BELOW}, {high} from {SURE_ABOVE}, "
            f"unsure between {LEANS_BELOW} and {LEANS_ABOVE}, and elsewhere it leans."
        )
    return row(moment, fitted(moment, output, bars), note)


def _loss_caption(moment: Moment) -> Caption:
    story = moment.story
    loss = number(moment.story.get(*moment.place.computed[0]).data.item())
    if len(story.targets) > 1:
        return Caption(
            f"The mean loss is {loss}.", "Each example’s output is compared with its true label."
        )
    p = moment.story.prediction.probabilities[story.targets[0]]
    name = class_name(story, story.targets[0])
    size = "small" if p >= SURE_ABOVE else "large" if p <= SURE_BELOW else "middling"
    return Caption(
        f"If the true label is {name}, the loss is {size}: {loss}.",
        f"The network gave it {percent(p)}. The less it gives the true label, the larger the loss.",
    )


def _label_chooser(moment: Moment, example: int) -> str:
    story = moment.story
    run, chosen = story.run, story.targets[example]
    offered = list(range(run.classes))
    if run.classes > OFFERED:
        offered = sorted({chosen, *largest(run.outputs[example], OFFERED)})
    names = {k: escape(run.model.class_name(k)[:24]) for k in offered}
    if len(names) > 3 or len(story.targets) > 1:
        options = "".join(
            f'<option value="{k}"{" selected" if k == chosen else ""}>{name}</option>'
            for k, name in names.items()
        )
        label = "True label"
        if len(story.targets) > 1:
            label += f" of {'step' if run.every_step else 'example'} {example + 1}"
        return f'<select data-target="{example}" aria-label="{label}">{options}</select>'
    return "".join(
        f'<button data-target="0" value="{k}" '
        f'aria-pressed="{str(k == chosen).lower()}">{name}</button>'
        for k, name in names.items()
    )


def _label(moment: Moment, example: int) -> str:
    name = moment.story.run.model.class_name(moment.story.targets[example])
    return f'<span class="chip">{escape(fit(name, 170, 18)[0])}</span>'


def label_choosers(moment: Moment, step: int = 0) -> Piece:
    """The true label of a step or of each example, as a control wherever one can work."""
    story = moment.story
    examples = [step - 1] if step else range(min(len(story.targets), 6))
    chooser, foot = _label_chooser, "the true label: change it"
    if story.run.following:
        chooser, foot = _label, f"the true next {story.noun}"
    elif moment.viewport.fixed:
        chooser, foot = _label, "the true label"
    choosers = "".join(chooser(moment, k) for k in examples)
    return term("", Piece(f'<div class="switch">{choosers}</div>', 190), foot)


def _loss(moment: Moment) -> str:
    story, loss = moment.story, moment.story.get(*moment.place.computed[0])
    _, p, y = loss.inputs
    pieces = [label_choosers(moment)]
    lone = p.op.name == "sigmoid"
    if len(story.targets) > 1:
        inside = r"(y\ln ŷ + (1-y)\ln(1-ŷ))" if lone else r"\ln ŷ_{y}"
        tex = rf"\minus\frac{{1}}{{{len(story.targets)}}}\sum {inside}"
    else:
        target = story.targets[0]
        chance = moment.story.prediction.probabilities[target]
        part = (r"ŷ" if target else r"(1-ŷ)") if lone else rf"ŷ_{{{target + 1}}}"
        tex = rf"\minus\ln {part}" + (rf" = \minus\ln {chance:.3f}" if chance >= 0.0005 else "")
    values = [grid(moment, value, 3) for value in (y, p)]
    result = [DIVIDER, formula(f"L = {tex}", 268), sign("="), grid(moment, loss, 1, now=True)]
    if span(pieces + values + result) <= row_width(moment):
        pieces += values
    return row(
        moment,
        pieces + result,
        "Cross-entropy, in nats. Training changes the weights to make it smaller.",
    )


VERDICT = Phase("verdict", verdict_caption, _verdict, dense.ACTIVATE.computes)
LOSS = Phase("loss", _loss_caption, _loss)

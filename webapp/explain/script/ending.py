"""The last beats: the verdict, and the loss against a label."""

from html import escape

from webapp.drawing.wording import fit, listing, number, percent, quote
from webapp.explain.moment import Moment
from webapp.explain.script import dense
from webapp.explain.story import Phase
from webapp.explain.working.equations import fitted
from webapp.explain.working.grids import grid
from webapp.explain.working.pieces import DIVIDER, Piece, formula, row, row_width, sign, span, term
from webapp.runs.predictions import SURE_ABOVE, SURE_BELOW, Standing

BARS = 10
LONE_SOFTMAX = (
    "A softmax over one unit is always 1, whatever the input. Two classes take a sigmoid."
)


def _verdict_caption(moment: Moment) -> str:
    story = moment.story
    prediction, model = story.prediction, story.run.model
    if story.run.knows_nothing:
        words = listing([token.word for token in story.words], 2)
        return f"No verdict: the network knows none of these words ({words}), so it saw only zeros."
    p = prediction.probabilities
    if len(p) == 1:
        return LONE_SOFTMAX
    if model.untrained:
        return "This network is untrained: its weights are random, so its output is no judgement."
    best = prediction.favoured
    name = quote(model.class_name(best))
    if prediction.standing is Standing.UNSURE and prediction.is_binary:
        chance = f"{percent(p[1])} {quote(model.class_name(1))}"
        return (
            f"The sigmoid turns the score into {chance}. That is too near a half to call: unsure."
        )
    if prediction.standing is Standing.UNSURE:
        return (
            f"No class gets over half; {name} leads with {percent(p[best])}. The verdict: unsure."
        )
    how = "Softmax shares out 100%:"
    if prediction.is_binary:
        verb = "means" if best else "leaves"
        how = f"The sigmoid turns the score into {number(p[1])}, which {verb}"
    return f"{how} {percent(p[best])} for {name}. That is the verdict."


def _bars(moment: Moment) -> Piece:
    p, model = moment.story.prediction.probabilities, moment.story.run.model
    lone = moment.story.prediction.is_binary
    classes = [1, 0] if lone else sorted(range(len(p)), key=lambda k: -p[k])[:BARS]
    bars = "".join(
        f'<span class="bar"><span>{escape(fit(model.class_name(k), 120, 13)[0])}</span>'
        f'<i class="{"neg" if lone and not k else "pos"}" style="--share:{p[k]:.3f}"></i>'
        f'<b class="fresh">{number(p[k])}</b></span>'
        for k in classes
    )
    rows = min(len(classes), 5)
    width = 250 * -(-len(classes) // rows)
    body = Piece(f'<div class="bars" style="--down:{rows}">{bars}</div>', width)
    return term("", body, "ŷ and 1 − ŷ" if lone else "")


def _verdict(moment: Moment) -> str:
    run = moment.story.run
    output = run.output
    judged = not (run.knows_nothing or run.model.untrained)
    bars = [DIVIDER, _bars(moment)] if judged else []
    note = ""
    if judged and output.op.name == "sigmoid":
        low, high = (quote(run.model.class_name(k)) for k in (0, 1))
        note = (
            f"A threshold gives the label: {low} up to {SURE_BELOW}, "
            f"{high} from {SURE_ABOVE}, unsure between."
        )
    return row(moment, fitted(moment, output, bars), note)


def _loss_caption(moment: Moment) -> str:
    story = moment.story
    loss = number(moment.place.values[0].data.item())
    if len(story.targets) > 1:
        return f"Each example’s output is compared with its true label. The mean loss is {loss}."
    p = moment.story.prediction.probabilities[story.targets[0]]
    name = quote(story.run.model.class_name(story.targets[0]))
    size = "small" if p >= SURE_ABOVE else "large" if p <= SURE_BELOW else "middling"
    return (
        f"Suppose the true label is {name}. The network gave it "
        f"{percent(p)}, so the loss is {size}: {loss}."
    )


def _label_chooser(moment: Moment, example: int) -> str:
    story = moment.story
    names = [escape(story.run.model.class_name(k)[:24]) for k in range(story.run.classes)]
    chosen = story.targets[example]
    if len(names) > 3 or len(story.targets) > 1:
        options = "".join(
            f'<option value="{k}"{" selected" if k == chosen else ""}>{name}</option>'
            for k, name in enumerate(names)
        )
        label = f"True label of example {example + 1}" if len(story.targets) > 1 else "True label"
        return f'<select data-target="{example}" aria-label="{label}">{options}</select>'
    return "".join(
        f'<button data-target="0" value="{k}" '
        f'aria-pressed="{str(k == chosen).lower()}">{name}</button>'
        for k, name in enumerate(names)
    )


def _label(moment: Moment, example: int) -> str:
    name = moment.story.run.model.class_name(moment.story.targets[example])
    return f'<span class="chip">{escape(fit(name, 170, 18)[0])}</span>'


def label_choosers(moment: Moment) -> Piece:
    """The true label of each example, as a control wherever one can work."""
    examples = range(min(len(moment.story.targets), 6))
    chooser, foot = _label_chooser, "the true label: change it"
    if moment.viewport.fixed:
        chooser, foot = _label, "the true label"
    choosers = "".join(chooser(moment, k) for k in examples)
    return term("", Piece(f'<div class="switch">{choosers}</div>', 190), foot)


def _loss(moment: Moment) -> str:
    story, loss = moment.story, moment.place.values[0]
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


VERDICT = Phase("verdict", _verdict_caption, _verdict, dense.ACTIVATE.computes)
LOSS = Phase("loss", _loss_caption, _loss)

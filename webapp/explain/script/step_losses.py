"""The loss where every step has an output: each step's own, their mean, and perplexity."""

import math

from webapp.drawing.wording import count, fit, number, percent, precise
from webapp.engine.values import Value
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.ending import label_choosers
from webapp.explain.script.phrases import class_name, word_at
from webapp.explain.script.tagging import least_sure
from webapp.explain.story import Phase, Story
from webapp.explain.working.equations import WRAPS_BELOW
from webapp.explain.working.grids import grid
from webapp.explain.working.pieces import DIVIDER, boxed, formula, row, row_width, sign
from webapp.runs.predictions import perplexity

# The room that the mean takes without its terms, and that of each term.
AROUND_TERMS, TERM = 430, 84


def _mean(story: Story) -> Value:
    return story.get(len(story.layers) + 1, "L", 0)


def _mean_caption(moment: Moment) -> Caption:
    story = moment.story
    loss, run = _mean(story).data.item(), story.run
    steps = count(len(story.counted_steps), "step")
    if not run.following:
        return Caption(
            f"If these are the true tags, the loss is {number(loss)}: the mean over {steps}.",
            f"Each step has its own loss. The true label here is that of "
            f"{word_at(story, least_sure(story))}, of which the network is least sure.",
        )
    choices = number(perplexity(loss), 1)
    headline = (
        f"The loss is its mean surprise over {steps}: {number(loss)}, a perplexity of {choices}."
    )
    detail = f"It is as unsure as a fair choice among {choices} of its {run.classes:,} tokens."
    if perplexity(loss) > run.classes:
        detail = f"That is worse than a fair choice among all its {run.classes:,} tokens."
    if any(token.status == "unknown" for token in story.words):
        detail += f" The unknown {story.noun}s are left out."
    elif story.only_scores:
        worst = max(_mean(story).inputs, key=lambda loss: loss.data.item())
        detail += f" What surprised it most was {class_name(story, story.targets[worst.step - 1])}."
    else:
        detail += " This scores its own text, at temperature 1."
    return Caption(headline, detail)


def _mean_working(moment: Moment) -> str:
    story, mean = moment.story, _mean(moment.story)
    losses = mean.inputs
    most = (
        4
        if moment.viewport.working_width < WRAPS_BELOW
        else (row_width(moment) - AROUND_TERMS) / TERM
    )
    shown = losses if len(losses) <= most else losses[: max(1, int(most) - 1)]
    pieces = [grid(moment, mean, 1, now=True), sign("="), sign("(")]
    for loss in shown:
        name = story.run.model.class_name(story.targets[loss.step - 1])
        pieces += [grid(moment, loss, 1, foot=fit(name, TERM - 24, 13)[0]), sign("+")]
    if rest := losses[len(shown) :]:
        total = sum(loss.data.item() for loss in rest)
        pieces += [boxed(r"\text{the rest}", number(total), count(len(rest), "step"), "paper")]
    else:
        pieces.pop()
    pieces.append(sign(f") / {len(losses)}"))
    if not story.run.following:
        pieces += [DIVIDER, label_choosers(moment, least_sure(story))]
        return row(moment, pieces, "Each step’s loss is −ln of what it gave its true label.")
    choices = number(perplexity(mean.data.item()), 1)
    pieces += [DIVIDER, boxed("e^{L}", choices, "perplexity", "paper")]
    return row(
        moment, pieces, "Each step’s loss is its surprise: −ln of what it gave to what came."
    )


def step_caption(moment: Moment, loss: Value) -> Caption:
    """One step's loss, when it is picked."""
    story, amount = moment.story, loss.data.item()
    name = class_name(story, story.targets[loss.step - 1])
    return Caption(
        f"The loss at {word_at(story, loss.step)} is {number(amount)}.",
        f"The network gave {name} {percent(math.exp(-amount))}. "
        "The less it gives to what is true, the larger the loss.",
    )


def step_working(moment: Moment, loss: Value) -> str:
    """From the output to −ln of the true class's share."""
    output, chance = loss.inputs[1], math.exp(-loss.data.item())
    tex = rf"{moment.symbol(loss)} = \minus\ln \text{{{precise(chance)}}}"
    pieces = [label_choosers(moment, loss.step), grid(moment, output, 3), DIVIDER]
    pieces += [formula(tex, 150), sign("="), grid(moment, loss, 1, now=True, foot="in nats")]
    return row(
        moment, pieces, "Sure and right costs nothing; a half costs 0.69; 1 in 100 costs 4.6."
    )


MEAN = Phase("loss", _mean_caption, _mean_working)

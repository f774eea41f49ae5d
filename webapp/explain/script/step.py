"""The caption that ends a step: what the word did to the answer so far, and through which unit."""

import numpy as np

from webapp.drawing.wording import capitalised, number, percent
from webapp.engine.values import Array
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.phrases import (
    chance,
    class_name,
    numbered_units,
    numbers,
    old_numbers,
    reads_input,
    standing_at,
    subject,
    word_at,
)
from webapp.runs.course import JUMP, Movement, Swing, set_at
from webapp.runs.shares import output_weights

# A simple RNN’s units jump on most words, so only a jump of this size is news.
HEADLINE_JUMP = 0.9


def step_caption(moment: Moment, how: str) -> Caption:
    """`how` tells how the cell made the new state, for when there is no cause to give."""
    step, word = moment.beat.step, capitalised(subject(moment))
    story, each = moment.story, moment.shown_pass
    verb = "renews" if each.previous(step) or story.run.is_padded_first(each.layer) else "starts"
    renews = Caption(f"{word} {verb} the hidden state.", how, word)
    if len(story.run.passes) > 1:
        title = story.layer_title(each.layer)
        brief = f"{word}: {title.removeprefix('the ')}"
        renews = Caption(f"{word} {verb} the hidden state of {title}.", how, brief)
    if not story.course.follows(each.layer):
        return renews
    # The last step's answer so far is the output, which Predict has yet to ask for.
    if moment.viewport.predicting and step == moment.story.run.steps:
        return renews
    caption = _effect(moment, how)
    return caption._replace(brief=_effect_in_brief(moment)) if caption else renews


def _effect_in_brief(moment: Moment) -> str:
    story, word = moment.story, capitalised(subject(moment))
    if moment.word and moment.word.status == "unknown":
        return f"{word} is unknown."
    answer, swing = story.course.answer(moment.beat.step), story.course.swing(moment.beat.step)
    if swing is None:
        return f"{word}: {standing_at(story, answer)}" if answer.is_judgement else word
    now = chance(story, swing.followed, swing.after)
    if swing.movement is Movement.STAYS:
        return f"{word}: still {now}"
    return f"{word}: {percent(swing.before)} → {now}"


def _effect(moment: Moment, how: str) -> Caption | None:
    """What the word did to the answer so far, if there is one."""
    story, step, word = moment.story, moment.beat.step, capitalised(subject(moment))
    swing = story.course.swing(step)
    if (
        moment.word
        and reads_input(moment)
        and not story.run.into(moment.beat.layer, step).data.any()
    ):
        return _blank_word(moment, swing, how)
    if swing is None:
        answer = story.course.answer(step)
        if not answer.is_judgement:
            return None
        return Caption(f"After {subject(moment)}, the answer is {standing_at(story, answer)}.", how)
    if swing.movement is Movement.STAYS:
        return _staying(moment, swing, how)
    name = class_name(story, swing.followed)
    before, after = percent(swing.before), percent(swing.after)
    headlines = {
        Movement.TURNS: f"{word} turns the answer: from {before} {name} to {after}.",
        Movement.RISES: f"{word} raises the answer from {before} {name} to {after}.",
        Movement.FALLS: f"{word} lowers the answer from {before} {name} to {after}.",
    }
    return Caption(headlines[swing.movement], _cause(moment, swing) or how)


def movement(moment: Moment) -> str:
    """How the numbered unit that counts most has moved."""
    unit = numbered_units(moment)[0]
    was, now = _move(moment, unit)
    if was == now:
        return f"Unit {unit + 1} stays at {now}."
    return f"Unit {unit + 1} moves from {was} to {now}."


def _move(moment: Moment, unit: int) -> tuple[str, str]:
    return number(old_numbers(moment, "h")[unit]), number(numbers(moment, "h")[unit])


def _blank_word(moment: Moment, swing: Swing | None, how: str) -> Caption:
    unknown = moment.word and moment.word.status == "unknown"
    headline = f"{subject(moment)} has a vector of zeros, so it adds nothing."
    if unknown:
        headline = f"{subject(moment)} is unknown, so it adds nothing."
    if swing is None:
        return Caption(headline, how)
    if swing.movement is Movement.STAYS:
        now = chance(moment.story, swing.followed, swing.after)
        return Caption(headline, f"The answer so far stays near {now}.")
    was, now = chance(moment.story, swing.followed, swing.before), percent(swing.after)
    return Caption(headline, f"The step still runs, and that alone moves {was} to {now}.")


def _staying(moment: Moment, swing: Swing, how: str) -> Caption:
    """A word can change the memory a great deal before it changes the answer."""
    story, word = moment.story, capitalised(subject(moment))
    now = chance(story, swing.followed, swing.after)
    unit = numbered_units(moment)[0]
    was, new = _move(moment, unit)
    moved = abs(numbers(moment, "h")[unit] - old_numbers(moment, "h")[unit])
    pushes = story.course.pushes(moment.beat.step, swing.followed)
    offset = pushes is not None and abs(pushes.sum()) < abs(pushes[unit]) / 2
    if moved >= HEADLINE_JUMP:
        headline = f"{word} hardly moves the answer, but unit {unit + 1} jumps from {was} to {new}."
        if not offset:
            return Caption(headline, f"The answer so far is still {now}.")
        weight = _weight(moment, swing, unit)
        return Caption(
            headline, f"Its output weight is {weight}, but other units offset it: still {now}."
        )
    if offset and moved >= JUMP:
        how = f"Unit {unit + 1} moves from {was} to {new}, but other units offset it."
    return Caption(f"{word} changes little: still {now}.", _holding(moment, swing) or how)


def _weight(moment: Moment, swing: Swing, unit: int) -> str:
    weights = output_weights(moment.story.run, swing.followed)
    return "" if weights is None else number(weights[unit])


def _cause(moment: Moment, swing: Swing) -> str:
    """The unit that carries the change, by its share of the change in the score."""
    pushes = moment.story.course.pushes(moment.beat.step, swing.followed)
    if pushes is None:
        return ""
    along: Array = pushes * np.sign(swing.after - swing.before)
    # Under a softmax, a class can gain only because the others' scores fall.
    if along.sum() <= 0:
        return ""
    unit = int(along.argmax())
    role = "does most of it" if along[unit] > along.sum() / 2 else "pushes hardest"
    was, now = _move(moment, unit)
    if holding := _holding(moment, swing):
        return f"Unit {unit + 1} {role}, from {was} to {now}. {holding}"
    weight = _weight(moment, swing, unit)
    return (
        f"Unit {unit + 1} {role}: it moves from {was} to {now}, and its output weight is {weight}."
    )


def _holding(moment: Moment, swing: Swing) -> str:
    """The unit that does most for the present answer, if an earlier word set it."""
    story, step = moment.story, moment.beat.step
    weights, side = output_weights(story.run, swing.followed), story.course.answer(step).side
    if weights is None or side is None:
        return ""
    if side != swing.followed and not story.prediction.is_binary:
        return ""
    shares = numbers(moment, "h") * weights
    unit = int(shares.argmax() if side == swing.followed else shares.argmin())
    since = set_at(story.run, moment.shown_pass, "h", unit, step)
    if since is None or since == step or unit not in numbered_units(moment):
        return ""
    return (
        f"Unit {unit + 1} has held since {word_at(story, since)}, "
        f"and its output weight is {number(weights[unit])}."
    )

"""The beats of padding: one closed stretch of steps, forward and back."""

import numpy as np

from webapp.drawing.wording import capitalised, count, percent, rough
from webapp.engine.padding import Stretch
from webapp.engine.values import Role, Value
from webapp.explain.caption import Caption
from webapp.explain.moment import Moment
from webapp.explain.script.phrases import chance, standing_at
from webapp.explain.story import PADDING, Phase, Story
from webapp.explain.working.chips import Chip, chips
from webapp.explain.working.equations import fitted
from webapp.explain.working.grids import grid
from webapp.explain.working.pieces import row
from webapp.runs.course import NOTICEABLE
from webapp.runs.derived import gradient_key
from webapp.runs.padding import is_forgotten, padded_states, settles_after
from webapp.runs.predictions import outputs_in_padding, predict


def stretch_of(story: Story) -> Stretch:
    """For a beat that only a padded run has."""
    assert story.run.stretch
    return story.run.stretch


def _steps(story: Story) -> str:
    return f"{count(stretch_of(story).count, 'step')} of padding"


def _settling(moment: Moment) -> str:
    stretch = stretch_of(moment.story)
    if stretch.count == 1:
        return "It is a step like any other, with a word vector of its own."
    if not padded_states(stretch, moment.shown_pass, "h").any():
        return "The state stays all zeros."
    if (steps := settles_after(stretch, moment.shown_pass)) is None:
        return "Each is a real step round the loop, and the state is still moving at the end."
    return f"Each is a real step round the loop. The state stops moving after {steps:,}."


def _caption(moment: Moment) -> Caption:
    story, layer = moment.story, moment.beat.layer
    reader = story.layer_title(layer) if len(story.run.passes) > 1 else "the network"
    if layer in stretch_of(story).skipping:
        return Caption(
            f"A mask lets {reader} skip the {_steps(story)}.",
            "Its state stays as it is. But the mask ends here, so what follows gets those steps.",
        )
    if not story.run.is_padded_first(layer):
        return _after(moment, reader)
    length = stretch_of(story).count + story.run.steps
    headline = f"{capitalised(reader)} first reads {_steps(story)}, to make {length:,}."
    detail = _settling(moment)
    if story.course.follows(layer) and story.prediction.is_judgement:
        outputs = outputs_in_padding(story.run, stretch_of(story))[-1]
        start = standing_at(story, predict(story.run, 0, outputs, heard=True))
        detail += f" The first {story.noun} finds it at {start}."
    return Caption(headline, detail)


def _after(moment: Moment, reader: str) -> Caption:
    story = moment.story
    is_told = story.course.follows(moment.beat.layer) and not moment.viewport.predicting
    if not (is_told and story.prediction.is_judgement):
        return Caption(f"{capitalised(reader)} then reads {_steps(story)}.", _settling(moment))
    followed = story.course.answer(story.run.steps).followed
    before, after = _through_padding(story, followed)
    headline = f"After {_steps(story)}, the answer is still {chance(story, followed, after)}."
    if abs(after - before) >= NOTICEABLE:
        start = chance(story, followed, before)
        headline = f"After {_steps(story)}, the answer has gone from {start} to {percent(after)}."
    if is_forgotten(story.run):
        return Caption(headline, f"Padding alone gives the same: the {story.noun}s are lost in it.")
    return Caption(headline, _settling(moment))


def _through_padding(story: Story, followed: int) -> tuple[float, float]:
    """A class's probability after the last word, and in the end."""
    last = story.course.answer(story.run.steps)
    return last.probabilities[followed], story.prediction.probabilities[followed]


def moved_by_padding(story: Story) -> str:
    """For the verdict: what the padding after the words did to it, if that is much."""
    if not (story.run.stretch and story.course.exists) or story.run.stretch.before:
        return ""
    followed = story.prediction.followed
    before, after = _through_padding(story, followed)
    if abs(after - before) < NOTICEABLE:
        return ""
    stood = chance(story, followed, before)
    return f"After the last {story.noun} it stood at {stood}. The padding did the rest."


def _working(moment: Moment) -> str:
    """All that the network is fed, as a notebook would print it, and the state that is left."""
    story, stretch = moment.story, stretch_of(moment.story)
    index = story.run.model.network.padding.row if story.run.model.network.padding else 0
    filler = Chip(f"padding × {stretch.count:,}", f"index {index:,}", "unknown")
    words = Chip(count(story.run.steps, story.noun))
    fed = chips(moment, [filler, words] if stretch.before else [words, filler])
    left = [grid(moment, value, 4) for value in moment.values]
    return row(
        moment,
        [fed._replace(width=340), *left[:1]],
        "A layer without a mask cannot tell padding from a word.",
    )


def shared_loop(story: Story) -> Value | None:
    """The highest loop matrix whose gradient has a share from the padding, if any has."""
    used = story.backward.derivatives.in_padding if story.backward else {}
    loops = [W for W in used if W.role is Role.LOOP_WEIGHTS]
    return max(loops, key=lambda W: W.layer, default=None)


def _loop_gradient(story: Story) -> Value:
    W = shared_loop(story)
    assert W
    return story.get(*gradient_key(W))


def _share_caption(moment: Moment) -> Caption:
    whole = _loop_gradient(moment.story)
    words, padding = (float(np.hypot.reduce(part.data, axis=None)) for part in whole.inputs)
    headline = "The padding used the same weights, so it adds its share too."
    return Caption(
        headline,
        f"In {moment.name(whole)}, its share has the size {rough(padding)}, "
        f"and that of the {moment.story.noun}s {rough(words)}.",
    )


READ = Phase(PADDING, _caption, _working)
SHARE = Phase(
    "padding share", _share_caption, lambda m: row(m, fitted(m, _loop_gradient(m.story), []))
)

"""The order and pace of the backward pass."""

from collections.abc import Iterator

from webapp.bidi import isolated
from webapp.engine.layers import Dense
from webapp.engine.run import Pass
from webapp.explain.script import gradients
from webapp.explain.script.forward import word_seconds
from webapp.explain.story import Beat, Phase, Story
from webapp.runs.derived import gradient_key

# A headline that is new gets the time to read it. Each step after the last repeats those.
SECONDS, REPEATED_SECONDS, REACH_SECONDS = 3.7, 1.8, 4
# Up to this many beats of time steps, Play tells all in full.
UNHURRIED_BEATS = 16


def backward_beats(story: Story) -> Iterator[Beat]:
    """From the loss back to the first word, and on to the update."""
    if story.backward is None:
        return
    for layer in reversed(story.run.head):
        last = layer == len(story.layers)
        chapter = "backward" if last else f"← layer {layer}"
        for phase in _head_phases(story, layer):
            yield _beat(story, phase, chapter, SECONDS, layer, 0)
    for each in reversed(story.run.passes):
        for step in reversed(each.steps):
            yield from _step(story, each, step)
    if story.words or story.run.recurrent:
        yield Beat(gradients.REACH, "influence", REACH_SECONDS, backward=True)
    yield Beat(gradients.UPDATE, "update", SECONDS, backward=True)


def _head_phases(story: Story, layer: int) -> list[Phase]:
    if not isinstance(story.layers[layer - 1], Dense):
        return [gradients.EMBEDDING]
    phases = [gradients.ERROR if layer == len(story.layers) else gradients.SLOPE, gradients.WEIGHTS]
    if layer > 1:
        phases.append(gradients.ONWARD)
    return phases


def _step(story: Story, each: Pass, step: int) -> Iterator[Beat]:
    """One word. In a long sentence Play tells the last in full, and one beat of each other."""
    view = story.cell
    phases = list(view.backward)
    if each.layer > 1:
        phases.append(gradients.WORD_VECTOR)
    if each.previous(step):
        phases.append(view.through_time)
    long = story.run.steps * (len(view.backward) + 1) > UNHURRIED_BEATS
    hurried = long and each.following(step) is not None
    chapter = f"← {isolated(story.words[step - 1].word) if story.words else step}"
    in_full = REPEATED_SECONDS if each.following(step) else SECONDS
    for phase in phases:
        brief = word_seconds(story.run.steps - step) if phase is phases[-1] else 0
        yield _beat(story, phase, chapter, brief if hurried else in_full, each.layer, step)


def _beat(story: Story, phase: Phase, chapter: str, seconds: float, layer: int, step: int) -> Beat:
    computed = [(layer, name, step) for name in phase.computes]
    if phase.reaches:
        computed.append(gradient_key(phase.reaches(story.run, layer, step)))
    flows = tuple(story.run.values[layer, name, step] for name in phase.flows)
    return Beat(phase, chapter, seconds, layer, step, tuple(computed), True, flows)

"""The order and pace of the backward pass."""

from collections.abc import Iterator

from webapp.bidi import isolated
from webapp.engine.layers import Dense
from webapp.explain.script import gradients
from webapp.explain.script.forward import UNHURRIED_BEATS
from webapp.explain.story import Beat, Phase, Story

SECONDS = 2.2


def backward_beats(story: Story) -> Iterator[Beat]:
    """From the loss back to the first word, and on to the update."""
    for number in range(len(story.layers), story.loop, -1):
        phases = [gradients.EMBEDDING]
        if isinstance(story.layers[number - 1], Dense):
            last = number == len(story.layers)
            phases = [gradients.ERROR if last else gradients.SLOPE, gradients.WEIGHTS]
            phases += [gradients.ONWARD] * (number > 1)
        chapter = "backward" if number == len(story.layers) else f"← layer {number}"
        yield from (_beat(story, phase, chapter, SECONDS, number, 0) for phase in phases)
    for step in range(story.steps, 0, -1):
        view = story.cell
        phases = [*view.backward, *[gradients.WORD_VECTOR] * (story.loop > 1)]
        phases += [view.through_time] * (step > 1)
        hurried = story.steps * (len(view.backward) + 1) > UNHURRIED_BEATS and step < story.steps
        chapter = f"← {isolated(story.words[step - 1].word) if story.words else step}"
        for phase in phases:
            brief = 0.7 if phase is phases[-1] else 0
            yield _beat(story, phase, chapter, brief if hurried else 1.8, story.loop, step)
    if story.words or story.loop:
        yield Beat(gradients.REACH, "influence", 4, backward=True)
    yield Beat(gradients.UPDATE, "update", SECONDS, backward=True)


def _beat(story: Story, phase: Phase, chapter: str, seconds: float, layer: int, step: int) -> Beat:
    """In `computes`, `d<` is the gradient of the layer's input and `dh-` of the state before."""
    entering = story.into(layer, step)
    values = []
    for name in phase.computes:
        if name == "d<":
            values.append(story.get(entering.layer, f"d{entering.name}", entering.step))
        else:
            values.append(story.get(layer, name.rstrip("-"), step - name.endswith("-")))
    flows = tuple(story.values[layer, name, step] for name in phase.flows)
    return Beat(phase, chapter, seconds, layer, step, tuple(values), True, flows)

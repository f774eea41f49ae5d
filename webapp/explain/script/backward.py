"""The order and pace of the backward pass."""

from collections.abc import Iterator

from webapp.bidi import isolated
from webapp.engine.layers import Dense
from webapp.engine.run import Pass
from webapp.explain.script import descent, gradients
from webapp.explain.script.forward import word_seconds
from webapp.explain.story import Passage, Phase, Story
from webapp.runs.derived import gradient_key

# A headline that is new gets the time to read it. Each step after the last repeats those.
SECONDS, REPEATED_SECONDS, REACH_SECONDS = 3.7, 1.8, 4
# Up to this many beats of time steps, Play tells all in full.
UNHURRIED_BEATS = 16


def backward_passages(story: Story) -> Iterator[Passage]:
    """From the loss back to the first word, and on to the update."""
    if story.backward is None:
        return
    for layer in reversed(story.run.head):
        chapter = "backward" if layer == len(story.layers) else f"← layer {layer}"
        phases = _head_phases(story, layer)
        yield _passage(story, chapter, phases, [SECONDS] * len(phases), layer, 0)
    for each in reversed(story.run.passes):
        for step in reversed(each.steps):
            yield _step(story, each, step)
    if story.words or story.run.recurrent:
        yield Passage("influence", [gradients.REACH], [REACH_SECONDS], backward=True)
    yield Passage("update", [descent.UPDATE], [SECONDS], backward=True)


def _head_phases(story: Story, layer: int) -> list[Phase]:
    if not isinstance(story.layers[layer - 1], Dense):
        return [gradients.EMBEDDING]
    phases = [gradients.ERROR if layer == len(story.layers) else gradients.SLOPE, gradients.WEIGHTS]
    if layer > 1:
        phases.append(gradients.ONWARD)
    return phases


def _step(story: Story, each: Pass, step: int) -> Passage:
    """One word. In a long sentence Play tells the last in full, and one beat of each other."""
    view = story.cell
    phases = list(view.backward)
    if each.layer > 1:
        phases.append(gradients.WORD_VECTOR)
    if each.previous(step):
        phases.append(view.through_time)
    long = story.run.steps * (len(view.backward) + 1) > UNHURRIED_BEATS
    seconds = [REPEATED_SECONDS if each.following(step) else SECONDS] * len(phases)
    if long and each.following(step) is not None:
        seconds = [0] * (len(phases) - 1) + [word_seconds(story.run.steps - step)]
    chapter = f"← {isolated(story.words[step - 1].word) if story.words else step}"
    return _passage(story, chapter, phases, seconds, each.layer, step)


def _passage(
    story: Story, chapter: str, phases: list[Phase], seconds: list[float], layer: int, step: int
) -> Passage:
    reached = {
        place: (gradient_key(phase.reaches(story.run, layer, step)),)
        for place, phase in enumerate(phases)
        if phase.reaches
    }
    return Passage(chapter, phases, seconds, layer, step, backward=True, also_computed=reached)

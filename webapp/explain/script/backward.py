"""The order and pace of the backward pass."""

from collections.abc import Iterator

from webapp.bidi import isolated
from webapp.engine.layers import Dense
from webapp.engine.run import Pass
from webapp.explain.script import descent, gradients, padding
from webapp.explain.script.forward import word_seconds
from webapp.explain.story import Passage, Phase, Story
from webapp.runs.derived import gradient_key

# A headline that is new gets the time to read it. Each step after the last repeats those.
SECONDS, REPEATED_SECONDS, REACH_SECONDS, ERROR_SECONDS = 3.7, 1.8, 4, 0.8
# Up to this many beats of time steps, Play tells all in full.
UNHURRIED_BEATS = 16


def backward_passages(story: Story) -> Iterator[Passage]:
    """From the loss back to the first word, and on to the update."""
    if story.backward is None:
        return
    run = story.run
    for step in story.counted_steps[::-1] or [0]:
        yield from (_head(story, layer, step) for layer in reversed(run.head))
    for each in reversed(run.passes):
        steps = story.reached_steps(each)
        yield from (_step(story, each, step, steps[-1]) for step in reversed(steps))
    if padding.shared_loop(story):
        yield Passage("← padding", [padding.SHARE], [SECONDS], backward=True)
    if (story.words or run.recurrent) and not (run.every_step or run.both_ways):
        yield Passage("influence", [gradients.REACH], [REACH_SECONDS], backward=True)
    yield Passage("update", [descent.UPDATE], [SECONDS], backward=True)


def _head(story: Story, layer: int, step: int) -> Passage:
    """Play tells the last step's output in full, and only the error of each other."""
    is_last = layer == len(story.layers)
    phases = [gradients.ERROR if is_last else gradients.SLOPE, gradients.WEIGHTS]
    if not isinstance(story.layers[layer - 1], Dense):
        phases = [gradients.EMBEDDING]
    # A state that has an output of its own also feeds the next step, so its gradient must wait.
    elif layer > 1 and not (step and layer == story.run.head[0]):
        phases.append(gradients.ONWARD)
    seconds: list[float] = [SECONDS] * len(phases)
    if step and step != story.counted_steps[-1]:
        seconds = [ERROR_SECONDS if phase is gradients.ERROR else 0 for phase in phases]
    chapter = "backward" if is_last else f"← layer {layer}"
    return _passage(story, chapter, phases, seconds, layer, step)


def _step(story: Story, each: Pass, step: int, last: int) -> Passage:
    """One word. In a long sentence Play tells the last in full, and one beat of each other."""
    run, view = story.run, story.views[each.layer]
    phases = list(view.backward)
    if step == last and (run.summary(each.layer) or not story.course.follows(each.layer)):
        phases.insert(0, gradients.ARRIVAL)
    if each.layer == run.passes[0].layer > 1:
        phases.append(gradients.WORD_VECTOR)
    if each.previous(step):
        phases.append(view.through_time)
    long = run.steps * len(run.passes) * (len(view.backward) + 1) > UNHURRIED_BEATS
    seconds = [SECONDS if step == last else REPEATED_SECONDS] * len(phases)
    if long and step != last:
        seconds = [0] * (len(phases) - 1) + [word_seconds(abs(last - step))]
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

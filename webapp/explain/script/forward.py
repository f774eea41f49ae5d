"""The order and pace of the forward pass."""

from collections.abc import Iterator

from webapp.engine.layers import Dense
from webapp.explain.script import dense, ending, opening
from webapp.explain.story import Beat, Phase, Story

# Up to this many beats of time steps, Play tells all in full. Past it, only the first eight or so.
UNHURRIED_BEATS = 16


def forward_beats(story: Story) -> Iterator[Beat]:
    """From the sentence to the loss."""
    beats = len(story.cell.phases) + 1 if story.loop else 0
    hurried = story.steps * beats > UNHURRIED_BEATS
    seconds = 1.15 if hurried else 1.5 if story.loop else 2.2
    if story.words:
        yield Beat(opening.SPLIT, "words", seconds)
        if len(story.words) < len(story.reading.tokens):
            yield Beat(opening.STOP, "words", seconds)
        yield Beat(opening.VOCABULARY, "words", seconds)
    if story.loop:
        for step in range(1, story.steps + 1):
            yield from _step(story, step, 0 if hurried and step > max(1, 8 // beats) else seconds)
    else:
        chapter = "counts" if story.words else "input"
        yield Beat(opening.COUNT, chapter, seconds, values=(story.signal(0),))
    for number, layer in enumerate(story.layers[story.loop :], story.loop + 1):
        phases = [dense.SCORE, dense.ACTIVATE] if isinstance(layer, Dense) else [dense.SUM_VECTORS]
        last = number == len(story.layers)
        if last and story.reading.run.classes:
            phases[-1] = ending.VERDICT
        for phase in phases:
            chapter = "output" if last else f"layer {number}"
            if phase is ending.VERDICT:
                yield _beat(story, phase, "verdict", 3.5, number, 0)
            else:
                yield _beat(story, phase, chapter, seconds, number, 0)
    if story.loss:
        yield Beat(ending.LOSS, "loss", seconds, len(story.layers) + 1, 0, (story.loss,))


def _step(story: Story, step: int, seconds: float) -> Iterator[Beat]:
    """One word. At zero seconds, Play shows only its last beat."""
    loop = story.loop
    chapter = story.words[step - 1].word if story.words else f"t = {step}"
    entering = tuple(story.signal(layer, step) for layer in range(loop))
    yield Beat(opening.ENCODE, chapter, seconds, loop, step, entering)
    *phases, last = story.cell.phases
    for phase in phases:
        yield _beat(story, phase, chapter, seconds, loop, step)
    yield _beat(story, last, chapter, seconds or (0.85 if step <= 30 else 0.75), loop, step)


def _beat(story: Story, phase: Phase, chapter: str, seconds: float, layer: int, step: int) -> Beat:
    values = tuple(filter(None, (story.values.get((layer, name, step)) for name in phase.computes)))
    return Beat(phase, chapter, seconds, layer, step, values)

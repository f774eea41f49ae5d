"""The order and pace of the forward pass."""

from collections.abc import Iterator

from webapp.engine.layers import Dense
from webapp.explain.script import dense, ending, opening
from webapp.explain.story import Beat, Phase, Story

# Up to this many beats of time steps, Play tells all in full. Past it, only the first eight or so.
UNHURRIED_BEATS = 16
UNHURRIED_OPENING = 8
FEEDFORWARD_SECONDS, RECURRENT_SECONDS, HURRIED_SECONDS, VERDICT_SECONDS = 2.2, 1.5, 1.15, 3.5
# A word that Play shows in one beat, and one so far into a long sentence that it goes quicker.
WORD_SECONDS, LATE_WORD_SECONDS, LATE_STEP = 0.85, 0.75, 30


def forward_beats(story: Story) -> Iterator[Beat]:
    """From the sentence to the loss."""
    run = story.run
    seconds, told_steps = FEEDFORWARD_SECONDS, run.steps
    if run.recurrent:
        seconds, per_step = RECURRENT_SECONDS, len(story.cell.phases) + 1
        if run.steps * per_step > UNHURRIED_BEATS:
            seconds, told_steps = HURRIED_SECONDS, max(1, UNHURRIED_OPENING // per_step)
    if story.words:
        yield Beat(opening.SPLIT, "words", seconds)
        if len(story.words) < len(run.tokens):
            yield Beat(opening.STOP, "words", seconds)
        yield Beat(opening.VOCABULARY, "words", seconds)
    for each in run.passes:
        for place, step in enumerate(each.steps):
            yield from _step(story, each.layer, step, seconds if place < told_steps else 0)
    if not run.recurrent:
        chapter = "counts" if story.words else "input"
        yield Beat(opening.COUNT, chapter, seconds, values=(run.signal(0),))
    yield from _head(story, seconds)
    if story.loss:
        yield Beat(ending.LOSS, "loss", seconds, len(story.layers) + 1, 0, (story.loss,))


def _head(story: Story, seconds: float) -> Iterator[Beat]:
    for number in story.run.head:
        layer = story.layers[number - 1]
        phases = [dense.SCORE, dense.ACTIVATE] if isinstance(layer, Dense) else [dense.SUM_VECTORS]
        last = number == len(story.layers)
        if last and story.run.classes:
            phases[-1] = ending.VERDICT
        for phase in phases:
            chapter = "output" if last else f"layer {number}"
            if phase is ending.VERDICT:
                yield _beat(story, phase, "verdict", VERDICT_SECONDS, number, 0)
            else:
                yield _beat(story, phase, chapter, seconds, number, 0)


def _step(story: Story, layer: int, step: int, seconds: float) -> Iterator[Beat]:
    """One word. At zero seconds, Play shows only its last beat."""
    chapter = story.words[step - 1].word if story.words else f"t = {step}"
    entering = tuple(story.run.signal(below, step) for below in range(layer))
    yield Beat(opening.ENCODE, chapter, seconds, layer, step, entering)
    *phases, last = story.cell.phases
    for phase in phases:
        yield _beat(story, phase, chapter, seconds, layer, step)
    brief = WORD_SECONDS if step <= LATE_STEP else LATE_WORD_SECONDS
    yield _beat(story, last, chapter, seconds or brief, layer, step)


def _beat(story: Story, phase: Phase, chapter: str, seconds: float, layer: int, step: int) -> Beat:
    values = tuple(
        filter(None, (story.run.values.get((layer, name, step)) for name in phase.computes))
    )
    return Beat(phase, chapter, seconds, layer, step, values)

"""The order and pace of the forward pass."""

from collections.abc import Iterator

import numpy as np

from webapp.engine.layers import Dense
from webapp.engine.run import Pass
from webapp.explain.script import dense, ending, opening
from webapp.explain.story import Beat, Phase, Story

# The least that a beat takes. One that teaches stays until its headline can be read.
SECONDS, FEEDFORWARD_SECONDS, VERDICT_SECONDS = 1.2, 2.2, 10.0
# A word that Play shows in one beat, by how many words have gone before it.
WORD_SECONDS = ((30, 0.75), (12, 1.2), (0, 1.6))
# A simple RNN's sentence of up to so many words has time for two of them in full.
SHORT = 4


def forward_beats(story: Story) -> Iterator[Beat]:
    """From the sentence to the loss."""
    run = story.run
    seconds = SECONDS if run.recurrent else FEEDFORWARD_SECONDS
    if story.words:
        yield Beat(opening.SPLIT, "words", SECONDS, teaches=True)
        if len(story.words) < len(run.tokens):
            yield Beat(opening.STOP, "words", seconds, teaches=True)
        yield Beat(opening.VOCABULARY, "words", seconds, teaches=True)
    for each in run.passes:
        yield from _pass(story, each)
    if not run.recurrent:
        chapter = "counts" if story.words else "input"
        yield Beat(opening.COUNT, chapter, seconds, computed=(run.signal(0).key,), teaches=True)
    for beat in _head(story, seconds):
        # The verdict stays long enough for all of its caption, which is costly.
        yield beat._replace(teaches=beat.phase is not ending.VERDICT)
    if story.loss:
        layer = len(story.layers) + 1
        yield Beat(ending.LOSS, "loss", seconds, layer, 0, (story.loss.key,), teaches=True)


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


def _pass(story: Story, each: Pass) -> Iterator[Beat]:
    """Play tells a step or two in full, and shows only the last beat of each other."""
    told = _told_in_full(story, each)
    for place, step in enumerate(each.steps):
        seconds = SECONDS if step in told else 0
        *parts, last = _step(story, each.layer, step, seconds)
        for beat in parts:
            # The first state is all zeros, so the memory is still news at the second step.
            is_news = step == told[0] or (step in told and beat is parts[-1])
            yield beat._replace(teaches=True) if is_news else beat
        yield last._replace(seconds=word_seconds(place), teaches=step in told and place == 0)


def word_seconds(gone: int) -> float:
    """How long Play stays on a word, when so many have gone before it."""
    return next(seconds for earlier, seconds in WORD_SECONDS if gone >= earlier)


def _told_in_full(story: Story, each: Pass) -> range | list[int]:
    """The first step has no memory to show, and gates are best seen where they do something."""
    run, steps = story.run, each.steps
    if len(steps) == 1:
        return steps
    if not story.cell.gates:
        return steps[:2] if len(steps) <= SHORT else steps[1:2]

    def at_stake(step: int) -> tuple[float, float]:
        now, before = run.signal(each.layer, step).data, run.remembered(each.layer, step).data
        change = float(np.abs(now - before).sum())
        return change * float(np.abs(before).sum()), change

    return [max(steps[1:SHORT], key=at_stake)]


def _step(story: Story, layer: int, step: int, seconds: float) -> Iterator[Beat]:
    chapter = story.words[step - 1].word if story.words else f"t = {step}"
    entering = tuple(story.run.signal(below, step).key for below in range(layer))
    yield Beat(opening.ENCODE, chapter, seconds, layer, step, entering)
    for phase in story.cell.phases:
        yield _beat(story, phase, chapter, seconds, layer, step)


def _beat(story: Story, phase: Phase, chapter: str, seconds: float, layer: int, step: int) -> Beat:
    keys = ((layer, name, step) for name in phase.computes)
    return Beat(phase, chapter, seconds, layer, step, tuple(filter(story.run.values.get, keys)))

"""The order and pace of the forward pass."""

from collections.abc import Iterator

import numpy as np

from webapp.engine.layers import Dense
from webapp.engine.run import Pass
from webapp.engine.values import Value
from webapp.explain.script import dense, ending, opening
from webapp.explain.story import Passage, Phase, Story

# The least that a beat takes. One that teaches stays until its headline can be read.
SECONDS, FEEDFORWARD_SECONDS, VERDICT_SECONDS = 1.2, 2.2, 10.0
# A word that Play shows in one beat, by how many words have gone before it.
WORD_SECONDS = ((30, 0.75), (12, 1.2), (0, 1.4))
# A simple RNN's sentence of up to so many words has time for two of them in full.
SHORT = 4


def forward_passages(story: Story) -> Iterator[Passage]:
    """From the sentence to the loss."""
    run = story.run
    seconds = SECONDS if run.recurrent else FEEDFORWARD_SECONDS
    if story.words:
        yield _teaching(opening.SPLIT, "words", SECONDS)
        if len(story.words) < len(run.tokens):
            yield _teaching(opening.STOP, "words", seconds)
        yield _teaching(opening.VOCABULARY, "words", seconds)
    for each in run.passes:
        yield from _pass(story, each)
    if not run.recurrent:
        chapter = "counts" if story.words else "input"
        yield _teaching(opening.COUNT, chapter, seconds, computed=run.signal(0))
    yield from _head(story, seconds)
    if story.loss:
        yield _teaching(ending.LOSS, "loss", seconds, len(story.layers) + 1, story.loss)


def _teaching(
    phase: Phase, chapter: str, seconds: float, layer: int = 0, computed: Value | None = None
) -> Passage:
    """One beat outside time, which tells something new."""
    also = {0: (computed.key,)} if computed else {}
    return Passage(chapter, [phase], [seconds], layer, teaching=[0], also_computed=also)


def _head(story: Story, seconds: float) -> Iterator[Passage]:
    for number in story.run.head:
        layer = story.layers[number - 1]
        phases = [dense.SCORE, dense.ACTIVATE] if isinstance(layer, Dense) else [dense.SUM_VECTORS]
        last = number == len(story.layers)
        if last and story.run.classes:
            phases[-1] = ending.VERDICT
        for phase in phases:
            if phase is ending.VERDICT:
                # It stays long enough for all of its caption, which is costly.
                yield Passage("verdict", [phase], [VERDICT_SECONDS], number)
            else:
                yield _teaching(phase, "output" if last else f"layer {number}", seconds, number)


def _pass(story: Story, each: Pass) -> Iterator[Passage]:
    """Play tells a step or two in full, and shows only the last beat of each other."""
    told, phases = _told_in_full(story, each), [opening.ENCODE, *story.cell.phases]
    last = len(phases) - 1
    for gone, step in enumerate(each.steps):
        seconds = [SECONDS if step in told else 0] * last + [word_seconds(gone)]
        teaching = []
        if step == told[0]:
            teaching = list(range(last if gone else last + 1))
        elif step in told:
            # The first state is all zeros, so the memory is still news at the second step.
            teaching = [last - 1]
        chapter = story.words[step - 1].word if story.words else f"t = {step}"
        entering = {0: tuple(story.run.signal(below, step).key for below in range(each.layer))}
        yield Passage(
            chapter, phases, seconds, each.layer, step, teaching=teaching, also_computed=entering
        )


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

"""The order and pace of the forward pass."""

from collections.abc import Iterator

import numpy as np

from webapp.engine.layers import Dense
from webapp.engine.run import PADDING_TOTAL, Pass
from webapp.engine.values import Key, Value
from webapp.explain.script import dense, ending, opening, padding, step_losses, tagging, writing
from webapp.explain.story import PADDING, Passage, Phase, Story
from webapp.runs.writing import Origin

# The least that a beat takes. One that teaches stays until its headline can be read.
SECONDS, FEEDFORWARD_SECONDS, VERDICT_SECONDS = 1.2, 2.2, 10.0
# A word that Play shows in one beat, by how many words have gone before it.
WORD_SECONDS = ((30, 0.75), (12, 1.2), (0, 1.4))
# Where a word has several beats, the share of that time for each of its layers.
LAYER_SHARE = 0.6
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
    yield from _in_time(story)
    if not run.recurrent:
        chapter = "counts" if story.words else "input"
        yield _teaching(opening.COUNT, chapter, seconds, 0, run.signal(0))
    if not story.outputs_in_time:
        yield from _head(story, seconds)
    elif not story.only_scores:
        summary = writing.TEXT if run.model.writes and story.words else tagging.TAGS
        yield Passage("verdict", [summary], [VERDICT_SECONDS], len(story.layers))
    if story.loss and run.every_step:
        yield _mean_loss(story, story.loss)
    elif story.loss:
        yield _teaching(ending.LOSS, "loss", seconds, len(story.layers) + 1, story.loss)


def _teaching(
    phase: Phase, chapter: str, seconds: float, layer: int = 0, *computed: Value
) -> Passage:
    """One beat outside time, which tells something new."""
    also = {0: tuple(value.key for value in computed)}
    return Passage(chapter, [phase], [seconds], layer, teaching=[0], also_computed=also)


def _head(story: Story, seconds: float) -> Iterator[Passage]:
    run = story.run
    if run.head and run.recurrent and run.model.network.summary == "mean of steps":
        yield _teaching(opening.AVERAGE, "output", seconds, run.head[0], *run.summaries)
    if run.head and run.recurrent and run.passes[-1].cell.backward:
        yield _teaching(opening.JOIN, "output", seconds, run.head[0], run.into(run.head[0]))
    for number in run.head:
        layer = story.layers[number - 1]
        phases = [dense.SCORE, dense.ACTIVATE] if isinstance(layer, Dense) else [dense.SUM_VECTORS]
        last = number == len(story.layers)
        if last and run.classes:
            phases[-1] = ending.VERDICT
        for phase in phases:
            if phase is ending.VERDICT:
                # It stays long enough for all of its caption, which is costly.
                yield Passage("verdict", [phase], [VERDICT_SECONDS], number)
            else:
                yield _teaching(phase, "output" if last else f"layer {number}", seconds, number)


def _in_time(story: Story) -> Iterator[Passage]:
    """Each word rises through all layers in turn, unless one of them must wait for the last."""
    run = story.run
    told = {each.layer: _told_in_full(story, each) for each in run.passes}
    heads = run.head if run.every_step else ()
    if run.both_ways:
        for each in run.passes:
            yield from _padding(story, [each], first=True)
            yield from (_step(story, each, step, told[each.layer]) for step in each.steps)
            yield from _padding(story, [each], first=False)
    else:
        yield from _padding(story, run.passes, first=True)
    for step in range(1, run.steps + 1):
        if not run.both_ways:
            yield from (_step(story, each, step, told[each.layer]) for each in run.passes)
        yield from (_output(story, layer, step) for layer in heads)
    if not run.both_ways:
        yield from _padding(story, run.passes, first=False)


def _padding(story: Story, passes: list[Pass], *, first: bool) -> Iterator[Passage]:
    """A beat for each layer that reads the padding now: before the words, or else after them."""
    run = story.run
    for layer, cell, _ in passes if run.stretch else ():
        if run.is_padded_first(layer) != first:
            continue
        made = [(layer, name, 0) for name in cell.state_names if first]
        summary = run.summary(layer)
        if summary and summary.op.name == "carry" and not first:
            made.append(summary.key)
        made += [key for key in [(layer, PADDING_TOTAL, 0)] if key in run.values]
        also = {0: tuple(made)}
        yield Passage(PADDING, [padding.READ], [SECONDS], layer, teaching=[0], also_computed=also)


def _chapter(story: Story, step: int) -> str:
    return story.words[step - 1].word if story.words else f"t = {step}"


def _step(story: Story, each: Pass, step: int, told: range | list[int]) -> Passage:
    """Play tells a step or two in full, and shows only the last beat of each other."""
    run, gone = story.run, each.steps.index(step)
    is_lowest = run.model.network.level(each.layer) == 1
    phases = [opening.ENCODE if is_lowest else opening.RISE, *story.views[each.layer].phases]
    last, share = len(phases) - 1, LAYER_SHARE if len(run.passes) > 1 or run.every_step else 1
    seconds = [SECONDS if step in told else 0] * last + [round(word_seconds(gone) * share, 2)]
    teaching = []
    if told and step == told[0]:
        teaching = list(range(last if gone else last + 1))
    elif step in told:
        # The first state is all zeros, so the memory is still news at the second step.
        teaching = [last - 1]
    elif not gone and each.layer != run.passes[0].layer:
        seconds[0], teaching = SECONDS, [0]
    entering = {0: _entering(story, each, step)}
    return Passage(
        _chapter(story, step),
        phases,
        seconds,
        each.layer,
        step,
        teaching=teaching,
        also_computed=entering,
    )


def _entering(story: Story, each: Pass, step: int) -> tuple[Key, ...]:
    """What has to be made for a layer to read, and was not made for one before it."""
    run = story.run
    if each.layer == run.passes[0].layer:
        return tuple(run.signal(below, step).key for below in range(each.layer))
    is_joined = story.layers[each.layer - 2].backward
    return (run.into(each.layer, step).key,) if is_joined else ()


def _output(story: Story, layer: int, step: int) -> Passage:
    """One layer of a step's own output. Play shows its last beat, and all of the first step's."""
    run, phases = story.run, [dense.SCORE, dense.ACTIVATE]
    also: dict[int, tuple[Key, ...]] = {}
    if story.layers[layer - 2].backward:
        phases, also = [opening.JOIN, *phases], {0: (run.into(layer, step).key,)}
    is_last, is_new = layer == len(story.layers), step == 1
    if is_last and run.classes:
        phases[-1] = writing.GUESS if run.model.writes else tagging.TAG
    if is_last and step <= len(run.following):
        phases.append(writing.NEXT)
        is_new |= step == run.typed + 1
        if run.following[step - 1].origin is Origin.TYPED:
            also[len(phases) - 1] = _loss_keys(story, step)
    share = 1 if run.following else LAYER_SHARE
    seconds = [0.0] * len(phases)
    seconds[-1] = round(word_seconds(step - 1) * share, 2) if is_last else 0
    teaching = []
    if is_last and is_new:
        teaching = [k for k, phase in enumerate(phases) if phase is not dense.SCORE]
    for place in teaching:
        seconds[place] = SECONDS
    return Passage(
        _chapter(story, step), phases, seconds, layer, step, teaching=teaching, also_computed=also
    )


def _loss_keys(story: Story, step: int) -> tuple[Key, ...]:
    loss = story.step_loss(step)
    return (loss.inputs[-1].key, loss.key) if loss else ()


def _mean_loss(story: Story, mean: Value) -> Passage:
    """It also brings the losses of the steps that have shown none."""
    shown = sum(each.origin is Origin.TYPED for each in story.run.following)
    keys = [key for step in story.counted_steps if step > shown for key in _loss_keys(story, step)]
    also = {0: (*keys, mean.key)}
    return Passage(
        "loss", [step_losses.MEAN], [SECONDS], mean.layer, teaching=[0], also_computed=also
    )


def word_seconds(gone: int) -> float:
    """How long Play stays on a word, when so many have gone before it."""
    return next(seconds for earlier, seconds in WORD_SECONDS if gone >= earlier)


def _told_in_full(story: Story, each: Pass) -> range | list[int]:
    """The first step has no memory to show, and gates are best seen where they do something.

    In a network of another shape, Play keeps its time for what that adds.
    """
    run, steps = story.run, each.steps
    if len(run.passes) > 1 or run.every_step:
        return []
    if len(steps) == 1:
        return steps
    if not story.gated:
        return steps[:2] if len(steps) <= SHORT else steps[1:2]

    def at_stake(step: int) -> tuple[float, float]:
        now, before = run.signal(each.layer, step).data, run.remembered(each.layer, step).data
        change = float(np.abs(now - before).sum())
        return change * float(np.abs(before).sum()), change

    return [max(steps[1:SHORT], key=at_stake)]

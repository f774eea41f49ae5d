"""A recipe in, a storyboard out: an outline of all the beats, and frames for those asked for."""

from itertools import groupby

import msgspec
import numpy as np

from webapp.engine.layers import Embedding
from webapp.errors import Refusal
from webapp.explain.address import Address
from webapp.explain.cells import VIEWS
from webapp.explain.notation import STYLES, Notation
from webapp.explain.picture import Picture
from webapp.explain.request import Recipe, Room, StoryboardRequest
from webapp.explain.script.forward import forward_beats
from webapp.explain.stage import draw
from webapp.explain.story import Moment, Story
from webapp.explain.wording import fit, listing
from webapp.models.catalogue import Choice, choose
from webapp.reading import Reading, read


class Chapter(msgspec.Struct, array_like=True):
    """A run of beats under one mark of the scrubber. `step` is 0 outside time."""

    title: str
    first: int
    step: int


class Outline(msgspec.Struct):
    """What the page knows of a run before it has any frame."""

    model: str
    title: str
    reason: str
    notice: str
    parameters: int
    targets: list[int]
    seconds: list[float]
    chapters: list[Chapter]
    verdict_beat: int
    # The state, a row per unit and a column per step, scaled to within ±1.
    overview: list[list[float]]


class Frame(msgspec.Struct):
    """One beat, ready to show. `working` is HTML in which users' text is escaped."""

    beat: int
    caption: str
    working: str
    picture: Picture


class Storyboard(msgspec.Struct):
    """The reply to a `StoryboardRequest`."""

    outline: Outline | None
    frames: list[Frame]


def storyboard(request: StoryboardRequest) -> Storyboard:
    """Run the recipe and draw the beats."""
    choice = choose(request.model, request.sentence, feedforward=request.page == "feedforward")
    story = tell(request, choice)
    beats = dict.fromkeys(min(beat, len(story.beats) - 1) for beat in request.beats)
    return Storyboard(
        _outline(story, choice) if request.outline else None,
        [frame(story, beat, request.room) for beat in beats],
    )


def tell(recipe: Recipe, choice: Choice) -> Story:
    """The story of a recipe run through a model."""
    network = choice.model.network
    before = network.layers[: max(0, network.depth_in_time - 1)]
    if not all(isinstance(layer, Embedding) for layer in before):
        raise Refusal(
            "The stage draws one recurrent layer, with at most an embedding before it. "
            "Remove the other layers before it, or run this model with “unrolled trace”."
        )
    reading = read(choice.model, recipe.sentence, recipe.inputs, recipe.initial_state)
    targets = _targets(reading, recipe.target)
    symbols = VIEWS[network.cell.kind].symbols if network.cell else {}
    story = Story(
        reading,
        Notation(STYLES[recipe.notation], network, symbols),
        targets,
        reading.loss(targets) if targets else None,
        [Address.parse(text) for text in recipe.pinned],
    )
    story.beats = list(forward_beats(story))
    return story


def frame(story: Story, beat: int, room: Room) -> Frame:
    """One beat of a story."""
    moment = Moment(story, beat, room)
    phase = moment.beat.phase
    return Frame(beat, phase.caption(moment), phase.working(moment), draw(moment))


def _targets(reading: Reading, given: list[int]) -> list[int]:
    """The true labels: those given, or else the classes that the network favours."""
    run = reading.run
    if not run.classes or reading.knows_nothing or run.output.step:
        return []
    outputs = run.outputs
    lone = outputs.shape[1] < run.classes
    favoured = (outputs[:, 0] >= 1 / 2).astype(int) if lone else outputs.argmax(axis=1)
    return given or favoured.tolist()


def _outline(story: Story, choice: Choice) -> Outline:
    reading = story.reading
    chapters, first = [], 0
    for (title, step), beats in groupby(story.beats, lambda beat: (beat.chapter, beat.step)):
        chapters.append(Chapter(fit(title, 130, 13)[0], first, step))
        first += sum(1 for _ in beats)
    overview = []
    if story.loop:
        states = np.concatenate([state.data for state in reading.run.states]).T
        overview = (states / max(1.0, np.abs(states).max())).round(2).tolist()
    notice = ""
    if reading.knows_nothing:
        words = listing([token.word for token in story.words], 2)
        notice = f"No verdict: this network knows none of these words ({words})."
    return Outline(
        model=choice.name,
        title=reading.model.name or "Your network",
        reason=choice.reason,
        notice=notice,
        parameters=reading.model.network.parameters,
        targets=story.targets,
        seconds=[beat.seconds for beat in story.beats],
        chapters=chapters,
        verdict_beat=story.born[reading.run.output],
        overview=overview,
    )

"""A recipe in, a storyboard out: an outline of all the beats, and frames for those asked for."""

import msgspec

from webapp.bidi import isolated, quotations_isolated
from webapp.drawing.picture import Picture
from webapp.drawing.wording import fit, listing, one_line
from webapp.engine.values import Role
from webapp.explain.badges import Badge, badges
from webapp.explain.moment import Moment
from webapp.explain.recipe import StoryboardRequest
from webapp.explain.script import pace
from webapp.explain.script.phrases import subject
from webapp.explain.script.portraits import portraits
from webapp.explain.script.step_losses import step_caption, step_working
from webapp.explain.script.tagging import TAG
from webapp.explain.script.unread import dropped_faces
from webapp.explain.script.verdict import LONE_SOFTMAX
from webapp.explain.script.writing import GUESS
from webapp.explain.selection import Selection
from webapp.explain.stage.scene import draw
from webapp.explain.story import Story
from webapp.explain.story_cache import cached_story
from webapp.explain.working.sums import sum_caption, sum_working
from webapp.explain.working.weights import weight_caption, weight_working
from webapp.models.address import Address
from webapp.models.catalogue import Choice
from webapp.runs.writing import Origin

HOW_TO_REVEAL = "Press → to reveal it."


class Chapter(msgspec.Struct, array_like=True):
    """A run of beats under one mark of the scrubber. `step` is 0 outside time."""

    title: str
    first: int
    step: int
    layer: int


class Outline(msgspec.Struct):
    """What the page knows of a run before it has any frame."""

    model: str
    title: str
    reason: str
    notice: str
    badges: list[Badge]
    # The input as it can be typed, when it is numbers.
    numbers: str | None
    parameters: int
    targets: list[int]
    seconds: list[float]
    chapters: list[Chapter]
    verdict_beat: int
    loss: float | None
    # What each unit responds to, by layer and unit. Layer 0 is the input, and is empty.
    portraits: list[list[str]]
    # Unknown words, each with its nearest known spelling.
    spellings: list[tuple[str, str]]
    # The sentence as it was typed but for those spellings; empty if there are none.
    corrected: str
    # A writer's tokens after those typed, by their places in the vocabulary. None for any other.
    written: list[int] | None
    typed: int


class Frame(msgspec.Struct):
    """One beat, ready to show. `working` is HTML in which users' text is escaped."""

    beat: int
    caption: str
    working: str
    picture: Picture
    # The address of the number being explained, and its amount if it is a weight.
    selected: str | None = None
    weight: float | None = None
    # What “Predict, then reveal” asks in the caption's place, if the beat computes anything.
    question: str | None = None
    # Whether the notation shows the picked weight with the opposite of its stored sign.
    negated: bool = False
    # A quieter second sentence under the caption.
    detail: str = ""
    # What stands for both while Play hurries through the beat, if it does.
    brief: str = ""


class Storyboard(msgspec.Struct):
    """The reply to a `StoryboardRequest`."""

    outline: Outline | None
    frames: list[Frame]


def storyboard(request: StoryboardRequest) -> Storyboard:
    """Run the recipe and draw the beats."""
    with cached_story(request) as (choice, story):
        first = picking(Moment(story, 0, request.viewport), request.select)
        beats = dict.fromkeys(min(beat, len(story.beats) - 1) for beat in request.beats)
        if request.at_verdict:
            beats = {story.verdict_beat: None}
        return Storyboard(
            outline_of(story, choice) if request.outline else None,
            [frame(first.at(beat)) for beat in beats],
        )


def picking(moment: Moment, address: str | None) -> Moment:
    """The moment with a number picked, if one is, and its units brought into view."""
    if not address:
        return moment
    at = Address.parse(address)
    story = moment.story.pinning([*moment.story.pinned, at])
    return Moment(story, moment.index, moment.viewport, Selection.find(story, at))


def frame(moment: Moment) -> Frame:
    """One beat of a story, or in its place the explanation of a picked number."""
    beat, selection, weight = moment.index, moment.selection, None
    if selection is None:
        phase, question = moment.beat.phase, question_of(moment)
        caption = phase.caption(moment)
        return Frame(
            beat,
            caption.headline,
            phase.working(moment),
            draw(moment),
            question=question and f"{question} {HOW_TO_REVEAL}",
            detail=caption.detail,
            brief=pace.while_playing(moment, caption),
        )
    number = selection.number
    # A number picked before its time is shown as it will be.
    moment = moment.at(max(beat, moment.story.script.beat_of(number.value) or 0))
    if selection.is_weight:
        caption, working = weight_caption(moment, number), weight_working(moment, number)
        weight = number.amount
    elif number.value is moment.story.loss:
        phase = moment.place.phase
        caption, working = phase.caption(moment), phase.working(moment)
    elif number.value.role is Role.LOSS:
        caption, working = step_caption(moment, number.value), step_working(moment, number.value)
    else:
        caption, working = sum_caption(moment, selection), sum_working(moment, selection)
    return Frame(
        beat,
        caption.headline,
        working,
        draw(moment),
        number.address,
        weight,
        negated=moment.story.notation.negates(number.value),
        detail=caption.detail,
    )


def question_of(moment: Moment) -> str | None:
    """What Predict asks, if the beat computes anything."""
    beat = moment.beat
    if not moment.values:
        return None
    # A gate's beat also computes its complement, which is not the point of it.
    named = [value for value in moment.values if value.name == beat.phase.name]
    value = (named or moment.values)[0 if beat.backward else -1]
    word = f" for {subject(moment)}" if moment.word else ""
    run = moment.story.run
    if beat.phase is GUESS and moment.word:
        return f"Predict: which {moment.story.noun} will be likeliest after {subject(moment)}?"
    if beat.phase is TAG:
        return f"Predict: which tag will {subject(moment)} get?"
    is_score = run.recurrent and run.classes and value in run.output.inputs and not beat.step
    return f"Predict: what will {'the score' if is_score else moment.name(value)} be{word}?"


def outline_of(story: Story, choice: Choice) -> Outline:
    """The pace, chapters and headline facts of a run."""
    run = story.run
    return Outline(
        loss=story.loss.data.item() if story.loss else None,
        badges=badges(story),
        numbers=None if run.rows is None else one_line(run.rows.tolist()),
        model=choice.name,
        title=isolated(run.model.name) or "Your network",
        reason=quotations_isolated(choice.reason),
        notice=_notice(story),
        parameters=run.model.network.parameters,
        targets=story.targets,
        seconds=pace.seconds(story),
        chapters=_chapters(story),
        verdict_beat=story.verdict_beat,
        portraits=portraits(run.model),
        spellings=list(story.spellings.items()),
        corrected=story.corrected,
        written=_written(story),
        typed=run.typed,
    )


def _written(story: Story) -> list[int] | None:
    if not (story.run.model.writes and story.words):
        return None
    return [place for place, origin in story.run.following if origin is not Origin.TYPED]


def _chapters(story: Story) -> list[Chapter]:
    chapters = []
    told = None
    for first, passage in story.script.passages():
        layer = passage.layer if passage.step else 0
        if (passage.chapter, passage.step, layer) != told:
            chapters.append(Chapter(fit(passage.chapter, 130, 13)[0], first, passage.step, layer))
        told = passage.chapter, passage.step, layer
    return chapters


def _notice(story: Story) -> str:
    """What a visitor must hear at once, whichever beat is showing."""
    if story.run.classes == 1:
        return f"{LONE_SOFTMAX.headline} {LONE_SOFTMAX.detail}"
    if story.run.knows_nothing and not story.run.every_step:
        words = listing([token.word for token in story.words], 2)
        return f"No verdict: this network knows none of these words ({words})."
    return dropped_faces(story)

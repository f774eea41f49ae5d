"""Runs drawn ahead of time: as one picture, as slides, or as a recording that needs no server."""

import re
from typing import Any

import msgspec

from webapp import limits
from webapp.drawing.picture import Picture
from webapp.drawing.svg import before_arrival, captioned, svg
from webapp.drawing.wording import quote
from webapp.errors import Refusal
from webapp.explain.badges import badges
from webapp.explain.moment import Moment
from webapp.explain.recipe import Recipe, StoryboardRequest, Viewport
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.story import Story
from webapp.explain.story_cache import cached_story
from webapp.explain.storyboard import Frame, Outline, frame, outline_of, picking, question_of

# The stage of a slide or of an exported picture.
SHEET = Viewport(1232, 400, fixed=True)
# A recording cannot be laid out again, so it holds the stage of a laptop and of a projector, each
# with the arithmetic closed and open, and that of a phone. The smaller projector's fits any.
RECORDED_VIEWPORTS = (
    Viewport(1232, 510),
    Viewport(1232, 350),
    Viewport(900, 390, projected=True),
    Viewport(716, 250, projected=True),
    Viewport(366, 320),
)
# The height that a row of badges takes from the stage.
BADGE_ROW = 20


class StillRequest(StoryboardRequest, kw_only=True):
    """A recipe and a beat, and whether Predict is still hiding that beat's numbers."""

    asking: bool = False


class SlidesRequest(Recipe, kw_only=True):
    """A recipe, and whether to leave out the beats that Play passes over."""

    played_only: bool = False


class RecordingRequest(Recipe, kw_only=True):
    """A recipe, and the inputs to put in the place of its own."""

    inputs: list[str]
    viewport: Viewport = Viewport()


class Reel(msgspec.Struct):
    """Frames and their pictures, stored as a list for each field.

    A frame is longer than gzip can look back. This way each part follows the same part of the
    frame before, which it mostly repeats.
    """

    frames: dict[str, list[Any]]
    pictures: dict[str, list[Any]]

    @classmethod
    def of(cls, frames: list[Frame]) -> "Reel":
        """The frames taken apart."""
        fields = {name: [getattr(f, name) for f in frames] for name in Frame.__struct_fields__}
        pictures = fields.pop("picture")
        parts = {name: [getattr(p, name) for p in pictures] for name in Picture.__struct_fields__}
        return cls(fields, parts)


class RecordedRun(msgspec.Struct):
    """One recorded run: every frame, for each of the viewports."""

    text: str
    outline: Outline
    viewports: list[Reel]
    # For each viewport, the frames that take the place of those that would give Predict away.
    predicting: list[list[Frame]]


def still(request: StillRequest) -> str:
    """The first of the request's beats as an SVG file, with no more than the page shows of it."""
    request.beats = request.beats[:1] or [0]
    with cached_story(request) as (_, story):
        beat = min(request.beats[0], len(story.beats) - 1)
        predicting = request.asking or request.viewport.predicting
        sheet = msgspec.structs.replace(SHEET, predicting=predicting)
        moment = picking(Moment(story, beat, sheet), request.select)
        drawn, marks = frame(moment), [badge.text for badge in badges(story)]
        if request.asking and not moment.selection and (question := question_of(moment)):
            return captioned(before_arrival(drawn.picture), question, marks)
        return captioned(drawn.picture, drawn.caption, marks, drawn.detail)


def slides(request: SlidesRequest) -> dict[str, Any]:
    """What `slides/deck.html` shows."""
    choice = model_of(request)
    story = build_story(request, choice.model)
    played = [k for k, beat in enumerate(story.beats) if beat.seconds]
    beats = played if request.played_only else range(len(story.beats))
    if len(beats) > limits.SLIDES:
        cure = "Use a shorter input, or turn the backward pass off."
        if len(played) <= limits.SLIDES:
            cure = f"Choose “Only the beats that Play shows”, which makes {len(played)}."
        raise Refusal(f"This makes {len(beats):,} slides, and the limit is {limits.SLIDES}. {cure}")
    outline = outline_of(story, choice)
    frames = [_fixed(Moment(story, beat, SHEET)) for beat in beats]
    return {
        "text": outline.numbers or request.sentence,
        "outline": outline,
        "slides": [(drawn, svg(drawn.picture)) for drawn in frames],
    }


def record(request: RecordingRequest) -> list[RecordedRun]:
    """Run each input, refusing before anything is drawn."""
    texts = list(dict.fromkeys(text for text in request.inputs if text.strip()))
    if not texts:
        raise Refusal("There is nothing to replay. Type at least one line.")
    if len(texts) > limits.RECORDED_SENTENCES:
        raise Refusal(
            f"There are {len(texts):,} lines, and the limit is {limits.RECORDED_SENTENCES}. "
            "Use fewer."
        )
    runs = []
    for text in texts:
        recipe = _with_input(request, text)
        try:
            choice = model_of(recipe)
            story = build_story(recipe, choice.model)
        except Refusal as refusal:
            raise Refusal(f"{quote(text)} cannot be run. {refusal}") from None
        runs.append((text, story, outline_of(story, choice)))
    if (total := sum(len(story.beats) for _, story, _ in runs)) > limits.RECORDED_BEATS:
        raise Refusal(
            f"These lines make {total:,} beats, and the limit is {limits.RECORDED_BEATS}. "
            "Use fewer or shorter ones."
        )
    return [_recorded(text, story, outline, request.viewport) for text, story, outline in runs]


def _recorded(text: str, story: Story, outline: Outline, on_screen: Viewport) -> RecordedRun:
    """Every frame for every viewport, in the view that is on screen."""
    run = RecordedRun(text, outline, [], [])
    # The answer first shows at the last step.
    steps = max(beat.step for beat in story.beats)
    last_step = next(k for k, beat in enumerate(story.beats) if beat.step == steps)
    for size in RECORDED_VIEWPORTS:
        height = size.height - BADGE_ROW if outline.badges else size.height
        viewport = msgspec.structs.replace(size, height=height, view=on_screen.view, fixed=True)
        frames = [_fixed(Moment(story, beat, viewport)) for beat in range(len(story.beats))]
        guarded = msgspec.structs.replace(viewport, predicting=True)
        ending = (_fixed(Moment(story, k, guarded)) for k in range(last_step, outline.verdict_beat))
        run.viewports.append(Reel.of(frames))
        run.predicting.append([drawn for drawn in ending if drawn != frames[drawn.beat]])
    return run


def _with_input(recipe: Recipe, text: str) -> Recipe:
    """The true labels and the pinned units belong to the input that they were chosen for."""
    field = "sentence" if recipe.numbers is None else "numbers"
    if text.split() == (getattr(recipe, field) or "").split():
        return recipe
    return msgspec.structs.replace(recipe, target=[], pinned=[], **{field: text})


def _fixed(moment: Moment) -> Frame:
    """A frame with its controls switched off, as no server is there to answer them."""
    drawn = frame(moment)
    drawn.working = re.sub(r"<(button|select)\b", r"<\1 disabled", drawn.working)
    return drawn

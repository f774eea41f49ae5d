"""Beats drawn for paper: one as a picture, or all of them as slides."""

import msgspec

from webapp import limits
from webapp.drawing.svg import before_arrival, captioned, svg
from webapp.errors import Refusal
from webapp.explain.badges import badges
from webapp.explain.moment import Moment
from webapp.explain.recipe import StoryboardRequest, Viewport
from webapp.explain.story import Story
from webapp.explain.story_cache import cached_story
from webapp.explain.storyboard import frame, outline_of, picking, question_of
from webapp.exports.fixed import fixed_frame
from webapp.exports.pieces import BEATS_AT_ONCE, PieceRequest, TextPiece, story_in_turn
from webapp.templating import render

# The stage of a slide or of an exported picture.
SHEET = Viewport(1232, 400, fixed=True)


class StillRequest(StoryboardRequest, kw_only=True):
    """A recipe and a beat, and whether Predict is still hiding that beat's numbers."""

    asking: bool = False


class SlidesRequest(PieceRequest, kw_only=True):
    """A recipe, and whether to leave out the beats that Play passes over."""

    played_only: bool = False


class Exported(msgspec.Struct):
    """A file's content."""

    text: str


def still(request: StillRequest) -> Exported:
    """The first of the request's beats as an SVG file, with no more than the page shows of it."""
    request.beats = request.beats[:1] or [0]
    with cached_story(request) as (_, story):
        beat = min(request.beats[0], len(story.beats) - 1)
        predicting = request.asking or request.viewport.predicting
        sheet = msgspec.structs.replace(SHEET, predicting=predicting)
        moment = picking(Moment(story, beat, sheet), request.select)
        drawn, marks = frame(moment), [badge.text for badge in badges(story)]
        if request.asking and not moment.selection and (question := question_of(moment)):
            return Exported(captioned(before_arrival(drawn.picture), question, marks))
        return Exported(captioned(drawn.picture, drawn.caption, marks, drawn.detail))


def slides(request: SlidesRequest) -> TextPiece:
    """The next few slides, as HTML."""
    with story_in_turn(request) as (choice, story):
        beats = _slide_beats(story, played_only=request.played_only)
        # The cache counts the frames that its story has drawn.
        request.beats = beats[request.start : request.start + BEATS_AT_ONCE]
        frames = [fixed_frame(Moment(story, beat, SHEET)) for beat in request.beats]
        outline = outline_of(story, choice)
    html = render(
        "slides/deck.html",
        text=outline.numbers or request.sentence,
        outline=outline,
        slides=[(drawn, svg(drawn.picture)) for drawn in frames],
        before=request.start,
        total=len(beats),
    )
    return TextPiece(request.start + len(frames), len(beats), html)


def _slide_beats(story: Story, *, played_only: bool) -> list[int]:
    played = [k for k, beat in enumerate(story.beats) if beat.seconds]
    beats = played if played_only else list(range(len(story.beats)))
    if len(beats) > limits.SLIDES:
        cure = "Use a shorter input, or turn the backward pass off."
        if len(played) <= limits.SLIDES:
            cure = f"Choose “Only the beats that Play shows”, which makes {len(played)}."
        raise Refusal(f"This makes {len(beats):,} slides, and the limit is {limits.SLIDES}. {cure}")
    return beats

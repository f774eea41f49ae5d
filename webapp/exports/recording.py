"""The offline copy. The page asks for each run's outline, the file's HTML, and then the frames."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product

import msgspec
from msgspec.structs import replace

from webapp import limits
from webapp.drawing.wording import quote
from webapp.errors import Refusal
from webapp.explain.badges import badges
from webapp.explain.moment import Moment
from webapp.explain.recipe import Count, Viewport
from webapp.explain.story import Story
from webapp.explain.storyboard import Frame, Outline, outline_of
from webapp.exports.fixed import fixed_frame
from webapp.exports.pieces import BEATS_AT_ONCE, Piece, PieceRequest, story_in_turn
from webapp.models.catalogue import Choice
from webapp.templating import render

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


class OutlinesRequest(PieceRequest, kw_only=True):
    """A recipe, and the inputs to put in the place of its own."""

    inputs: list[str]


class OutlinePiece(Piece):
    """One of the inputs, and the outline of its run."""

    text: str
    outline: Outline


class ShellRequest(msgspec.Struct):
    """The inputs, and how many beats their outlines have together."""

    inputs: list[str]
    beats: Count


class Shell(msgspec.Struct):
    """The file's HTML, with a comment in the place of each part that the page puts in."""

    html: str


class ShotsRequest(PieceRequest, kw_only=True):
    """A recipe, and the input to put in the place of its own."""

    text: str


class Shot(msgspec.Struct):
    """A beat on one of the recorded stages, which are numbered from 0."""

    stage: int
    frame: Frame
    # What takes the frame's place if it would give Predict away.
    predicting: Frame | None


class ShotsPiece(Piece):
    """Some of a run's shots, stage by stage and beat by beat."""

    shots: list[Shot]


def outlines(request: OutlinesRequest) -> OutlinePiece:
    """Run the next input, and draw nothing."""
    texts = _lines(request.inputs)
    line = min(request.start, len(texts) - 1)
    with _story_of(request, texts[line]) as (choice, story):
        return OutlinePiece(line + 1, len(texts), texts[line], outline_of(story, choice))


def shell(request: ShellRequest) -> Shell:
    """The file without its frames, scripts and styles."""
    _check_beats(request.beats)
    return Shell(render("replay.html", texts=_lines(request.inputs)))


def shots(request: ShotsRequest) -> ShotsPiece:
    """The next few frames of one input, in the view that is on screen."""
    with _story_of(request, request.text) as (_, story):
        _check_beats(len(story.beats))
        places = list(product(range(len(RECORDED_VIEWPORTS)), range(len(story.beats))))
        wanted = places[request.start : request.start + BEATS_AT_ONCE]
        drawn = [_shot(story, stage, beat, request.viewport) for stage, beat in wanted]
        return ShotsPiece(request.start + len(drawn), len(places), drawn)


def _shot(story: Story, stage: int, beat: int, on_screen: Viewport) -> Shot:
    size = RECORDED_VIEWPORTS[stage]
    height = size.height - BADGE_ROW if badges(story) else size.height
    viewport = replace(size, height=height, view=on_screen.view, fixed=True)
    drawn = fixed_frame(Moment(story, beat, viewport))
    if beat in _ending(story):
        guarded = fixed_frame(Moment(story, beat, replace(viewport, predicting=True)))
        if guarded != drawn:
            return Shot(stage, drawn, guarded)
    return Shot(stage, drawn, None)


def _ending(story: Story) -> range:
    """The beats from the last step, where the answer first shows, up to the verdict."""
    steps = [beat.step for beat in story.beats]
    return range(steps.index(max(steps)), story.script.beat_of(story.run.output) or 0)


def _lines(inputs: list[str]) -> list[str]:
    texts = list(dict.fromkeys(text for text in inputs if text.strip()))
    if not texts:
        raise Refusal("There is nothing to replay. Type at least one line.")
    if len(texts) > limits.RECORDED_SENTENCES:
        raise Refusal(
            f"There are {len(texts):,} lines, and the limit is {limits.RECORDED_SENTENCES}. "
            "Use fewer."
        )
    return texts


def _check_beats(total: int) -> None:
    if total > limits.RECORDED_BEATS:
        raise Refusal(
            f"These lines make {total:,} beats, and the limit is {limits.RECORDED_BEATS}. "
            "Use fewer or shorter ones."
        )


@contextmanager
def _story_of(request: PieceRequest, text: str) -> Iterator[tuple[Choice, Story]]:
    with ExitStack() as stack:
        try:
            found = stack.enter_context(story_in_turn(_with_input(request, text)))
        except Refusal as refusal:
            raise Refusal(f"{quote(text)} cannot be run. {refusal}") from None
        yield found


def _with_input(request: PieceRequest, text: str) -> PieceRequest:
    """The true labels and the pinned units belong to the input that they were chosen for."""
    field = "sentence" if request.numbers is None else "numbers"
    if text.split() == (getattr(request, field) or "").split():
        return request
    return replace(request, target=[], pinned=[], **{field: text})

"""Long exports come in pieces, so that no request holds a worker or its memory for long."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import msgspec

from webapp.explain.recipe import Count, StoryboardRequest
from webapp.explain.story import Story
from webapp.explain.story_cache import cached_story
from webapp.models.catalogue import Choice

BEATS_AT_ONCE = 8
_turn = Lock()


class PieceRequest(StoryboardRequest, kw_only=True):
    """A recipe, and the `done` of the piece before."""

    start: Count = 0


class Piece(msgspec.Struct):
    """How far the work has come with this piece. The last has done the total."""

    done: int
    total: int


class TextPiece(Piece):
    """A part of a file, to be joined to the others as it is."""

    text: str


@contextmanager
def story_in_turn(request: PieceRequest) -> Iterator[tuple[Choice, Story]]:
    """A worker makes one piece at a time. Its threads would be no faster, and take more memory."""
    with _turn, cached_story(request) as found:
        yield found

"""Long exports come in pieces, so that no request holds a worker or its memory for long."""

import msgspec

from webapp.explain.recipe import Count, StoryboardRequest

BEATS_AT_ONCE = 8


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

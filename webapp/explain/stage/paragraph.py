"""The sentence as running text, for a stage too narrow to show each word in any other way."""

from typing import NamedTuple, Self

from webapp.drawing.canvas import SMALLEST_TEXT
from webapp.drawing.columns import Band
from webapp.drawing.key import KEY_WIDTH, WIDE_STAGE
from webapp.drawing.picture import Point
from webapp.drawing.word_row import ALWAYS_LABELLED, LONGEST_WORD, RUNNING_LINE, SPACE, wrapped
from webapp.drawing.wording import fit, text_width
from webapp.explain.moment import Moment
from webapp.models.model import visible

MOST_LINES, MARGIN = 5, 4


def _room_for(text: str) -> float:
    """A word turns bold when it is read, and may then take half of the space on each side."""
    return max(text_width(text, SMALLEST_TEXT), text_width(text, SMALLEST_TEXT, bold=True) - SPACE)


class Paragraph(NamedTuple):
    """Each token's text, its centre from the stage's left side, and its line from the top."""

    texts: list[str]
    places: list[tuple[float, int]]

    @classmethod
    def of(cls, moment: Moment) -> Self | None:
        """Left of the key. A wide stage has none, nor has a long sentence."""
        width, run = moment.viewport.width, moment.story.run
        if width >= WIDE_STAGE or not 0 < len(run.words) <= ALWAYS_LABELLED:
            return None
        texts = [fit(visible(token.word), LONGEST_WORD, SMALLEST_TEXT)[0] for token in run.tokens]
        widths = [
            _room_for(f"{text}?" if token.status == "unknown" else text)
            for text, token in zip(texts, run.tokens, strict=True)
        ]
        places = wrapped(widths, width - KEY_WIDTH - 2 * MARGIN)
        paragraph = cls(texts, [(MARGIN + x, line) for x, line in places])
        return paragraph if paragraph.lines <= MOST_LINES else None

    @property
    def lines(self) -> int:
        """How many it takes."""
        return self.places[-1][1] + 1

    @property
    def height(self) -> float:
        """With room for an underline under its last line."""
        return self.lines * RUNNING_LINE + MARGIN

    def points(self, down: Band) -> list[Point]:
        """Where its tokens stand, at the foot of a band."""
        top = down.end - self.height + RUNNING_LINE / 2
        return [(x, top + line * RUNNING_LINE) for x, line in self.places]

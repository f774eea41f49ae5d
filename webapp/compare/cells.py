"""One sentence through three recurrent models: what the page asks for, and what it gets."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.compare import cell_charts
from webapp.compare.lane import Lane, follow, reach_caption
from webapp.compare.memory_task import OPINIONS, results, with_gap
from webapp.errors import Refusal
from webapp.models.catalogue import AUTO, Choice, choose
from webapp.models.format import ModelFile

# For each simple RNN that `auto` may take, the three cells that know the same words.
TRIOS = {
    "lecture": ("lecture", "lecture-gru", "lecture-lstm"),
    "reviews-rnn": ("reviews-rnn", "reviews-gru", "reviews-lstm"),
}
MEMORY_TRIO = ("memory-rnn", "memory-gru", "memory-lstm")


class CellsRequest(msgspec.Struct):
    """A `gap` asks for the long-memory task, whose sentence then takes the place of this one."""

    sentence: str
    gap: Annotated[int, Meta(ge=0)] | None = None
    models: Annotated[list[str | ModelFile], Meta(min_length=3, max_length=3)] = msgspec.field(
        default_factory=lambda: [AUTO] * 3
    )
    # Of a chart over the words.
    width: Annotated[int, Meta(ge=200, le=4000)] = 900


class ComparedCell(msgspec.Struct):
    """One model's row. `name` is empty for a model that is not shipped, and `chart` is HTML."""

    name: str
    title: str
    headline: str
    reason: str
    chart: str


class CellComparison(msgspec.Struct):
    """The rows and the charts under them. `accuracy` is empty outside the long-memory task."""

    sentence: str
    cells: list[ComparedCell]
    gradients: str
    caption: str
    accuracy: str
    accuracy_caption: str


def compare_cells(request: CellsRequest) -> CellComparison:
    """Run, chart and describe the three runs, or say which of them cannot be made."""
    sentence, gap = request.sentence, request.gap
    if gap is None:
        trio = TRIOS[choose(AUTO, sentence).name]
    else:
        limits.check(gap + 1, limits.WORDS, "The opinion with its gap", "words")
        sentence, trio = with_gap(_opinion(sentence), gap), MEMORY_TRIO
    asked = zip(request.models, trio, strict=True)
    choices = [choose(usual if model == AUTO else model, None) for model, usual in asked]
    lanes = [_lane(choice, sentence) for choice in choices]
    axis = cell_charts.WordAxis(lanes, request.width)
    cells = [
        ComparedCell(choice.name, lane.title, *lane.caption(), axis.course(place))
        for place, (choice, lane) in enumerate(zip(choices, lanes, strict=True))
    ]
    task = ("", "") if gap is None else cell_charts.accuracy(results())
    return CellComparison(sentence, cells, axis.gradients(), reach_caption(lanes), *task)


def _opinion(sentence: str) -> str:
    """The sentence's first word, if the task knows it as an opinion."""
    first = "".join(sentence.lower().split()[:1])
    return first if any(first in words for words in OPINIONS) else OPINIONS[0][1]


def _lane(choice: Choice, sentence: str) -> Lane:
    title = choice.model.name or "Your network"
    if not (choice.model.network.cell and choice.model.lexicon.vocabulary):
        raise Refusal(
            f"“{title[:60]}” is not a recurrent network that reads words. Choose another model."
        )
    return follow(title, choice.model, sentence)

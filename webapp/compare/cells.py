"""One sentence through three recurrent models: what the page asks for, and what it gets."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp.compare import cell_charts
from webapp.compare.lane import follow, reach_caption
from webapp.compare.pair import check_comparable
from webapp.errors import Refusal
from webapp.models.catalogue import AUTO, choose
from webapp.models.format import ModelFile
from webapp.models.model import Model

# For each simple RNN that `auto` may take, the three cells that know the same words.
TRIOS = {
    "lecture": ("lecture", "lecture-gru", "lecture-lstm"),
    "reviews-rnn": ("reviews-rnn", "reviews-gru", "reviews-lstm"),
}
Picks = Annotated[list[str | ModelFile], Meta(min_length=3, max_length=3)]
ChartWidth = Annotated[int, Meta(ge=200, le=4000)]


class CellsRequest(msgspec.Struct):
    """`width` is that of a chart over the words."""

    sentence: str
    models: Picks = msgspec.field(default_factory=lambda: [AUTO] * 3)
    width: ChartWidth = 900


class ComparedCell(msgspec.Struct):
    """One model's row. `name` is empty for a model that is not shipped, and `chart` is HTML."""

    name: str
    title: str
    headline: str
    reason: str
    chart: str


class CellComparison(msgspec.Struct):
    """The rows, and the chart under them."""

    sentence: str
    cells: list[ComparedCell]
    gradients: str
    caption: str


def compare_cells(request: CellsRequest) -> CellComparison:
    """Run, chart and describe the three runs, or say which of them cannot be made."""
    sentence = request.sentence
    trio = TRIOS[choose(AUTO, sentence).name]
    asked = zip(request.models, trio, strict=True)
    choices = [choose(usual if model == AUTO else model, None) for model, usual in asked]
    lanes = [follow(reading_title(choice.model), choice.model, sentence) for choice in choices]
    axis = cell_charts.WordAxis(lanes, request.width)
    cells = [
        ComparedCell(choice.name, lane.title, *lane.caption(), axis.course(place))
        for place, (choice, lane) in enumerate(zip(choices, lanes, strict=True))
    ]
    return CellComparison(sentence, cells, axis.gradients(), reach_caption(lanes))


def reading_title(model: Model) -> str:
    """The model's title, if it can read a sentence word by word."""
    title = model.name or "Your network"
    if not (model.network.cell and model.lexicon.vocabulary):
        raise Refusal(
            f"“{title[:60]}” is not a recurrent network that reads words. Choose another model."
        )
    check_comparable(model, title)
    return title

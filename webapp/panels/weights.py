"""Every matrix and bias, the way round that the notation writes it."""

from typing import Any

import numpy as np

from webapp.drawing.palette import tone
from webapp.drawing.typeset import mathml, plain
from webapp.drawing.wording import number
from webapp.engine.values import Weight
from webapp.explain.story import Story
from webapp.explain.working.grids import written
from webapp.models.address import address
from webapp.models.format import written as shape_text
from webapp.runs.checked import has_word_rows

MOST_ROWS, MOST_COLUMNS = 8, 5


def context(story: Story) -> dict[str, Any]:
    """A table for each weight, cut to its top left corner when it is large."""
    letters = [story.notation.letters(each.layer) for each in story.run.passes]
    weights = [weight for layer in story.run.weights for weight in layer.values()]
    return {
        "tables": [_table(story, weight) for weight in weights],
        "remark": " ".join(
            dict.fromkeys(f"{each.caveat} {each.advice}" for each in letters)
        ).strip(),
    }


def _table(story: Story, weight: Weight) -> dict[str, Any]:
    symbol, flip = story.notation.symbol(weight), story.notation.style.flips(weight)
    shown = weight.data.T if flip else weight.data
    corner = shown[:MOST_ROWS, :MOST_COLUMNS]
    scale = max(1.0, float(np.abs(corner).max()))
    rows = [
        [
            (address(weight, *((j, i) if flip else (i, j))), tone(corner[i, j], scale), text)
            for j, text in enumerate(line)
        ]
        for i, line in enumerate(written(weight, corner.tolist()))
    ]
    words = []
    if has_word_rows(story.run, weight):
        words = [*map(story.run.model.lexicon.shown, range(corner.shape[1 if flip else 0]))]
    summary = ""
    if corner.size < weight.data.size:
        low, high = number(weight.data.min(), 2), number(weight.data.max(), 2)
        summary = f"The top left of {weight.data.size:,} numbers, which run from {low} to {high}."
    return {
        "layer": weight.layer,
        "place": address(weight, 0, 0),
        "title": f"{plain(symbol)} of layer {weight.layer}",
        "symbol": mathml(symbol),
        "shape": shape_text(shown.shape),
        "flip": flip,
        "negated": story.notation.negates(weight),
        "rows": rows,
        "words": words,
        "summary": summary,
    }

"""A log chart of the gradient's size at each step, and words shaded by their influence."""

from html import escape

import numpy as np

from webapp.drawing.charts import Figure, chart, label
from webapp.drawing.palette import tone
from webapp.drawing.wording import factor, fit, signed
from webapp.engine.values import Array
from webapp.explain.moment import Moment
from webapp.explain.working.equations import WRAPS_BELOW
from webapp.explain.working.pieces import Piece, row, row_width
from webapp.runs.checked import CheckedRun
from webapp.runs.influence import SLIGHT, gradient_sizes, influence, is_quick

WIDEST_CHART = 800
LOG_AXIS: Figure = {
    "type": "log",
    "exponentformat": "e",
    "minorloglabels": "complete",
    "nticks": 4,
    "automargin": True,
}


def shaded_words(run: CheckedRun, changes: Array) -> str:
    """The words that were read, blue where they raise the output and orange where they lower it."""
    scale = max(float(np.abs(changes).max()), 0.02)
    words = "".join(
        f'<span class="shaded {tone(change, scale)}">{escape(fit(token.word, 150, 16)[0])}'
        f"<small>{signed(change)}</small></span>"
        for token, change in zip(run.words, changes.tolist(), strict=True)
    )
    inside = f'<span class="head">each word’s effect on ŷ</span>{words}'
    return f'<div class="influence" tabindex="0" role="group" aria-label="Influence">{inside}</div>'


def _sizes_chart(moment: Moment, width: float) -> Piece:
    story = moment.story
    steps, sizes = list(range(1, story.run.steps + 1)), gradient_sizes(story.run)
    trace = {
        "x": steps,
        "y": sizes.tolist(),
        "mode": "lines+markers" if story.run.steps <= 40 else "lines",
        "line": {"color": "var(--gpos)"},
    }
    across: Figure = {"showgrid": False, "title": {"text": "time step", "standoff": 2}, "nticks": 8}
    if story.words and story.run.steps * 48 <= width - 60:
        names = [
            label(fit(token.word, (width - 70) / story.run.steps, 13)[0]) for token in story.words
        ]
        across = {"showgrid": False, "tickvals": steps, "ticktext": names, "tickangle": 0}
    elif story.run.steps < 8:
        across["dtick"] = 1
    upward = LOG_AXIS | {"title": {"text": "gradient size"}}
    if sizes.any():  # Plotly's own ticks between powers of ten are too small to read
        powers = np.log10(sizes[sizes > 0])
        low, high = np.floor(powers.min()), np.floor(powers.max()) + 1
        ticks = (10.0 ** np.unique(np.linspace(low, high, 3).round())).tolist()
        texts = [factor(tick).removeprefix("×") for tick in ticks]
        margin = (high - low) / 20
        upward |= {
            "tickvals": ticks,
            "ticktext": texts,
            "range": [float(low - margin), float(high + margin)],
        }
    layout = {"xaxis": across, "yaxis": upward, "margin": {"l": 62, "t": 6, "b": 34}}
    words = "The size of the gradient at each time step, on a log scale"
    return Piece(chart([trace], layout, words, height=8, width=width / 16), width)


def reach(moment: Moment) -> str:
    """The chart, and the words' influence unless all of it rounds to nothing."""
    run, whole = moment.story.run, row_width(moment) - 8
    has_time = bool(run.words) and is_quick(run)
    changes = influence(run) if has_time else np.zeros(0)
    shaded = has_time and (not run.recurrent or np.abs(changes).max() >= SLIGHT)
    beside = shaded and moment.viewport.working_width >= WRAPS_BELOW
    pieces, notes = [], []
    if run.recurrent:
        pieces.append(_sizes_chart(moment, whole / 2 if beside else min(whole, WIDEST_CHART)))
        notes.append("The chart’s scale is logarithmic.")
    if shaded:
        pieces.append(Piece(shaded_words(run, changes), whole / 2))
        notes.append("Under each word: what it adds to ŷ, found by leaving it out.")
    return row(moment, pieces, " ".join(notes))

"""The verdict so far after each word, and the state over the sentence."""

from typing import Any

import numpy as np

from webapp.drawing.charts import Figure, chart, label
from webapp.drawing.wording import fit, number, percent, quote
from webapp.engine.values import Array
from webapp.explain.chances import chances
from webapp.explain.story import Story
from webapp.explain.verdicts import verdict
from webapp.models.address import address
from webapp.models.model import visible
from webapp.runs.predictions import SURE_ABOVE, SURE_BELOW, Prediction, Standing, predictions_so_far

LINES = [("now", "solid"), ("ink", "dash"), ("line", "dot")]
MOST_ROWS = 16


def context(story: Story) -> dict[str, Any]:
    """A chart and a table of the outputs, and a heatmap of the states."""
    if not story.words and not story.run.recurrent:
        return {}
    if story.run.every_step or story.run.both_ways:
        return _without_a_course(story)
    so_far = predictions_so_far(story.run)
    outputs = np.array([prediction.outputs for prediction in so_far])
    names = step_names(story, len(outputs))
    states = [state.data for state in story.run.states]
    classes = story.run.classes
    heading = "Probability" if classes else "Output" if outputs.shape[1] == 1 else "Output 1"
    if classes > outputs.shape[1]:
        heading = f"P({_cut(story.run.model.class_name(1))})"
    return {
        "noun": "word" if story.words else "row",
        "heading": heading,
        "rows": [_row(story, *step) for step in zip(names, so_far, strict=True)],
        "course": _course(story, outputs, names, heading) if len(outputs) > 1 else "",
        "heatmap": heatmap(np.concatenate(states), names, "The state") if states else "",
    }


def _without_a_course(story: Story) -> dict[str, Any]:
    """There is no answer so far: each step has its own, or the one answer needs them all."""
    run, rows = story.run, []
    names = step_names(story, run.steps)
    for name, answer in zip(names, run.answers, strict=True) if run.every_step else ():
        p = chances(story, answer.step) if run.classes else answer.data[0, :1]
        value = percent(p.max()) if run.classes else number(p[0])
        likeliest = run.model.class_name(int(p.argmax())) if run.classes else ""
        where = address(answer, 0, int(answer.data.argmax()))
        rows.append({"word": name, "value": value, "verdict": likeliest, "address": where})
    states = np.concatenate([state.data for state in run.states])
    owner = f" of {story.layer_title(run.passes[-1].layer)}" if len(run.passes) > 1 else ""
    return {
        "noun": story.noun,
        "heading": "Probability" if run.classes else "Output 1",
        "rows": rows,
        "own_outputs": True,
        "heatmap": heatmap(states, names, f"The state{owner}"),
    }


def step_names(story: Story, steps: int) -> list[str]:
    """The words that were read, or the numbers of the rows."""
    return [visible(word.word) for word in story.words] or [f"row {k + 1}" for k in range(steps)]


def _cut(text: str, room: float = 80) -> str:
    return fit(text, room, 13)[0]


def _row(story: Story, name: str, prediction: Prediction) -> dict[str, Any]:
    run, output = story.run, prediction.outputs
    value = percent(output.max()) if run.classes else number(output[0])
    if prediction.standing is Standing.OVERFLOWS:
        value = "overflows"
    state = address(run.states[prediction.step - 1], 0, 0) if run.recurrent else ""
    return {"word": name, "value": value, "verdict": verdict(prediction), "address": state}


def _course(story: Story, outputs: Array, names: list[str], heading: str) -> str:
    """A line for each of the outputs that end highest."""
    model, classes = story.run.model, story.run.classes
    steps, several = list(range(1, len(names) + 1)), outputs.shape[1] > 1
    leaders = np.argsort(-outputs[-1], kind="stable")[: len(LINES)].tolist()
    lines = [
        {
            "x": steps,
            "y": outputs[:, unit].tolist(),
            "name": label(_cut(model.class_name(unit), 110)) if classes else f"output {unit + 1}",
            "mode": "lines+markers" if len(steps) <= 30 else "lines",
            "line": {"color": f"var(--{colour})", "dash": dash},
        }
        for unit, (colour, dash) in zip(leaders, LINES, strict=False)
    ]
    across: Figure = {"range": [0.5, len(steps) + 0.5], "showgrid": False}
    if len(steps) <= 6:
        across |= {"tickvals": steps, "tickangle": 0}
        across["ticktext"] = [label(_cut(name, 245 / len(steps))) for name in names]
    layout: Figure = {
        "xaxis": across,
        "yaxis": {"title": {"text": label("Output" if several and not classes else heading)}},
        "margin": {"l": 62, "b": 24, "t": 6},
        "showlegend": several,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    if classes:
        layout["yaxis"] |= {"range": [-0.06, 1.06], "tickformat": ".0%", "dtick": 0.5}
    if classes and not several and not model.untrained:
        band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
        layout["shapes"] = [
            band | {"y0": low, "y1": high, "fillcolor": f"var(--{fill})", "line": {"width": 0}}
            for low, high, fill in [(0, SURE_BELOW, "n2"), (SURE_ABOVE, 1, "p2")]
        ]
    return chart(lines, layout, "The output after each step", height=12 if several else 9)


def heatmap(states: Array, names: list[str], subject: str) -> str:
    """A row for each step, and a column for each unit."""
    steps, units = states.shape
    scale = max(1.0, float(np.abs(states).max()))
    numbered = steps <= MOST_ROWS and units <= 5
    low, high = ("n5", "p5") if numbered else ("neg", "pos")
    cells: Figure = {
        "type": "heatmap",
        "z": (states / scale).round(3).tolist(),
        "x0": 1,
        "zmin": -1,
        "zmax": 1,
        "xgap": int(units <= 24),
        "ygap": int(steps <= 40),
        "colorscale": [[0, f"var(--{low})"], [0.5, "var(--wash)"], [1, f"var(--{high})"]],
        "showscale": False,
    }
    named = list(range(0, steps, -(-steps // MOST_ROWS)))
    ticks = [names[k] if steps <= MOST_ROWS else f"{k + 1} {names[k]}" for k in named]
    bare = {"showgrid": False, "zeroline": False, "ticks": "", "ticklabelstandoff": 3}
    layout = {
        "xaxis": bare | {"title": {"text": "Unit"}, "tick0": 1, "dtick": -(-units // 8)},
        "yaxis": bare
        | {
            "range": [steps - 0.5, -0.5],
            "tickvals": named,
            "ticktext": [label(_cut(tick)) for tick in ticks],
        },
        "margin": {"l": 90, "t": 8, "b": 46},
        "annotations": [
            {"x": unit + 1, "y": step, "text": number(value), "showarrow": False}
            for (step, unit), value in np.ndenumerate(states if numbered else states[:0])
        ],
    }
    description = f"{subject} after each step, from {quote(names[0])} to {quote(names[-1])}"
    return chart([cells], layout, description, height=3.2 + 1.4 * min(steps, MOST_ROWS))

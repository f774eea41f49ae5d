"""Each gate over the words, and any state that the cell keeps besides its output."""

from typing import Any

import numpy as np

from webapp.drawing.typeset import mathml
from webapp.drawing.wording import number, percent, quote
from webapp.engine.run import Pass
from webapp.engine.values import Array
from webapp.explain.story import Story
from webapp.panels.word_by_word import heatmap, step_names


def context(story: Story) -> dict[str, Any]:
    """A heatmap for each of the cell's gates and inner states."""
    maps = []
    for each in story.run.passes:
        cell, view = each.cell, story.views[each.layer]
        titles = {gate: story.gate_title(each.layer, gate) for gate in view.gates}
        titles |= {name: "cell state" for name in cell.state_names if name != cell.output_name}
        owner = f" of {story.layer_title(each.layer)}" if len(story.run.passes) > 1 else ""
        maps += [_map(story, each, name, title + owner) for name, title in titles.items()]
    return {"maps": maps, "noun": story.noun} if story.run.recurrent else {}


def _map(story: Story, each: Pass, name: str, title: str) -> dict[str, Any]:
    layer, cell, steps = each
    values = [story.run.values[layer, name, step] for step in sorted(steps)]
    is_gate = name != story.views[layer].candidate and name not in cell.state_names
    rows, names = (
        np.concatenate([value.data for value in values]),
        step_names(story, story.run.steps),
    )
    return {
        "title": title.capitalize(),
        "is_gate": is_gate,
        "symbol": mathml(story.notation.letter(layer, name)),
        "summary": _opening(rows, names) if is_gate else _range(rows),
        "chart": heatmap(rows, names, f"The {title}"),
    }


def _opening(rows: Array, names: list[str]) -> str:
    means = rows.mean(axis=1)
    if np.ptp(means) < 0.01:
        return f"On average {percent(float(means.mean()))} open."
    return (
        f"On average widest at {quote(names[means.argmax()], 14)} ({percent(means.max())}), "
        f"and narrowest at {quote(names[means.argmin()], 14)} ({percent(means.min())})."
    )


def _range(rows: Array) -> str:
    return f"From {number(rows.min())} to {number(rows.max())}."

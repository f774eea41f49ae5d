"""The run's numbers as tables: one for each time step or example."""

from collections import defaultdict
from typing import Any

from webapp.drawing.typeset import mathml, plain
from webapp.drawing.wording import precise, quote
from webapp.explain.story import Story
from webapp.exports.table import NumberRow, lines

MOST_NUMBERS = 3000


def context(story: Story) -> dict[str, Any]:
    """As many tables from the start and from the end as the limit allows."""
    groups: dict[str, list[NumberRow]] = defaultdict(list)
    for line in lines(story):
        groups[_title(story, line)].append(line)
    titles = list(groups)
    shown: set[str] = set()
    total = 0
    for title in (title for pair in zip(titles[::-1], titles, strict=True) for title in pair):
        if title not in shown:
            total += sum(len(line.numbers) + len(line.gradients or ()) for line in groups[title])
            if total > MOST_NUMBERS and len(shown) > 2:
                break
            shown.add(title)
    return {
        "tables": [_table(story, title, groups[title]) for title in titles if title in shown],
        "left_out": [title for title in titles if title not in shown],
        "most": MOST_NUMBERS,
    }


def _title(story: Story, line: NumberRow) -> str:
    if line.step == 0:
        return "Before the first step"
    if step := line.step:
        return f"Step {step}: {quote(line.word)}" if line.word else f"Step {step}"
    if story.run.recurrent:
        return "After the last step"
    if len(story.run.order) == 1:
        return "From input to output"
    return f"Example {line.example}" if line.example else "All examples"


def _table(story: Story, title: str, group: list[NumberRow]) -> dict[str, Any]:
    rows = []
    for line in group:
        named = not line.units or any(line.meanings)
        gradient = story.notation.style.gradient + line.symbol
        for symbol, numbers in ((line.symbol, line.numbers), (gradient, line.gradients)):
            if numbers is not None:
                cells = list(zip(line.meanings, map(precise, numbers), strict=True))
                rows.append(
                    {
                        "symbol": mathml(symbol),
                        "spoken": plain(symbol),
                        "cells": cells,
                        "named": named,
                    }
                )
    width = max((len(line.units) for line in group if not any(line.meanings)), default=1)
    return {"title": title, "rows": rows, "width": max(width, 1)}

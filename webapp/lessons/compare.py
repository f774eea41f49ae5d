"""A step on the compare page."""

import msgspec

from webapp.drawing.wording import factor
from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of, run_recipe
from webapp.lessons.files import Line
from webapp.lessons.settings import MODES, TASK, Settings, choice
from webapp.lessons.showing import Showing
from webapp.memory.flow import Flow
from webapp.memory.task import OPINIONS, Task

# For the modes that read sentences, the field of the link that each setting fills.
FIELDS = {"sentences": {"sentence": "a", "versus": "b"}, "cells": {"sentence": "sentence"}}


def show_compare(settings: Settings) -> Showing:
    """What is not set stays as the page opens."""
    mode = choice(settings, "mode", list(MODES))
    link: dict[str, object] = {"mode": mode}
    if mode in FIELDS:
        fields = FIELDS[mode]
        link |= {fields[name]: _sentence(line) for name, line in settings.items() if name in fields}
        return Showing(link)
    task = _task(settings)
    link |= {name: getattr(task, name) for name in TASK if name in settings}
    facts = {"gap": str(task.gap)}
    if mode == "gradients":
        for start in task.starts:
            facts[start.kind] = factor(Flow.of(start, task.sentence, other_seeds=0).arriving)
    return Showing(link, facts=facts)


def _sentence(line: Line) -> str:
    recipe = Recipe(sentence=line.text)
    with line.blamed():
        run_recipe(recipe, model_of(recipe).model).check_drawable(None)
    return line.text


def _task(settings: Settings) -> Task:
    given = {}
    for name, line in settings.items():
        if name == "opinion":
            given[name] = choice(settings, name, [*OPINIONS[0], *OPINIONS[1]])
        elif name in TASK:
            given[name] = line.text.replace("−", "-")
            with line.blamed():
                msgspec.convert({name: given[name]}, Task, strict=False)
    return msgspec.convert(given, Task, strict=False)

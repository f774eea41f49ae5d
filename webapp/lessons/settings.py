"""The settings of a lesson file, and which of them reach a step."""

from collections.abc import Sequence
from typing import Literal, get_args

from webapp.lessons.files import Line

Settings = dict[str, Line]
LessonPage = Literal["recurrent", "feedforward", "compare", "train"]

INPUTS = ("sentence", "numbers")
NETWORK = (
    *("model", *INPUTS, "edits", "cut", "target", "rate", "clip", "notation", "view"),
    *("write", "temperature", "draw"),
    *("beat", "beats", "word", "layer", "pick", "panel", "arithmetic", "predict"),
)
TASK = ("opinion", "gap", "loop", "bias", "seed")
# Compare's modes, the usual one first, with the settings of each.
MODES = {
    "sentences": ("sentence", "versus"),
    "cells": ("sentence",),
    "gradients": TASK,
    "memory": TASK,
}
NAMES = ("page", *NETWORK, "mode", "versus", *TASK, "data")


def choice(settings: Settings, name: str, choices: Sequence[str]) -> str:
    """A setting's value, or the first of the choices if it is not set."""
    if name not in settings:
        return choices[0]
    return settings[name].among(choices, f"a value of @{name}")


def is_on(settings: Settings, name: str, *, usually: bool = False) -> bool:
    """A setting that is `yes` or `no`."""
    return choice(settings, name, ["yes", "no"]) == "yes" if name in settings else usually


def of_step(shared: Settings, own: Settings) -> tuple[str, Settings]:
    """A step's page, and its own settings over those of the title that apply there."""
    if any(name in own for name in INPUTS):
        shared = {name: line for name, line in shared.items() if name not in INPUTS}
    settings = shared | own
    page = choice(settings, "page", get_args(LessonPage))
    place = f"“@page {page}”"
    applying: Sequence[str] = NETWORK
    if page == "train":
        applying = ["data"]
    elif page == "compare":
        mode = choice(settings, "mode", list(MODES))
        place += f" with “@mode {mode}”"
        applying = ["mode", *MODES[mode]]
    for name, line in own.items():
        if name != "page" and name not in applying:
            offer = ", ".join(f"@{other}" for other in applying)
            raise line.mistake(f"@{name} does not apply to {place}, which takes {offer}.")
    return page, {name: line for name, line in settings.items() if name in applying}

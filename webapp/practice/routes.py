"""Asking a practice question, and marking its answer."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp.practice.display import prose
from webapp.practice.question import Mark
from webapp.practice.sets import KINDS, LARGEST_SEED, question
from webapp.templating import ENVIRONMENT, render

# For `templates/practice/`, which the worksheet uses too.
ENVIRONMENT.filters["prose"] = prose


class Attempt(msgspec.Struct):
    """Which question, and what stands in its boxes."""

    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)]
    question: Annotated[int, Meta(ge=1, le=len(KINDS))]
    typed: list[str] = []


def ask(attempt: Attempt) -> str:
    """The question's card, as HTML."""
    return render("practice/card.html", question=question(attempt.seed, attempt.question))


def check(attempt: Attempt) -> Mark:
    return question(attempt.seed, attempt.question).mark(attempt.typed)

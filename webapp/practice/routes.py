"""Asking a practice question, marking its answer, and choosing a worksheet's sets."""

import re
from itertools import pairwise
from typing import Annotated

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.drawing.wording import quote
from webapp.errors import Refusal
from webapp.practice.display import prose
from webapp.practice.question import Mark, Question
from webapp.practice.sets import KINDS, question, questions
from webapp.templating import ENVIRONMENT, render

# The numbers of the questions on each side. Chromium cannot be told to start on a new sheet, so
# a variant and a key each have an even number of sides.
SIDES = {
    "sides": [range(*ends) for ends in pairwise((1, 4, 8, 11, 14, 17, len(KINDS) + 1))],
    "key_sides": [range(*ends) for ends in pairwise((1, 11, len(KINDS) + 1))],
}
# For the card and the worksheet.
ENVIRONMENT.filters["prose"] = prose


class Attempt(msgspec.Struct):
    """Which question, and what stands in its boxes."""

    seed: Annotated[int, Meta(ge=0, le=limits.SEED)]
    question: Annotated[int, Meta(ge=1, le=len(KINDS))]
    typed: list[str] = []


class WorksheetRequest(msgspec.Struct):
    """The first set and the number of variants, as the address has them."""

    seed: str = "1"
    variants: str = "1"


def ask(attempt: Attempt) -> str:
    """The question's card, as HTML."""
    return render("practice/card.html", question=question(attempt.seed, attempt.question))


def check(attempt: Attempt) -> Mark:
    return question(attempt.seed, attempt.question).mark(attempt.typed)


def worksheet(asked: WorksheetRequest) -> str:
    """Every variant and then every key, as HTML."""
    return render("practice/sheets.html", sets=_sets(asked.seed, asked.variants), **SIDES)


def _sets(seed: str, variants: str) -> list[tuple[int, list[Question]]]:
    """Each variant's seed and questions. Variant k is the practice set of seed + k − 1."""
    first = _whole("seed", seed, 0, limits.SEED)
    count = _whole("variants", variants, 1, limits.WORKSHEET_VARIANTS)
    seeds = [(first + k) % (limits.SEED + 1) for k in range(count)]
    return [(each, questions(each)) for each in seeds]


def _whole(name: str, text: str, least: int, most: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or not least <= int(text) <= most:
        raise Refusal(
            f"“{name}” must be a whole number from {least} to {most:,}, not {quote(text)}."
        )
    return int(text)

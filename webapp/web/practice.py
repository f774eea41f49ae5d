"""The practice page, its two routes, and the worksheet."""

import re
from http import HTTPStatus
from typing import Annotated

import msgspec
from flask import Blueprint, Response, render_template, request
from msgspec import Meta

from webapp.drawing.wording import quote
from webapp.errors import Refusal
from webapp.practice.display import prose
from webapp.practice.sets import KINDS, LARGEST_SEED, question, questions
from webapp.web.http import read, reply

MOST_VARIANTS = 10

blueprint = Blueprint("practice", __name__)
blueprint.add_app_template_filter(prose)


class Attempt(msgspec.Struct):
    """Which question, and what stands in its boxes."""

    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)]
    question: Annotated[int, Meta(ge=1, le=len(KINDS))]
    typed: list[str] = []


@blueprint.get("/practice")
def page() -> str:
    return render_template("practice.html", page="practice", length=len(KINDS))


@blueprint.post("/api/practice/question")
def ask() -> Response:
    at = read(Attempt)
    return reply(render_template("practice/card.html", question=question(at.seed, at.question)))


@blueprint.post("/api/practice/check")
def check() -> Response:
    at = read(Attempt)
    return reply(question(at.seed, at.question).mark(at.typed))


@blueprint.get("/worksheet")
def worksheet() -> tuple[str, int]:
    """Variant k is the practice set of seed + k − 1."""
    form = {"largest_seed": LARGEST_SEED, "most": MOST_VARIANTS}
    try:
        seed, variants = _whole("seed", 0, LARGEST_SEED), _whole("variants", 1, MOST_VARIANTS)
    except Refusal as refusal:
        return render_template("worksheet.html", problem=refusal, **form), HTTPStatus.BAD_REQUEST
    seeds = [(seed + k) % (LARGEST_SEED + 1) for k in range(variants)]
    sets = [(each, questions(each)) for each in seeds]
    return render_template("worksheet.html", sets=sets, **form), HTTPStatus.OK


def _whole(name: str, least: int, most: int) -> int:
    text = request.args.get(name, "1")
    if not re.fullmatch(r"[0-9]{1,9}", text) or not least <= int(text) <= most:
        raise Refusal(
            f"“{name}” must be a whole number from {least} to {most:,}, not {quote(text)}."
        )
    return int(text)

"""The practice page and the worksheet."""

import re
from http import HTTPStatus

from flask import Blueprint, render_template, request

from webapp.drawing.wording import quote
from webapp.errors import Refusal
from webapp.practice.sets import KINDS, LARGEST_SEED, questions

MOST_VARIANTS = 10

blueprint = Blueprint("practice", __name__)


@blueprint.get("/practice")
def page() -> str:
    return render_template("practice.html", page="practice", length=len(KINDS))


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

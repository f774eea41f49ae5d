"""The practice page and the worksheet."""

from http import HTTPStatus

from flask import Blueprint, render_template, request

from webapp import limits
from webapp.errors import Refusal
from webapp.practice.routes import worksheet_sets
from webapp.practice.sets import KINDS

# Chromium cannot be told to start on a new sheet, so these make an even number of sides.
SIDES = {"per_side": 4, "per_key_side": 9}

blueprint = Blueprint("practice", __name__)


@blueprint.get("/practice")
def page() -> str:
    return render_template("practice.html", page="practice", length=len(KINDS))


@blueprint.get("/worksheet")
def worksheet() -> tuple[str, int]:
    form = {"largest_seed": limits.SEED, "most": limits.WORKSHEET_VARIANTS}
    try:
        sets = worksheet_sets(request.args.get("seed", "1"), request.args.get("variants", "1"))
    except Refusal as refusal:
        return render_template("worksheet.html", problem=refusal, **form), HTTPStatus.BAD_REQUEST
    return render_template("worksheet.html", sets=sets, **SIDES, **form), HTTPStatus.OK

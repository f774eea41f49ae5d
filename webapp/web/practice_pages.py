"""The practice page and the worksheet."""

from http import HTTPStatus

import msgspec
from flask import Blueprint, render_template, request

from webapp import limits
from webapp.errors import Refusal
from webapp.practice import routes
from webapp.practice.sets import KINDS

blueprint = Blueprint("practice", __name__)


@blueprint.get("/practice")
def page() -> str:
    return render_template("practice.html", page="practice", length=len(KINDS))


@blueprint.get("/worksheet")
def worksheet() -> tuple[str, int]:
    form = {"largest_seed": limits.SEED, "most": limits.WORKSHEET_VARIANTS}
    try:
        sheets = routes.worksheet(msgspec.convert(request.args.to_dict(), routes.WorksheetRequest))
    except Refusal as refusal:
        return render_template("worksheet.html", problem=refusal, **form), HTTPStatus.BAD_REQUEST
    return render_template("worksheet.html", sheets=sheets, **form), HTTPStatus.OK

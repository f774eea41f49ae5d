"""Reading the numbers that are typed or pasted on a page, so that the browser never has to."""

import msgspec
from flask import Blueprint, Response

from webapp.drawing.wording import one_line
from webapp.text.matrices import parse_number, parse_pasted
from webapp.web.http import read, reply

blueprint = Blueprint("typed", __name__)


class Typed(msgspec.Struct):
    """Text, exactly as it was typed or pasted."""

    text: str


@blueprint.post("/api/typed/weight")
def weight() -> Response:
    return reply(parse_number(read(Typed).text, "The weight stays as it was"))


@blueprint.post("/api/typed/rows")
def rows() -> Response:
    return reply(one_line(parse_pasted(read(Typed).text)))

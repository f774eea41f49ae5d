"""Reading the numbers that are typed or pasted on a page, so that the browser never has to."""

import msgspec

from webapp.drawing.wording import one_line
from webapp.text.matrices import parse_number, parse_pasted


class Typed(msgspec.Struct):
    """Text, exactly as it was typed or pasted."""

    text: str


def weight(typed: Typed) -> float:
    return parse_number(typed.text, "The weight stays as it was")


def rows(typed: Typed) -> str:
    return one_line(parse_pasted(typed.text))

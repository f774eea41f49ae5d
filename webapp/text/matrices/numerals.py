"""One number as people and programs write it."""

import math
import re
import unicodedata

Rows = list[list[float]]

# Julia writes 1.0f-3 for 1.0e-3, and 1//2 for a half.
DECIMAL = r"(?:[0-9]++(?:[.,][0-9]*+)?|[.,][0-9]++)(?:[eEf][+-]?[0-9]++)?"
_NUMBER = re.compile(rf"([+-]?{DECIMAL})(?: ?//? ?([+-]?{DECIMAL}))?")
_GROUPED = re.compile(r"[+-]?\d{1,3}(?:[,. '’]\d{3})+(?:[.,]\d+)?")
_EITHER_COMMA = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_SPELLINGS = str.maketrans(
    dict.fromkeys("−–‐‑﹣－", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", "")
    | dict(zip("０１２３４５６７８９．，；［］⁄", "0123456789.,;[]/", strict=True))
)
_ONE_GLYPH = re.compile(r"(?<![0-9])(?<![0-9] )[¼-¾⅐-⅞]")
GROUPED = "has a mark between its thousands. Leave that out."


class Unreadable(Exception):
    """Why a text is no matrix, in words that follow its name, or its name and a row's."""

    def __init__(self, reason: str, row: int = 0) -> None:
        super().__init__(reason)
        self.row = row


def excerpt(text: str) -> str:
    """Someone's text, short enough for a message."""
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= 24 else f"“{text[:23]}…”"


def normalised(text: str) -> str:
    """The text with the minus, spaces, digits, fractions and line ends of a plain keyboard."""
    if not text.isascii():
        text = _ONE_GLYPH.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
        text = text.translate(_SPELLINGS)
    return "\n".join(text.splitlines())


def is_grouped(text: str) -> bool:
    """Whether a number has marks between its thousands that cannot be a decimal mark."""
    return bool(_GROUPED.fullmatch(text)) and not _NUMBER.fullmatch(text)


def check_commas(cells: list[str]) -> None:
    """Refuse `1,200`, unless a cell such as `0,5` shows that commas are decimal marks."""
    commas = [cell for cell in cells if "," in cell]
    if commas and all(map(_EITHER_COMMA.fullmatch, commas)):
        whole, decimal = commas[0].replace(",", ""), commas[0].replace(",", ".")
        raise Unreadable(f"{excerpt(commas[0])} could be {whole} or {decimal}. Write one of those.")


def value_of(text: str) -> float:
    """A finite decimal or fraction."""
    if match := _NUMBER.fullmatch(text):
        above, below = match.groups()
        value = _decimal(above)
        if below:
            if not (divisor := _decimal(below)):
                raise Unreadable(f"{excerpt(text)} divides by zero.")
            value /= divisor
        if math.isfinite(value):
            return value
    if is_grouped(text):
        raise Unreadable(f"{excerpt(text)} {GROUPED}")
    raise Unreadable(f"{excerpt(text)} is not a finite number.")


def _decimal(text: str) -> float:
    return float(text.replace(",", ".").replace("f", "e"))

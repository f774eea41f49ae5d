"""Matrices as people paste them: from a spreadsheet, NumPy's printout, JSON or a textbook."""

import math
import re

from webapp.errors import Refusal

_WRAPPER = re.compile(r"^[^\[]*\(\s*(?=\[)|(?<=\])\s*(,[^\[\]]*)?\)\s*$")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_QUOTED = re.compile(r'^"(.*)"$')
_DASHES = str.maketrans("−–", "--")
LONGEST = 400_000


def parse_matrix(text: str, what: str = "The matrix") -> list[list[float]]:
    """Rows of numbers. Rows end at a bracket, a line break or, on a single line, a semicolon."""
    if len(text) > LONGEST:
        raise Refusal(f"{what} has {len(text):,} characters, and the limit is {LONGEST:,}.")
    text = text.translate(_DASHES).strip("\ufeff \t\r\n")
    if "..." in text or "…" in text:
        raise Refusal(f"{what} has “...” where numbers were left out. Print it in full.")
    if "[" in text:
        text = _WRAPPER.sub("", text)
    if text.count("[") > 1:
        lines = [" ".join(part.split()) for part in text.replace("[", " ").split("]")]
        rows = [re.split(r"[\s,]+", line) for line in lines]
    else:
        wrapped = text.startswith("[") and ";" not in text
        text = text.strip("[]")
        lines = [" ".join(text.split())] if wrapped else text.splitlines()
        lines = text.split(";") if len(lines) == 1 else [line.rstrip("; ") for line in lines]
        commas = _has_decimal_commas(lines)
        rows = [_cells(line, decimal_commas=commas) for line in lines]
    rows = [cells for row in rows if (cells := [cell for cell in row if cell])]
    if not rows:
        raise Refusal(f"{what} is empty. Type numbers, such as 1 0; 0 1.")
    for place, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise Refusal(
                f"{what} has {len(rows[0])} numbers in row 1 but {len(row)} in row {place}. "
                "Make the rows equally long."
            )
    return [
        [parse_number(cell, f"{what}, row {k}") for cell in row] for k, row in enumerate(rows, 1)
    ]


def parse_number(text: str, what: str) -> float:
    """One finite number, with a decimal point or comma and either kind of minus."""
    plain = text.translate(_DASHES).strip().replace(",", ".")
    if not _NUMBER.fullmatch(plain) or not math.isfinite(value := float(plain)):
        raise Refusal(f"{what}: “{text[:24]}” is not a finite number.")
    return value


def _has_decimal_commas(lines: list[str]) -> bool:
    """Commas are decimal when they stand between digits and something else parts the cells."""
    whole = "\n".join(line.strip() for line in lines)
    parted = re.search(r"[\t; ]", whole)
    return bool(parted) and "." not in whole and not re.search(r",(?!\d)|,\d+,", whole)


def _cells(line: str, *, decimal_commas: bool) -> list[str]:
    cells = re.split(r"[\s;]+" if decimal_commas else r"[\s;,]+", line)
    return [_QUOTED.sub(r"\1", cell) for cell in cells]

"""The little arithmetic that may stand around a matrix: a sign, a factor and a transpose."""

import math
import re
from dataclasses import dataclass

from webapp.text.matrices.numerals import DECIMAL, Rows, Unreadable, excerpt, value_of

# Calls that only hold their numbers, such as np.array, torch.FloatTensor and R's c.
_HOLDER = (
    r"(?<![\w.])(?:\w++\.){0,3}"
    r"(?i:(?!ndarray)\w{0,12}(?:array|tensor)|matrix|mat|constant|variable|parameter|dataframe|series"
    r"|from_numpy|list|c|float\d{0,2}) ?\("
)
_HELD_NUMBER = re.compile(rf"{_HOLDER}([+-]?[\d.]++(?:e[+-]?\d++)?)\)")
_HELD_TEXT = re.compile(rf"{_HOLDER}[\"']([^\"']*+)[\"']\)")
# Bare numbers are a list only in R. In torch.Tensor(2, 3) they are a size.
_HELD = re.compile(rf"{_HOLDER}(?!\d)|(?<![\w.])c\(")
_SHAPE = re.compile(r", *+shape ?= ?\(([\d, ]{1,30})\)")
_INDEX = re.compile(r"(?:(?<=\))|(?<=\]\]))\[[-\d:, ]*+\]$|\[[-\d, ]*+:[-\d:, ]*+\]$")
_OPTION = re.compile(
    r",\s*+(?:(?:dtype|device|requires_grad|grad_fn|shape|size|name|trainable|weak_type) ?= ?"
    r"(?:\([\d, ]*+\)|[^,()\[\]]++)|(?:\w++\.)?float\d{0,2}(?=\)))"
)
_WHOLE_TYPE = re.compile(r"dtype ?= ?[\w.'\"]{0,12}?(?:int|long|bool)")
_CONVERSION = re.compile(
    r"\.(?:float|double|numpy|tolist|detach|cpu)\(\)|\.astype\([\w.'\"]{0,9}float[\d'\"]*+\)"
)
_FACTOR = rf"(?:({DECIMAL}(?:/{DECIMAL})?)|\(([+-]?{DECIMAL}(?: ?/ ?{DECIMAL})?)\))"
_TIMES = re.compile(rf"{_FACTOR} *+(?:\.?[*×·⋅]\s*+|(?=\[))")
_SIGN = re.compile(r"([-+])\s*+(?=[\[({]|[\w.]{0,12}transpose\()")
_SIGNED_FACTOR = re.compile(rf"([-+]) ?(?={_TIMES.pattern})")
_TRANSPOSE = re.compile(r"(?:(?:\w++\.)?transpose|t)(?=\()")
_THEN_TRANSPOSED = re.compile(r"(?<=[])}T])(?:\.T|\.t\(\)|\.transpose\(\)|\.?'|\^T|\^\{T\}|ᵀ|⊤)$")
_THEN_SCALED = re.compile(
    rf"(?<=[])}}T'])\s*+\.?([*×·⋅/])\s*+([-+]?)(?:({DECIMAL})|\(([^()[]++)\))$"
)
_NO_LIST = re.compile(r"\([-+\d./ ]{0,30}\)|\{T\}")
_MOST_OPERATIONS = 12
# What follows a matrix is looked for only this far from the end.
_TAIL = 80


@dataclass
class Expression:
    """A matrix as text, and what is to be done to it. The order makes no difference."""

    body: str
    factor: float = 1.0
    divisor: float = 1.0
    transposed: bool = False
    # Whether the program would cut the numbers down to whole ones.
    whole: bool = False
    # The sizes above 1 of the shape that the text declares, if it does.
    shape: list[int] | None = None

    @property
    def is_bracketed(self) -> bool:
        """Whether it is lists in brackets. In a table, round ones are only part of a cell."""
        if re.search(r"[][{}]", self.body):
            return True
        return "\t" not in self.body and bool(re.match(r"\s*+[-a-zA-Z_.]*+\(", self.body))

    def applied_to(self, rows: Rows) -> Rows:
        """The matrix that the whole expression stands for."""
        if self.whole and not all(n.is_integer() for row in rows for n in row):
            raise Unreadable("has decimals, which its dtype would cut off. Remove the dtype.")
        if self.shape not in (None, [size for size in (len(rows), len(rows[0])) if size > 1]):
            raise Unreadable(
                f"lists {len(rows)}×{len(rows[0])} numbers, but declares another shape. "
                "Paste a whole printout."
            )
        if self.transposed:
            rows = [list(column) for column in zip(*rows, strict=True)]
        if self.factor == self.divisor == 1:
            return rows
        # Fifteen digits make 0.1 × 3 come out as 0.3, and adding zero turns −0 into 0.
        rows = [[float(f"{n * self.factor / self.divisor:.15g}") + 0.0 for n in r] for r in rows]
        if not all(math.isfinite(n) for row in rows for n in row):
            raise Unreadable("has a factor that makes its numbers too large to hold.")
        return rows


def take_apart(text: str) -> Expression:
    """Take the operations off a matrix, from the outside in."""
    whole, shape = bool(_WHOLE_TYPE.search(text)), None
    if declared := _SHAPE.search(text):
        shape = [size for size in map(int, re.findall(r"\d+", declared[1])) if size > 1]
    text = _HELD_NUMBER.sub(r"\1", _CONVERSION.sub("", _OPTION.sub("", text)))
    text = _HELD.sub("(", _HELD_TEXT.sub(r"[\1]", text))
    expression = Expression(text, whole=whole, shape=shape)
    for _ in range(_MOST_OPERATIONS):
        if expression.is_bracketed:
            expression.body = expression.body.strip().rstrip(",; \n")
        if _take_last(expression) or _take_first(expression):
            if expression.is_bracketed and _is_several(expression.body):
                raise Unreadable(
                    "does arithmetic on one of several lists. Paste the result, as one matrix."
                )
        elif not _take_parentheses(expression):
            break
    return expression


def _take_last(expression: Expression) -> bool:
    body = expression.body
    tail = max(0, len(body) - _TAIL)
    if found := _INDEX.search(body, tail):
        raise Unreadable(f"ends in the index {excerpt(found[0])}. Paste the numbers that result.")
    if found := _THEN_TRANSPOSED.search(body, tail):
        expression.transposed = not expression.transposed
    elif found := _THEN_SCALED.search(body, tail):
        if ";" not in body and re.fullmatch(r"\]\s*\*\s*\d+", body[found.start() - 1 :]):
            raise Unreadable(
                f"ends in {excerpt(found[0])}, which repeats a list in Python and multiplies it "
                "elsewhere. Paste the numbers that result."
            )
        amount = _amount(found[3] or found[4])
        if found[2] == "-":
            amount = -amount
        if found[1] == "/":
            expression.divisor *= amount
        else:
            expression.factor *= amount
        if not expression.divisor:
            raise Unreadable("divides by zero.")
    else:
        return False
    expression.body = body[: found.start()]
    return True


def _take_first(expression: Expression) -> bool:
    body = expression.body.lstrip()
    if found := _SIGN.match(body) or _SIGNED_FACTOR.match(body):
        if found[1] == "-":
            expression.factor = -expression.factor
    elif found := _TRANSPOSE.match(body):
        expression.transposed = not expression.transposed
    elif found := _TIMES.match(body):
        # A bare table takes a factor only on a line of its own, as MATLAB prints it.
        if "\n" not in found[0] and not Expression(body[found.end() :]).is_bracketed:
            return False
        expression.factor *= _amount(found[1] or found[2])
    else:
        return False
    expression.body = body[found.end() :]
    return True


def _take_parentheses(expression: Expression) -> bool:
    """Round brackets around square ones only group."""
    body = expression.body
    if not (body.startswith("(") and body.endswith(")") and "[" in body) or _is_several(body):
        return False
    expression.body = body[1:-1]
    return True


def _is_several(text: str) -> bool:
    """Whether two lists stand side by side with no bracket round both."""
    depth = lists = 0
    for bracket in re.findall(r"[][(){}]", _NO_LIST.sub("", text)):
        if bracket in "[({":
            if not depth:
                lists += 1
            depth += 1
        else:
            depth -= 1
    return lists > 1


def _amount(text: str) -> float:
    try:
        return value_of(text.strip())
    except Unreadable:
        raise Unreadable(f"has the factor {excerpt(text)}, which is not a finite number.") from None

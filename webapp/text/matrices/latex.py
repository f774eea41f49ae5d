"""A matrix in LaTeX, rewritten with brackets, tabs and semicolons."""

import re

_FONT = re.compile(
    r"\\(?:math[a-z]{2,3}|boldsymbol|bm|text[a-z]{0,2}|vec|hat|tilde) ?\{([^{}]*+)\}"
)
_SPACING = re.compile(
    r"\$|\\[][(),;:! ]|~|\\(?:left|right|q?quad|displaystyle|hline)(?![a-z])"
    r"|\\h?phantom\{[^{}]*+\}|\\(?:begin|end)\{(?:equation|align|displaymath)\*?\}"
)
_ROW_END = re.compile(r"\\\\(?:\[[\d.]{1,5}[a-z]{2}\])?|\\cr\b")
# After a digit it would be a mixed number, which is left to be refused.
_FRACTION = re.compile(
    r"(?<!\d)(?<!\d )\\[dt]?frac ?(?:\{([-+\d. ]++)\}|(\d)) ?(?:\{([-+\d. ]++)\}|(\d))"
)
_POWER_OF_TEN = re.compile(r"(?<=\d) ?\\(?:times|cdot) ?10\^(?:\{([+-]?\d++)\}|(\d))")
_BEGIN = re.compile(
    r"\\begin\{(?:(?:[bpB]|small)?matrix\*?\}(?:\[[lcr]\])?|array\} ?\{[lcr| ]*+\})"
)
_END = re.compile(r"\\end\{(?:(?:[bpB]|small)?matrix\*?|array)\}")
_SIGNS = {r"\cdot ": "* ", r"\cdot[": "*[", r"\times": "*", r"\top": "T", r"\intercal": "T"}


def as_brackets(text: str) -> str:
    """Any other text comes back as it is."""
    if not re.search(r"\\begin|\\[dt]?frac|&", text):
        return text
    text = _ROW_END.sub(";", " ".join(text.split()))
    text = _FONT.sub(r"\1", _SPACING.sub("", text))
    text = re.sub(r"(?<=\d)(?:\{,\}|,)(?=\d)", ".", text)
    text = _FRACTION.sub(lambda m: f"{m[1] or m[2]}/{m[3] or m[4]}".replace(" ", ""), text)
    text = _POWER_OF_TEN.sub(lambda m: f"e{m[1] or m[2]}", text)
    text = _END.sub("]", _BEGIN.sub("[", text))
    for command, sign in _SIGNS.items():
        text = text.replace(command, sign)
    # A sign that opens a cell may stand apart from its digits.
    text = re.sub(r"((?:^|[\[&;]) ?[-+]) ", r"\1", text)
    return text.replace("&", "\t").strip(" .,")

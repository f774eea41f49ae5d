"""Filling a step's `{blanks}`, and leaving alone the braces that are not blanks."""

import re
from difflib import get_close_matches

from webapp.errors import Refusal
from webapp.lessons.files import Line
from webapp.lessons.showing import Showing

# Those of every page, so that one which a step lacks is a mistake there, and not prose.
NAMES = (
    *("output", "1 - output", "verdict", "loss", "steps", "vocabulary"),
    *("parameters", "parameter sum", "pytorch parameters", "gap", "rnn", "gru", "lstm"),
    *("written", "perplexity", "likeliest", "likeliest share", "next token", "next share"),
)
# How like a name a misspelling is, from 0 to 1.
NEAR = 0.75
# Braces belong to a formula after a subscript's or a power's sign, or a LaTeX command.
_BRACES = re.compile(
    r"(?P<formula>(?<=[^\s*_(])_|\^|\\[A-Za-z]+)?(?P<escape>\\)?\{(?P<inside>[^{}]*)\}"
)
_ADDRESS = re.compile(r"\d+\.[^\W\d]\S*")


def filled(line: Line, showing: Showing, *, strictly: bool = True) -> str:
    """The line with what the step gives for each blank.

    One that cannot be filled is a mistake, or else, if not `strictly`, stays as it is.
    """

    def fill(braces: re.Match[str]) -> str:
        blank = line._replace(text=braces["inside"].strip())
        if braces["formula"] or not _is_blank(blank.text):
            return braces[0]
        if braces["escape"]:
            return braces[0][1:]
        try:
            return _value(blank, showing)
        except Refusal as refusal:
            if not strictly:
                return braces[0]
            raise Refusal(f"{refusal} To print the braces, put \\ before the first.") from None

    return _BRACES.sub(fill, line.text)


def _as_name(text: str) -> str:
    return " ".join(re.sub("[-−–]", " - ", text.lower()).split())


def _is_blank(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text) or get_close_matches(_as_name(text), NAMES, 1, NEAR))


def _value(blank: Line, showing: Showing) -> str:
    if _ADDRESS.fullmatch(blank.text):
        return showing.number_at(blank)
    name = blank._replace(text=_as_name(blank.text))
    return showing.facts[name.among(showing.facts, "a number of this step")]

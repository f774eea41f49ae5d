"""Keeping someone's text from changing the order of ours.

A browser lets Arabic or Hebrew draw the numbers and punctuation beside it into its own direction,
and a control character reverse the rest of the line. Unicode's isolates stop both, in plain text,
HTML and SVG alike.
"""

import re

OPEN, CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
_CONTROLS = "\u202a-\u202e\u2066-\u2069"
# An isolate ends with its paragraph.
_BREAKS = "\n\r\x1c-\x1e\x85\u2029"
_RIGHT_TO_LEFT = (
    "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
)
ISOLATE = re.compile(f"{OPEN}[^{_CONTROLS}{_BREAKS}]*{CLOSE}")
_UNRULY = re.compile(f"[{_CONTROLS}{_RIGHT_TO_LEFT}]")
_QUOTED = re.compile("(?<=“)[^”]*(?=”)")


def isolated(text: str) -> str:
    """The text without its controls, and in an isolate if any of it runs from right to left.

    Other text is returned as it is, and so is text whose right-to-left parts are isolated already.
    """
    if text.isascii() or not _UNRULY.search(ISOLATE.sub("", text)):
        return text
    text = re.sub(f"[{_BREAKS}]", " ", re.sub(f"[{_CONTROLS}]", "", text))
    return f"{OPEN}{text}{CLOSE}" if _UNRULY.search(text) else text


def quotations_isolated(message: str) -> str:
    """A message of ours, in which whatever stands in quotation marks may be someone else's."""
    return _QUOTED.sub(lambda quoted: isolated(quoted[0]), message)

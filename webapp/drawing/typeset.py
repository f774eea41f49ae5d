"""One line of TeX, written three ways. Only our own symbols come here, never users' words."""

import re
from functools import lru_cache

from latex2mathml.converter import convert

from webapp.drawing.wording import text_width

_SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")
_WORDS = re.compile(r"\\text\{([^{}]*)\}")
# Without a maths font, a browser sets MathML's own accents far above their letters.
_UNDER_TILDE = re.compile(r"<mover><mrow><mi>(.)</mi></mrow><mo[^>]*>[^<]*</mo></mover>")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")
# A tilde is written as Unicode's combining mark, which takes no room of its own.
_TILDE = "\u0303"
_SPELLINGS = {
    "∂": r"\mathit{∂}",
    "/": r"\text{/}",
    "′": r"\text{′}",
    "″": r"\text{″}",
    r"\ln": r"\text{ln}\,",
    r"\minus": r"\text{−}",
}


@lru_cache(maxsize=8192)
def mathml(tex: str) -> str:
    """For the page, which the browser typesets."""
    for ours, theirs in _SPELLINGS.items():
        tex = tex.replace(ours, theirs)
    markup: str = convert(re.sub(f"(.){_TILDE}", r"\\tilde{\1}", tex))
    markup = _UNDER_TILDE.sub(rf"<mi>\1{_TILDE}</mi>", markup)
    return re.sub(r"<math[^>]*>", "<math>", markup).replace("<mo>", '<mo stretchy="false">')


@lru_cache(maxsize=8192)
def label(tex: str) -> str:
    """For the stage, in the tags that Plotly reads."""
    return _SCRIPT.sub(
        lambda m: "<{0}>{1}</{0}>".format("sub" if m[1] == "_" else "sup", m[2]),
        _WORDS.sub(r"\1", tex),
    )


def plain(tex: str) -> str:
    """For captions, in Unicode."""
    return _SCRIPT.sub(_in_unicode, _WORDS.sub(r"\1", tex))


def _in_unicode(script: re.Match[str]) -> str:
    """Unicode lacks many letters in small sizes, so it is `h₂` but `W_xh`, `U^f` and `A[2]`."""
    mark, index = script.groups()
    if any(character.isalpha() for character in index):
        return mark + index
    if mark == "_":
        return index.translate(_LOWERED)
    return index.translate(_RAISED) if "(" in index else index


@lru_cache(maxsize=8192)
def label_width(tex: str) -> float:
    """About how wide a label is on the stage."""
    indices = "".join(index for _, index in _SCRIPT.findall(tex))
    return text_width(_SCRIPT.sub("", tex).replace(_TILDE, ""), 19) + text_width(indices, 13.3)

"""How numbers and words are written, and how much room they take."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

from webapp.bidi import CLOSE, OPEN, isolated

MOST_DECIMALS = 12


def number(value: float, decimals: int = 2) -> str:
    """A number in about five characters, with a true minus sign and never as −0."""
    size = abs(value)
    if size >= 9999.5:
        text = f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    elif size < 9.995:
        text = f"{value:z.{decimals}f}"
    else:
        text = f"{value:z.{min(decimals, 0 if size >= 99.95 else 1)}f}"
    return text.replace("-", "−")


def signed(value: float, decimals: int = 2) -> str:
    """A change or a share: with its plus, unless it rounds to nothing."""
    text = number(value, decimals)
    return f"+{text}" if parse(text) > 0 else text


def slight(value: float) -> str:
    """A gradient in about five characters, with a digit of its own however small it is."""
    if not value or abs(value) >= 0.095:
        return number(value, 2 if value else 0)
    if abs(value) >= 0.00095:
        return f"{value:.3f}".replace("0.", ".").replace("-", "−")
    return f"{value:.0e}".replace("e-0", "e-").replace("-", "−")


def precise(value: float) -> str:
    """A number for sums that are checked by hand: three decimals, or two digits if it is tiny."""
    size = abs(value)
    if size >= 1e6 or 0 < size < 0.00995:
        mantissa, exponent = f"{value:.{1 if size < 1 else 3}e}".split("e")
        text = f"{mantissa}e{int(exponent)}"
        text = f"{float(text):g}" if 0.00095 < size < 1 else text
    else:
        text = f"{value:z.3f}"
        text = text.rstrip("0").rstrip(".") if abs(value - float(text)) < 1e-12 else text
    return text.replace("-", "−")


def rough(value: float) -> str:
    """A size, of which three digits are enough."""
    if 100 <= abs(value) < 1e6:
        return f"{value:,.0f}".replace("-", "−")
    return precise(float(f"{value:.3g}"))


def decimals_showing(change: float) -> int:
    """Enough decimals for two digits of a change, as far as a float has them."""
    if not change or not math.isfinite(change):
        return 2
    return min(MOST_DECIMALS, max(2, 1 - math.floor(math.log10(abs(change)))))


def fixed(value: float, decimals: int) -> str:
    """A number with exactly so many decimals, unless it is huge."""
    return precise(value) if abs(value) >= 1e6 else f"{value:z.{decimals}f}".replace("-", "−")


def factor(value: float) -> str:
    """What something is multiplied by, with two digits: `×0.25`, `×7,000`, `×3e−9`."""
    if not value or 0.000995 <= value < 99_500:
        return f"×{float(f'{value:.2g}'):,g}"
    return (
        f"×{value:.0e}".replace("e-0", "e-")
        .replace("e+0", "e")
        .replace("e+", "e")
        .replace("-", "−")
    )


def decimals_for(values: Iterable[float]) -> int:
    """The fewest decimals, up to two, that write all the values exactly."""
    decimals = 0
    for value in values:
        while abs(value - round(value, decimals)) > 1e-12:
            decimals += 1
            if decimals == 2:
                return decimals
    return decimals


def parse(text: str) -> float:
    """The number that a reader takes a written one to be."""
    return float(text.replace("−", "-"))


def one_line(rows: list[list[float]]) -> str:
    """Rows of numbers as they can be typed, with every digit: `1 0.5; 0 1`."""
    return "; ".join(" ".join(repr(n).removesuffix(".0") for n in row) for row in rows)


def percent(p: float) -> str:
    """A probability, never rounded to a certainty that it is not."""
    return "over 99%" if 0.995 <= p < 1 else "under 1%" if 0 < p <= 0.005 else f"{p:.0%}"


def count(amount: int, noun: str) -> str:
    """`1 word`, `2 words`."""
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    """Someone's text, cut when it would crowd out a caption."""
    if len(text) > longest:
        text = text[: longest - 1] + "…"
    return isolated(text)


def quote(text: str, longest: int = 24) -> str:
    """The same in quotation marks."""
    return f"“{shortened(text, longest)}”"


def capitalised(text: str) -> str:
    """Our words at the start of a sentence. Unlike `str.capitalize`, it lowers nothing."""
    return text[:1].upper() + text[1:]


def listing(words: Sequence[str], most: int = 3) -> str:
    """`“a”, “b” and 4 more`, without repeats."""
    distinct = list(dict.fromkeys(words))
    items = [quote(word, 14) for word in distinct[:most]]
    if len(distinct) > most:
        items.append(f"{len(distinct) - most} more")
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _em(character: str) -> float:
    """Arial's widths, roughly, erring on the wide side."""
    if character in (OPEN, CLOSE):
        return 0
    if character in " Iijltf.,:;'’!|":
        return 0.28
    if character in "mwMW…%@":
        return 0.9
    if character < "\u0250" or character == "−":
        return 0.7 if character.isupper() else 0.57
    return 0.68 if character < "\u2200" else 1.25


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(map(_em, text))


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """How wide a line of text is drawn."""
    return _ems(text) * size * (1.08 if bold else 1.0)


def fit(text: str, room: float, size: int, *, bold: bool = False) -> tuple[str, int]:
    """The text and its size, shrunk as far as 13 and then cut, so that it takes at most `room`."""
    text = text[: int(room / 3) + 2]
    size = max(13, min(size, int(room / max(text_width(text, 1, bold=bold), 0.1))))
    while len(text) > 1 and text_width(text, size, bold=bold) > room:
        text = text[:-2] + "…"
    return isolated(text), size

"""Colours by name. Pictures carry only the names; pages and exports look them up here."""

from functools import cache
from itertools import product
from typing import NamedTuple

SHADES = 5
# As much colour as still leaves text on it a contrast of 7:1.
DEEPEST_FILL = {"light": 0.46, "dark": 0.36}
THEMES = {
    "light": {
        "page": "#fafafd",
        "paper": "#ffffff",
        "ink": "#191c2b",
        "muted": "#454b61",
        "line": "#7b8197",
        "hair": "#dcdee8",
        "wash": "#eff0f5",
        "now": "#5a22c0",
        "glow": "#f1ebfc",
        "lit": "#c9b2f6",
        "pos": "#1565c0",
        "neg": "#bf5000",
        "gpos": "#00796b",
        "gneg": "#b0218f",
        "yes": "#0a6638",
        "no": "#a8183c",
        "alarm": "#8f1616",
    },
    "dark": {
        "page": "#101219",
        "paper": "#181b25",
        "ink": "#f6f7fb",
        "muted": "#c9cddb",
        "line": "#868ca3",
        "hair": "#343949",
        "wash": "#252937",
        "now": "#cbb2ff",
        "glow": "#251f3a",
        "lit": "#52409a",
        "pos": "#5aa7ff",
        "neg": "#ff9440",
        "gpos": "#2fc4b2",
        "gneg": "#f57fdc",
        "yes": "#63d99a",
        "no": "#ff9db1",
        "alarm": "#ffb0b0",
    },
}


class Hues(NamedTuple):
    """The colours of a number's sign, and the light and strong scales between them."""

    negative: str
    positive: str
    tones: list[str]
    heats: list[str]


def _scale(prefix: str, zero: str) -> list[str]:
    shades = range(1, SHADES + 1)
    return [*(f"{prefix}n{k}" for k in shades[::-1]), zero, *(f"{prefix}p{k}" for k in shades)]


# Orange and blue for signals and weights; magenta and teal for gradients.
SIGNALS = Hues("neg", "pos", _scale("", "paper"), _scale("h", "wash"))
GRADIENTS = Hues("gneg", "gpos", _scale("g", "paper"), _scale("hg", "wash"))


def _place(share: float) -> int:
    return -1 if share >= 1 else 0 if share <= -1 else int(share * SHADES + SHADES + 0.5)


def wire_colour(amount: float, hues: Hues = SIGNALS) -> str:
    """The colour of a sign, and grey for zero."""
    return hues.positive if amount > 0 else hues.negative if amount < 0 else "line"


def tone(value: float, scale: float = 1.0, hues: Hues = SIGNALS) -> str:
    """The fill behind a number: its sign's colour, deeper when it is larger."""
    return hues.tones[_place(value / scale)]


def heat(value: float, scale: float = 1.0, hues: Hues = SIGNALS) -> str:
    """The stronger fill of a cell too small for its number."""
    return hues.heats[_place(value / scale)]


@cache
def colours(theme: str) -> dict[str, str]:
    """Every colour of a theme, the shades included."""
    named = dict(THEMES[theme])
    for hues, shade in product((SIGNALS, GRADIENTS), range(1, SHADES + 1)):
        share = shade / SHADES
        for place, full in ((SHADES - shade, hues.negative), (SHADES + shade, hues.positive)):
            named[hues.tones[place]] = _mix(
                named["paper"], named[full], DEEPEST_FILL[theme] * share
            )
            named[hues.heats[place]] = _mix(named["wash"], named[full], share)
    return named


def _mix(base: str, colour: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()

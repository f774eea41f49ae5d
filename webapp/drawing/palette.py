"""Colours by name. Pictures carry only the names; pages and exports look them up here."""

from functools import cache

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
        "pos": "#1565c0",
        "neg": "#bf5000",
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
        "pos": "#5aa7ff",
        "neg": "#ff9440",
        "alarm": "#ffb0b0",
    },
}


def _scale(letter: str, zero: str) -> list[str]:
    shades = range(1, SHADES + 1)
    return [*(f"{letter}n{k}" for k in shades[::-1]), zero, *(f"{letter}p{k}" for k in shades)]


_TONES, _HEATS = _scale("", "paper"), _scale("h", "wash")


def _place(share: float) -> int:
    return -1 if share >= 1 else 0 if share <= -1 else int(share * SHADES + SHADES + 0.5)


def wire_colour(weight: float) -> str:
    """Blue if positive, orange if negative, and grey for a weight of zero."""
    return "pos" if weight > 0 else "neg" if weight < 0 else "line"


def tone(value: float, scale: float = 1.0) -> str:
    """The fill behind a number: blue if positive, orange if negative, deeper when larger."""
    return _TONES[_place(value / scale)]


def heat(value: float, scale: float = 1.0) -> str:
    """The stronger fill of a cell too small for its number."""
    return _HEATS[_place(value / scale)]


@cache
def colours(theme: str) -> dict[str, str]:
    """Every colour of a theme, the shades included."""
    named = dict(THEMES[theme])
    for shade in range(1, SHADES + 1):
        for sign in ("pos", "neg"):
            share = shade / SHADES
            named[f"{sign[0]}{shade}"] = _mix(
                named["paper"], named[sign], DEEPEST_FILL[theme] * share
            )
            named[f"h{sign[0]}{shade}"] = _mix(named["wash"], named[sign], share)
    return named


def _mix(base: str, colour: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()

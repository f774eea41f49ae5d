"""Colours by name. Pictures carry only the names; pages and exports look them up here."""

from functools import cache

SHADES = 5
THEMES = {
    "light": {
        "page": "#fafafd",
        "paper": "#ffffff",
        "ink": "#191c2b",
        "muted": "#454b61",
        "line": "#858ba0",
        "hair": "#dcdee8",
        "wash": "#eff0f5",
        "now": "#5a22c0",
        "glow": "#f1ebfc",
        "pos": "#1565c0",
        "neg": "#cc5a00",
        "alarm": "#8f1616",
    },
}


def tone(value: float, scale: float = 1.0) -> str:
    """The fill behind a number: blue if positive, orange if negative, deeper when larger."""
    shade = round(min(abs(value) / scale, 1.0) * SHADES)
    return f"{'p' if value > 0 else 'n'}{shade}" if shade else "paper"


def heat(value: float, scale: float = 1.0) -> str:
    """The stronger fill of a cell too small for its number."""
    name = tone(value, scale)
    return "wash" if name == "paper" else f"h{name}"


@cache
def colours(theme: str) -> dict[str, str]:
    """Every colour of a theme, the shades included."""
    named = dict(THEMES[theme])
    for shade in range(1, SHADES + 1):
        for sign in ("pos", "neg"):
            share = shade / SHADES
            named[f"{sign[0]}{shade}"] = _mix(named["paper"], named[sign], 0.46 * share)
            named[f"h{sign[0]}{shade}"] = _mix(named["wash"], named[sign], share)
    return named


def _mix(base: str, colour: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()

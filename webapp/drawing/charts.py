"""Plotly charts that travel inside HTML. Colours are written `var(--name)`, from the palette."""

from html import escape
from typing import Any

import msgspec

Figure = dict[str, Any]


def chart(
    data: list[Figure], layout: Figure, description: str, *, height: float, width: float = 0
) -> str:
    """An element that the page hands to Plotly. Sizes are in rem; no width fills the parent.

    The page adds the theme's fonts and axis colours. Pass users' words through `label`.
    """
    figure = msgspec.json.encode({"data": data, "layout": layout}).decode()
    size = f"height:{height}rem" + (f";width:{width}rem" if width else "")
    return (
        f'<div class="chart" role="img" aria-label="{escape(description)}" style="{size}" '
        f'data-figure="{escape(figure)}"></div>'
    )


def label(text: str) -> str:
    """Users' text made safe for a chart, in which Plotly would read tags."""
    return escape(text, quote=False)

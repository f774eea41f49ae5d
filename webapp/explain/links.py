"""Links to a moment of a run. `static/js/lib/link.js` reads them."""

from collections.abc import Mapping
from urllib.parse import urlencode

from webapp.explain.recipe import Page

_PATHS: dict[Page, str] = {"recurrent": "./", "feedforward": "./feedforward"}


def fragment_of(state: Mapping[str, object]) -> str:
    """The part of a link from its `#` on."""
    return f"#{urlencode(state)}"


def link_to(page: Page, state: Mapping[str, object]) -> str:
    """A link that works from any of our pages, under any prefix."""
    return _PATHS[page] + fragment_of(state)

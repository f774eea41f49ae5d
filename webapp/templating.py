"""The one Jinja environment, for the pages and for the routes that answer with HTML."""

from jinja2 import Environment, FileSystemLoader, select_autoescape

from webapp.bidi import isolated
from webapp.drawing.palette import THEMES, colours
from webapp.drawing.svg import SANS, SERIF
from webapp.static_files import ROOT

ENVIRONMENT = Environment(
    loader=FileSystemLoader(ROOT / "templates"),
    autoescape=select_autoescape(["html"]),
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters["isolated"] = isolated
ENVIRONMENT.globals.update(
    themes={theme: colours(theme) for theme in THEMES}, sans=SANS, serif=SERIF
)


def render(template: str, /, **context: object) -> str:
    return ENVIRONMENT.get_template(template).render(context)

"""The page for a cell, as one document that asks no server for anything."""

import gzip
from base64 import b64encode
from functools import cache

from webapp.explain.recipe import Page
from webapp.static_files import load_bundle, modules, styles, with_bare_imports
from webapp.templating import render

ENTRY = "notebook/page.js"


@cache
def page_html(page: Page) -> str:
    imports = {
        name: "data:text/javascript;base64," + b64encode(with_bare_imports(name).encode()).decode()
        for name in modules(ENTRY)
    }
    return render("notebook/page.html", page=page, entry=ENTRY, imports=imports, styles=styles)


@cache
def plotly_gzipped() -> bytes:
    return gzip.compress(load_bundle().files["plotly.min.js"], 3)

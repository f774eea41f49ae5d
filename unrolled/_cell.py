"""`show` in a notebook: a widget, and under it a still picture that the widget hides once live.

They are two outputs because, without a kernel, a notebook does not fall back from a widget to
another form of the same output.
"""

import secrets
import sys
from base64 import b64encode
from importlib.util import find_spec
from typing import Any

from unrolled._errors import install_advice
from unrolled._scene import Scene
from unrolled._tracing import ask
from webapp.templating import render


def in_notebook() -> bool:
    return _kernel() is not None


def show_in_cell(scene: Scene) -> None:
    display = sys.modules["IPython.display"].display
    request = scene.state | {"page": scene.page, "beats": [scene.verdict_beat]}
    picture = ask("/api/export/svg", request)["text"]
    text = scene.state.get("sentence", scene.state.get("numbers"))
    name, advice = f"unrolled-{secrets.token_hex(6)}", ""
    if find_spec("anywidget"):
        from unrolled._widget import LivePage

        display(LivePage(scene, name, _kernel()))
    else:
        advice = f"The live page needs anywidget. {install_advice('notebook')}"
    source = f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
    still = render("notebook/still.html", name=name, source=source, text=text, advice=advice)
    display({"text/html": still, "text/plain": f"A network's run on “{text}”"}, raw=True)


def _kernel() -> Any:
    """IPython in a terminal has none."""
    ipython = sys.modules.get("IPython")
    return getattr(ipython and ipython.get_ipython(), "kernel", None)

"""The kernel's end of the page in a cell. `static/js/notebook/widget.js` is the other.

A notebook may save a widget's traits, so all that is large travels in messages instead.
"""

import gzip
import traceback
from http import HTTPStatus
from typing import Any

from anywidget import AnyWidget
from traitlets import Unicode

from unrolled._page import page_html, plotly_gzipped
from unrolled._scene import Scene
from webapp.api import Reply, dispatch, refuse
from webapp.errors import Refusal
from webapp.static_files import load_bundle

# By cell: its latest run, and the widgets that this made.
_BY_CELL: dict[str, tuple[str, list[LivePage]]] = {}


class LivePage(AnyWidget):
    """Answers its views' requests. It keeps no state for them, so they cannot interfere."""

    _esm = load_bundle().files["js/notebook/widget.js"].decode()
    _css = load_bundle().files["css/notebook-cell.css"].decode()
    # The class of its still picture, its own id, and the version of the files that it sends.
    still = Unicode().tag(sync=True)
    own_id = Unicode().tag(sync=True)
    version = Unicode(load_bundle().version).tag(sync=True)

    def __init__(self, scene: Scene, still: str, kernel: Any) -> None:
        super().__init__(still=still)
        self.own_id = self.model_id
        self._scene = scene
        self.on_msg(self._answer)
        self._succeed_earlier_run(kernel.get_parent() if hasattr(kernel, "get_parent") else {})

    def __repr__(self) -> str:
        """What a viewer without widgets prints above the still picture."""
        return "Unrolled"

    def _succeed_earlier_run(self, request: dict[str, Any]) -> None:
        """An open widget is kept for good, and with it each model that the cell ever showed."""
        if not (cell := request.get("metadata", {}).get("cellId")):
            return
        run = request["header"]["msg_id"]
        last_run, widgets = _BY_CELL.get(cell, (run, []))
        while last_run != run and widgets:
            widgets.pop().retire()
        _BY_CELL[cell] = run, [*widgets, self]

    def retire(self) -> None:
        self.layout.close()
        self.close()
        del self._scene

    def _answer(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        reply: dict[str, object] = {"id": message["id"]}
        match message["kind"]:
            case "page":
                reply["fragment"] = self._scene.fragment
                reply["verdict"] = self._scene.verdict_beat
                content = gzip.compress(page_html(self._scene.page).encode(), 4)
            case "plotly":
                content = plotly_gzipped()
            case _:
                reply["status"], content = _dispatched(message["path"], message["body"])
        self.send(reply, [content])


def _dispatched(path: str, body: str) -> Reply:
    try:
        return dispatch(path, body.encode())
    except Exception:  # noqa: BLE001 (without a reply, the page would wait for ever)
        traceback.print_exc()
        message = "Unrolled hit a bug of its own. Please report what you typed."
        return refuse(Refusal(message, HTTPStatus.INTERNAL_SERVER_ERROR))

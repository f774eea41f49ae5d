"""Keras's recurrent layers, bare or wrapped, as our cells."""

from webapp.errors import Refusal
from webapp.importers.keras_chain import KerasLayer, folders
from webapp.importers.keras_settings import (
    activation,
    cannot_compute,
    check_precision,
    check_settings,
    count,
    function_name,
)
from webapp.importers.keras_weights import Planned
from webapp.importers.wording import quoted

_CELLS = {"SimpleRNN": "rnn", "GRU": "gru", "LSTM": "lstm"}
RECURRENT = {*_CELLS, "RNN", "Bidirectional"}
_OF_A_CELL = {"units", "activation", "recurrent_activation", "use_bias", "reset_after"}
# Whoever uses a state that is returned is refused where the wiring is read.
_OF_A_LAYER = {"return_sequences", "return_state"}
_FIXED = {"stateful": False, "time_major": False, "enable_caching_device": False}
_USE = "Use SimpleRNN, GRU or LSTM."


def cells_of(layer: KerasLayer) -> tuple[list[Planned], bool]:
    """Our layers for it, and whether it passes on every step."""
    if layer.kind != "Bidirectional":
        return _one_way(layer, backward=False), bool(layer.config.get("return_sequences"))
    config = layer.config
    check_settings(config, layer.title, {"layer", "backward_layer"}, {"merge_mode": "concat"})
    if config.get("merge_mode", "concat") is None:
        raise cannot_compute(f"{layer.title} has merge_mode=None", "Use merge_mode='concat'.")
    ahead = layer.inner(config["layer"], "forward_layer")
    behind = layer.inner(config.get("backward_layer") or config["layer"], "backward_layer")
    if not config.get("backward_layer"):
        behind = behind._replace(config=behind.config | {"go_backwards": True})
    cells = [*_one_way(ahead, backward=False), *_one_way(behind, backward=True)]
    if len(cells) > 2 or len({(cell.kind, cell.units) for cell in cells}) > 1:
        raise cannot_compute(
            f"{layer.title} has stacked cells, or a backward_layer of another kind or size",
            "Wrap one SimpleRNN, GRU or LSTM.",
        )
    return cells, bool(ahead.config.get("return_sequences"))


def _one_way(layer: KerasLayer, *, backward: bool) -> list[Planned]:
    fixed = _FIXED | {"go_backwards": backward}
    if layer.kind in _CELLS:
        check_settings(layer.config, layer.title, _OF_A_LAYER | _OF_A_CELL, fixed)
        return [_cell(layer._replace(path=f"{layer.path}/cell"), layer.kind, backward)]
    if layer.kind != "RNN":
        raise Refusal(f"{layer.title} is of a kind that Unrolled cannot compute. {_USE}")
    check_settings(layer.config, layer.title, {"cell", *_OF_A_LAYER}, fixed)
    cells = [layer.inner(layer.config["cell"], "cell")]
    if cells[0].kind == "StackedRNNCells":
        entries = cells[0].config["cells"]
        places = zip(entries, folders(entries), strict=True)
        cells = [cells[0].inner(entry, f"cells/{folder}") for entry, folder in places]
    for cell in cells:
        if cell.kind not in {f"{kind}Cell" for kind in _CELLS}:
            raise cannot_compute(f"{layer.title} has the cell {quoted(cell.kind)}", _USE)
        check_settings(cell.config, cell.title, _OF_A_CELL, _FIXED)
    return [_cell(cell, cell.kind.removesuffix("Cell"), backward) for cell in cells]


def _cell(layer: KerasLayer, kind: str, backward: bool) -> Planned:
    config, title = layer.config, layer.title
    check_precision(config, title)
    gates = function_name(config.get("recurrent_activation", "sigmoid"))
    if gates != "sigmoid":
        raise cannot_compute(
            f"{title} has {quoted(gates)} gates", "Train it with recurrent_activation='sigmoid'."
        )
    return Planned(
        layer,
        _CELLS[kind],
        count(config, "units", title),
        activation(config, title),
        has_bias=bool(config.get("use_bias", True)),
        bias_rows=2 if config.get("reset_after") else 1,
        backward=backward,
    )

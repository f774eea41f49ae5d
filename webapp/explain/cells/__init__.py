"""How each recurrent cell is told, one file each."""

from webapp.explain.cells import gru, lstm, rnn
from webapp.explain.cells.view import CellView

VIEWS: dict[str, CellView] = {"rnn": rnn.VIEW, "gru": gru.VIEW, "lstm": lstm.VIEW}

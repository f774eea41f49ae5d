"""How each recurrent cell is told, one file each."""

from webapp.explain.cells import rnn
from webapp.explain.cells.view import CellView

VIEWS: dict[str, CellView] = {"rnn": rnn.VIEW}

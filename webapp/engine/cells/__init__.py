"""Recurrent cells, one file of equations each."""

from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Cell

CELLS: dict[str, type[Cell]] = {cell.kind: cell for cell in (SimpleRNN,)}

"""Recurrent cells, one file of equations each."""

from webapp.engine.cells.gru import GRU
from webapp.engine.cells.lstm import LSTM
from webapp.engine.cells.rnn import SimpleRNN
from webapp.engine.layers import Cell

CELLS: dict[str, type[Cell]] = {cell.kind: cell for cell in (SimpleRNN, GRU, LSTM)}

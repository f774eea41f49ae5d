"""Each cell's colour, in every picture of the task. A name always stands beside it."""

COLOURS = {"rnn": "ink", "gru": "now", "lstm": "gpos"}

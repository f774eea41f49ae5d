"""Training on labelled sentences, in pieces that a stateless server or a terminal can run."""

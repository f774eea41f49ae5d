"""Training to label or to write, in pieces that a stateless server or a terminal can run."""

"""Why gates help: the gradient across a gap before training, and a race to learn across it."""

"""Models that were trained in Keras or PyTorch, read into our own layers."""

"""A run as a Python program that prints the same output, for each of three libraries.

Users' words enter a program only as string literals, never in names or comments.
"""

from webapp.exports.code import for_keras, for_numpy, for_torch

WRITERS = {"NumPy": for_numpy.program, "PyTorch": for_torch.program, "Keras": for_keras.program}

"""Watch a sentence flow through your own network.

    model = unrolled.load(keras_or_pytorch_model, vocabulary, ["negative", "positive"])
    unrolled.trace(model, "The food is not good")["outputs"]
    unrolled.show(model, "The food is not good")

The engine, and with it NumPy, is imported when one of these is first called.
"""

from unrolled._errors import UnrolledError
from unrolled._functions import load, show, trace
from unrolled._model import Model

__all__ = ["Model", "UnrolledError", "load", "show", "trace"]

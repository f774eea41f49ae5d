"""What a reader finds in a framework's model. Every reader gives this one shape."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from webapp.engine.network import Network
from webapp.engine.padding import Padding
from webapp.engine.values import Array
from webapp.models.model import Lexicon


@dataclass(kw_only=True)
class Found:
    """A network that computes just what the framework's does, and what it says of its input."""

    framework: Literal["Keras", "PyTorch", "ONNX"]
    # With no padding yet. A last layer that gives logits is still linear.
    network: Network
    # What a linear last layer gives, where the model says. It stands before a log-softmax too.
    scores: Literal["logits", "log-probabilities", "numbers"] | None = None
    # How many steps the input is declared to have.
    length: int | None = None
    # The embedding's row that is skipped, or the value of which a skipped row of numbers consists.
    mask: float | None = None
    # Whether that mask reaches the lowest recurrent layer, but not a later layer that could use it.
    mask_ends_early: bool = False
    # Where it skips only what follows a length: whether it is told that, or counts it itself.
    mask_by_length: Literal["told", "counted"] | None = None
    # The embedding's row that is declared to be padding, whether or not it is skipped.
    padding_row: int | None = None
    # Where the model splits text itself: its words and preprocessing, and the padding that follows.
    lexicon: Lexicon | None = None
    padding: Padding | None = None
    # Whole sentences on what is shown differently from how it is stored.
    notes: list[str] = field(default_factory=list)
    # The framework itself, if it is at hand. It takes one input: indices (steps,), or rows of
    # numbers, which are steps or else examples. It gives rows like `Run.outputs`, with a row for
    # each step that it was given, masked or not, if there is an output at every step.
    call: Callable[[NDArray[Any]], Array] | None = None
    # The same for a model that splits text itself, and so takes a sentence.
    call_on_text: Callable[[str], Array] | None = None

"""How the readers of programs say no."""

from webapp.errors import Refusal

KNOWN = (
    "It draws one chain of embedding, RNN, GRU, LSTM and dense layers, "
    "with relu, tanh, sigmoid or softmax."
)
SUMMARIES = "Give the dense layers the last state, the mean over the steps, or every step."
# Operations, by their names in lower case with no underscores, and what a course calls them.
_TOPICS = {
    "max pooling": ("max", "amax", "reducemax", "maxpool", "globalmaxpool", "maxpool1d"),
    "attention": ("multiheadattentionforward", "scaleddotproductattention", "attention"),
    "layer normalisation, or LayerNorm": ("layernorm", "layernormalization"),
    "batch normalisation, or BatchNorm": ("batchnorm", "batchnormalization"),
    "a convolution": ("conv", "conv1d", "conv2d"),
    "a choice made from the numbers themselves": ("bool", "item", "int", "index", "tolist"),
}


def cannot(what: str, cure: str = f"{KNOWN} Train the model without the rest.") -> Refusal:
    """`what` goes on from “This model”."""
    return Refusal(f"This model {what}, which Unrolled cannot compute. {cure}")


def unknown_operation(name: str) -> Refusal:
    """An operation for which there is no rule."""
    plain = name.replace("_", "").lower().removeprefix("adaptive")
    topic = next((topic for topic, names in _TOPICS.items() if plain in names), None)
    what = f"uses “{name[:60]}”" + (f" ({topic})" if topic else "")
    if topic == "max pooling":
        return cannot(what, SUMMARIES)
    if plain == "argmax":
        return cannot(what, "Return the scores of the classes, rather than the best class.")
    return cannot(what)


def attention() -> Refusal:
    """A product of two matrices, neither of which holds weights."""
    return cannot("multiplies two of its own results together, as attention does", SUMMARIES)


class FirstState(Refusal):
    """A first state that is learned, random, or left over from the last input."""

    def __init__(self) -> None:
        what = "starts from a first state (h0 or c0) that is not zero"
        cure = "Start each sentence from zeros, not from a state that is learned, random or kept."
        super().__init__(str(cannot(what, cure)))

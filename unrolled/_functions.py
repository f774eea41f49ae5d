"""The public functions. Each imports what it needs when it is called."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from unrolled._errors import refusals_as_errors
from unrolled._model import Model

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# `object` stands for the frameworks' classes, which cannot be named without importing them.
type Source = Model | str | os.PathLike[str] | object
type Vocabulary = Sequence[str] | Mapping[str, int] | str | os.PathLike[str] | object
type Input = str | Sequence[str] | ArrayLike


class Write(TypedDict, total=False):
    """How a writer goes on: for up to 20 tokens, at temperature 1, with seed 0, unless given."""

    tokens: int
    temperature: float
    seed: int


def load(
    source: Source,
    vocabulary: Vocabulary | None = None,
    labels: Sequence[str] | None = None,
    *,
    split: Literal["spaces", "punctuation", "stripped", "characters"] | None = None,
    offset: int | None = None,
    unknown: int | Literal["zeros", "dropped"] | None = None,
    start: int | Literal["none"] | None = None,
    length: int | Literal["any"] | None = None,
    padding: Literal["before", "after"] | None = None,
    keep: Literal["last", "first"] | None = None,
    logits: bool | None = None,
) -> Model:
    """Take a copy of a network. Training it further does not change the copy.

    The keywords say how your code turns a sentence into indices. Each that you leave out is
    worked out from the model and its vocabulary: print the result to see what was assumed.

    Args:
        source: A Keras model, a `torch.nn.Module`, a shipped model's name, or the path of a
            `.keras`, `.h5` or `.onnx` file or of a file that `Model.save` wrote.
        vocabulary: A list of words in the embedding's order, a dict from word to index, a
            tokeniser, or the path of a file with one. Without it, the words are "0", "1", ...
        labels: The classes' names, in order. A one-unit sigmoid has two.
        split: "spaces" is `text.lower().split()`; "punctuation" also splits at marks, as
            Keras's `Tokenizer` does; "stripped" deletes them, as `TextVectorization` does;
            "characters" makes a token of each.
        offset: What is added to each index of the vocabulary: 3 for Keras's IMDB data.
        unknown: The index of a word that the vocabulary lacks.
        start: The index that goes in before the first word.
        length: The steps that each sentence is padded or cut to.
        padding: Where the padding goes.
        keep: Which words of a longer sentence are read.
        logits: Whether a linear last layer gives the scores of classes.

    Raises:
        UnrolledError: If the network cannot be computed exactly, or cannot be read.
    """
    from unrolled._loading import loaded

    options = {
        "labels": labels,
        "split": split,
        "offset": offset,
        "unknown": unknown,
        "start": start,
        "length": length,
        "padding": padding,
        "keep": keep,
        "logits": logits,
    }
    with refusals_as_errors():
        return loaded(source, vocabulary, options)


def trace(
    model: Source,
    input: Input,
    *,
    target: int | ArrayLike | None = None,
    write: Write | None = None,
    initial_state: Mapping[str, ArrayLike] | None = None,
) -> dict[str, Any]:
    """Run a network, and return `/api/trace`'s reply: "tokens", "states", "outputs", "label", ...

    Args:
        model: What `load` returns, or anything that it takes.
        input: A sentence, a list of words, a list of their indices, or rows of numbers.
            Arrays and tensors do as well as lists.
        target: The true class, or one for each row of outputs. Adds "loss" and "gradients".
        write: Lets a writer go on from the text. Adds "written".
        initial_state: `{"h": [...]}`, with "c" too for an LSTM. Zeros by default.

    Raises:
        UnrolledError: If the model cannot be loaded, or cannot read the input.
    """
    from unrolled._tracing import traced

    with refusals_as_errors():
        return traced(model, input, target=target, write=write, initial_state=initial_state)


def show(
    model: Source, input: Input, *, target: int | ArrayLike | None = None, tab: bool = False
) -> None:
    """Show the live page: in a notebook's cell, or anywhere else in a browser tab.

    It returns at once. A script that has come to its end waits until its tabs are closed.

    Args:
        model: What `load` returns, or anything that it takes.
        input: As for `trace`.
        target: The true class, for the loss and the backward pass.
        tab: Opens a tab even from a notebook, whose kernel must then be on this computer.

    Raises:
        UnrolledError: If the model cannot be loaded, or cannot read the input.
    """
    from unrolled._cell import in_notebook, show_in_cell
    from unrolled._scene import scene_of

    with refusals_as_errors():
        scene = scene_of(model, input, target)
        if in_notebook() and not tab:
            show_in_cell(scene)
        else:
            from unrolled._tab import show_in_tab

            show_in_tab(scene)

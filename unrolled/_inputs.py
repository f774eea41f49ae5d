"""From what a Python program has in hand to a sentence, words or rows of numbers."""

from collections.abc import Iterable, Mapping
from itertools import dropwhile
from typing import Any, NamedTuple

from webapp.errors import Refusal
from webapp.models.model import Model
from webapp.text.words import Token

WHAT_IS_READ = "Give a sentence, a list of words or of their indices, or rows of numbers."


class Given(NamedTuple):
    """An input, as one of these. The names are those of `/api/trace`."""

    sentence: str | None = None
    words: list[str] | None = None
    inputs: list[Any] | None = None


def plain(value: Any) -> Any:
    """Arrays, tensors and tuples as lists, and their numbers as Python's own."""
    if isinstance(value, str):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    # TensorFlow's tensors have no `tolist`.
    if hasattr(value, "numpy"):
        return plain(value.numpy())
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [plain(each) for each in value]
    return value


def understood(given: object, model: Model) -> Given:
    value = plain(given)
    if isinstance(value, str):
        return Given(sentence=value)
    if not isinstance(value, list):
        raise Refusal(f"An input cannot be of the type {type(given).__name__}. {WHAT_IS_READ}")
    value = _out_of_its_batch(value, model)
    if not value and not model.lexicon.vocabulary:
        raise Refusal("The input is empty. Give at least one row of numbers.")
    if _all(str, value):
        return Given(words=value)
    if _all(list, value):
        return Given(inputs=value)
    if model.lexicon.vocabulary and _all(int, value):
        return Given(words=_words_at(value, model))
    if not model.lexicon.vocabulary and _all((int, float), value):
        is_series = model.network.layers[0].width == 1
        return Given(inputs=[[number] for number in value] if is_series else [value])
    raise Refusal(f"This list is not all words, all whole numbers or all rows. {WHAT_IS_READ}")


def rows_read(tokens: Iterable[Token]) -> list[int]:
    """The rows of the first layer's weights that reach the network."""
    return [token.index for token in tokens if token.status != "stop"]


def _all(kind: type | tuple[type, ...], values: list[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _out_of_its_batch(value: list[Any], model: Model) -> list[Any]:
    """A framework is given a batch, even of one sequence."""
    if not value or not _all(list, value) or not value[0]:
        return value
    first: list[Any] = value[0]
    is_row = _all((int, float), first) and len(first) == model.network.layers[0].width
    is_text = model.lexicon.vocabulary and not is_row and (_all(int, first) or _all(str, first))
    if not (is_text or _all(list, first)):
        return value
    if len(value) > 1:
        raise Refusal(f"This is a batch of {len(value):,} sequences. Give one of them at a time.")
    return first


def _words_at(indices: list[int], model: Model) -> list[str]:
    """The words for a framework's indices, less the padding and start mark that we add again."""
    lexicon, padding, steps = model.lexicon, model.network.padding, model.lexicon.preprocessing
    for index in indices:
        if not 0 <= index < len(lexicon.vocabulary):
            last = len(lexicon.vocabulary) - 1
            raise Refusal(f"There is no word at index {index}. Use indices from 0 to {last:,}.")
    if padding:
        inward = 1 if padding.side == "before" else -1
        indices = list(dropwhile(padding.row.__eq__, indices[::inward]))[::inward]
    if steps and not steps.mask_ends_early:
        indices = [index for index in indices if index != steps.mask]
    start = steps.start if steps else None
    own = indices[1:] if indices[:1] == [start] else indices
    words = [lexicon.vocabulary[index] for index in own]
    if not words or rows_read(lexicon.listed(words)) == indices:
        return words
    if start is not None and indices[0] != start:
        raise Refusal(f"This model's sentences begin with the index {start}. Put that first.")
    if steps and steps.most and len(indices) > steps.most:
        raise Refusal(f"This model reads up to {steps.most} indices, not {len(indices)}. Cut them.")
    raise Refusal("These indices are not those of any words that this model reads. Give the words.")

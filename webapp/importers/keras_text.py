"""The rules of Keras's two tokenisers: `Tokenizer` and `TextVectorization`."""

import json
import string
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from webapp.errors import Refusal
from webapp.importers.keras_settings import Config, cannot_compute, check_settings, count
from webapp.importers.options import Split
from webapp.importers.splitting import KERAS_FILTERS, Splitting
from webapp.importers.wording import damaged, quoted
from webapp.models.preprocessing import Characters, Preprocessing
from webapp.validation import explained

# What `TextVectorization` puts before its words: padding, and the unknown word.
RESERVED = ["", "[UNK]"]
_STANDARDISATIONS = (None, "lower", "strip_punctuation", "lower_and_strip_punctuation")
_FIXED = {"output_mode": "int", "ngrams": None, "sparse": False, "encoding": "utf-8"}
_READ = {"standardize", "split", "output_sequence_length", "vocabulary", "vocabulary_size"}
_IDLE = {"max_tokens", "pad_to_max_tokens", "ragged"}


class _Tokenizer(msgspec.Struct):
    num_words: Annotated[int, msgspec.Meta(ge=0)] | None = None
    filters: Characters = KERAS_FILTERS
    lower: bool = True
    split: str = " "
    char_level: bool = False
    oov_token: str | bool | int | None = None


def word_index(fields: Mapping[str, Any]) -> dict[Any, Any]:
    """A `Tokenizer`'s words. Its JSON holds them as JSON within a string."""
    indices = fields.get("word_index")
    if isinstance(indices, str):
        try:
            indices = json.loads(indices)
        except ValueError, RecursionError:
            indices = None
    if not isinstance(indices, dict) or not indices:
        raise Refusal("The Tokenizer has no words. Save it after fit_on_texts.")
    # `oov_token=True` is a common slip, and works.
    return {_spelled(word): index for word, index in indices.items()}


def _spelled(word: object) -> str:
    return json.dumps(word) if isinstance(word, bool) else str(word)


def tokenizer_rules(
    fields: Mapping[str, Any], indices: dict[str, int]
) -> tuple[Splitting, int | None]:
    """How a `Tokenizer` splits text, and the index from which it treats words as unknown."""
    try:
        given = msgspec.convert(dict(fields), _Tokenizer)
    except msgspec.ValidationError as error:
        raise Refusal(f"The Tokenizer cannot be read. {explained(error)}") from None
    except UnicodeError:
        raise damaged("the Tokenizer’s settings hold half of a character") from None
    if fields.get("analyzer") or (len(given.split) != 1 and not given.char_level):
        raise Refusal(
            "The Tokenizer has its own analyzer, or splits at more than one character, which "
            "Unrolled cannot do. Give its word_index instead."
        )
    unknown = None if given.oov_token is None else indices.get(_spelled(given.oov_token))
    rules = Preprocessing(
        lower="all" if given.lower else "none",
        separators="" if given.char_level else given.split + given.filters,
        unknown="dropped" if unknown is None else unknown,
    )
    split: Split = "punctuation" if given.filters.strip() else "spaces"
    return Splitting("characters" if given.char_level else split, rules), given.num_words


def own_function(config: Config) -> str | None:
    """Which of a `TextVectorization`'s steps is a function of the user's, if any."""
    steps = ("standardize", "split")
    return next((key for key in steps if not isinstance(config.get(key), str | None)), None)


def vectorizer_rules(config: Config, title: str) -> tuple[Splitting, int | None]:
    """How a `TextVectorization` splits text, and the length that it pads or cuts to."""
    check_settings(config, title, _READ | _IDLE, _FIXED)
    standardize, split = config.get("standardize"), config.get("split")
    if own_function(config) or standardize not in _STANDARDISATIONS:
        raise cannot_compute(
            f"{title} has its own {own_function(config) or 'standardize'} function",
            "Import the layers after it, with its get_vocabulary() as the vocabulary.",
        )
    if split not in {"whitespace", "character"}:
        raise cannot_compute(f"{title} has split={quoted(split)}", "Split at whitespace.")
    strips = "strip_punctuation" in (standardize or "")
    rules = Preprocessing(
        lower="ascii" if "lower" in (standardize or "") else "none",
        removed=string.punctuation if strips else "",
        separators=string.whitespace if split == "whitespace" else "",
        unknown=RESERVED.index("[UNK]"),
    )
    nearest: Split = "stripped" if strips else "spaces"
    key = "output_sequence_length"
    length = None if config.get(key) is None else count(config, key, title)
    return Splitting("characters" if split == "character" else nearest, rules), length


def listed_words(config: Config) -> list[str]:
    """The words that a `TextVectorization` was made with, which its settings then hold."""
    given = config.get("vocabulary")
    if not isinstance(given, list):
        return []
    words = list(map(str, given))
    return words if words[: len(RESERVED)] == RESERVED else RESERVED + words

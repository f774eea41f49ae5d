"""The words that go with a model, from a file or from a notebook's own object."""

import json
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from webapp import limits
from webapp.errors import Refusal
from webapp.importers import keras_text
from webapp.importers.marks import Mark, mark_of
from webapp.importers.splitting import Splitting
from webapp.importers.word_lines import entries_in
from webapp.importers.wording import check_size, quoted

# A word index often goes on far past the model's rows.
MOST_ENTRIES = 2 * limits.LISTED_WORDS
# About so many marks stand before or after the words.
_MARKS = 5
FORMS = "Give a list of words, a dict from word to index, or a Keras tokeniser."
_SAVE = "Save the dict from word to index with json.dump, and give that file."
# Under which a notebook saves its vocabulary among other things.
_KEYS = ("word_index", "word2idx", "word_to_idx", "stoi", "vocab", "vocabulary", "itos")


@dataclass(frozen=True)
class Vocabulary:
    """Each entry's index as it was given, and whatever a tokeniser says besides."""

    indices: dict[str, int]
    # Of its file.
    name: str = ""
    # Whether the indices are only places in a list.
    is_list: bool = False
    # A tokeniser's own rules, which also say what becomes of an unknown word.
    splitting: Splitting | None = None
    # A `TextVectorization` pads after the words, to this length if it has one.
    pads_after: bool = False
    length: int | None = None
    notes: tuple[str, ...] = ()

    def marked(self) -> dict[Mark, int]:
        """The lowest index of each kind of entry that is not a word."""
        found: dict[Mark, int] = {}
        first, last = min(self.indices.values()), max(self.indices.values())
        for entry, index in self.indices.items():
            # Far from both ends, “unk” or “START” is only a word that the text had.
            if entry.isalpha() and first + _MARKS < index < last - _MARKS:
                continue
            if mark := mark_of(entry):
                found[mark] = min(index, found.get(mark, index))
        return found


def vocabulary_in(content: bytes, name: str) -> Vocabulary:
    """Read a file: JSON, or text with an entry on each line."""
    check_size(content, name)
    pieces = max(map(content.count, (b",", b"\n", b"\r", b"[", b"{")))
    # A `Tokenizer` writes each of its words five times.
    entries = pieces // 5 if b"Tokenizer" in content[:100] else pieces
    limits.check(entries, MOST_ENTRIES, quoted(name), "entries")
    text = _text(content, name)
    try:
        given = json.loads(text)
        # `json.dump(tokenizer.to_json(), file)` writes JSON within a string.
        given = json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError) as error:
        if name.lower().endswith(".json") or _opens_like_json(text):
            line = f" at line {error.lineno:,}" if isinstance(error, json.JSONDecodeError) else ""
            raise Refusal(f"The JSON in {quoted(name)} is broken{line}. {_SAVE}") from None
        given = entries_in(text, name)
    return replace(vocabulary_of(given), name=name)


def vocabulary_of(given: object) -> Vocabulary:
    """Read a list, a dict either way round, a Keras `Tokenizer` or a `TextVectorization`."""
    if isinstance(given, Vocabulary):
        return given
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, list | tuple):
        return _of_list(given)
    if isinstance(given, Mapping):
        return _of_mapping(given)
    if hasattr(given, "word_index") and hasattr(given, "filters"):
        return _of_tokenizer(vars(given))
    if hasattr(given, "get_vocabulary") and hasattr(given, "get_config"):
        return _of_layer(given)
    raise Refusal(f"The vocabulary is of the type {quoted(type(given).__name__)}. {FORMS}")


def _text(content: bytes, name: str) -> str:
    if content.startswith((b"\x80", b"PK\x03\x04")):
        raise Refusal(
            f"{quoted(name)} is a pickle or an archive, not text. A pickle is never opened, as "
            f"it can run any code. {_SAVE}"
        )
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise Refusal(f"{quoted(name)} is not UTF-8 text. Save the vocabulary as UTF-8.") from None
    if "\0" in text:
        raise Refusal(f"{quoted(name)} is not text. {_SAVE}")
    return text


def _opens_like_json(text: str) -> bool:
    """A list of words may well begin with [PAD], or with a bracket alone."""
    opening = "".join(text[:200].split())
    return opening.startswith(('{"', '["', "{'", "['", '"{'))


def _of_list(entries: Sequence[object]) -> Vocabulary:
    indices: dict[str, int] = {}
    for place, entry in enumerate(entries):
        if not isinstance(entry, str):
            raise Refusal(f"Item {place + 1:,} of the vocabulary is not text. {FORMS}")
        if entry in indices:
            raise Refusal(
                f"The vocabulary lists {quoted(entry)} twice, at the indices {indices[entry]:,} "
                f"and {place:,}. Give the list that the model was trained with."
            )
        indices[str(entry)] = place
    is_vectorised = list(entries[:2]) == keras_text.RESERVED
    return Vocabulary(_checked(indices), is_list=True, pads_after=is_vectorised)


def _of_mapping(given: Mapping[Any, Any]) -> Vocabulary:
    if given.get("class_name") == "Tokenizer" and isinstance(given.get("config"), dict):
        return _of_tokenizer(given["config"])
    if isinstance(given.get("model"), dict) and "vocab" in given["model"]:
        raise Refusal(
            "This tokeniser cuts words into pieces, which Unrolled cannot do. Give its dict from "
            "piece to index instead, and type the pieces with spaces between them."
        )
    for key in _KEYS:
        if isinstance(given.get(key), dict | list):
            return vocabulary_of(given[key])
    is_reversed = all(_index(key) is not None and isinstance(given[key], str) for key in given)
    pairs = zip(given.values(), given, strict=True) if is_reversed else given.items()
    indices: dict[str, int] = {}
    for word, written in pairs:
        index = _index(written)
        if index is None or not isinstance(word, str):
            raise Refusal(
                f"The vocabulary’s entry {quoted(word)} is not a word with a whole number "
                f"from 0 up. {FORMS}"
            )
        if indices.setdefault(str(word), index) != index:
            raise Refusal(f"The vocabulary gives {quoted(word)} two indices. Give it only one.")
    return Vocabulary(_checked(indices))


def _index(written: object) -> int | None:
    if isinstance(written, str):
        return int(written) if written.isdecimal() and len(written) < 12 else None
    if isinstance(written, float) and written.is_integer():
        written = int(written)
    if isinstance(written, numbers.Integral) and not isinstance(written, bool):
        return int(written) if int(written) >= 0 else None
    return None


def _checked(indices: dict[str, int]) -> dict[str, int]:
    if not indices:
        raise Refusal(f"The vocabulary is empty. {FORMS}")
    owners: dict[int, str] = {}
    for word, index in indices.items():
        if mark_of(word) is None and owners.setdefault(index, word) != word:
            raise Refusal(
                f"The vocabulary gives both {quoted(owners[index])} and {quoted(word)} the number "
                f"{index:,}. Give each word’s own index, not how often it occurs."
            )
    try:
        "".join(indices).encode()
    except UnicodeError:
        raise Refusal(f"The vocabulary holds half of a character. {_SAVE}") from None
    return indices


def _of_tokenizer(fields: Mapping[str, Any]) -> Vocabulary:
    indices = keras_text.word_index(fields)
    whole = _of_mapping(indices).indices
    splitting, most = keras_text.tokenizer_rules(fields, whole)
    kept = {word: index for word, index in whole.items() if not most or index < most}
    return Vocabulary(_checked(kept), splitting=splitting)


def _of_layer(layer: Any) -> Vocabulary:
    words = _of_list(layer.get_vocabulary())
    config = layer.get_config()
    if "standardize" not in config:
        return replace(words, pads_after=False)
    title = "The TextVectorization layer"
    if own := keras_text.own_function(config):
        note = f"{title} has its own {own} function, which is not run. Type as it would write."
        config = config | {"standardize": None, "split": "whitespace"}
        _, length = keras_text.vectorizer_rules(config, title)
        return replace(words, pads_after=True, length=length, notes=(note,))
    splitting, length = keras_text.vectorizer_rules(config, title)
    return replace(words, splitting=splitting, pads_after=True, length=length)

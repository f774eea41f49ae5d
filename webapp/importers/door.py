"""The one way in: from a framework's file or live model to one of our own, or to a refusal."""

from dataclasses import replace
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

import msgspec

from webapp import limits
from webapp.errors import Refusal
from webapp.importers.checking import checked
from webapp.importers.classes import classes_of
from webapp.importers.file_kinds import kind_of
from webapp.importers.found import Found
from webapp.importers.keras_settings import is_from_keras
from webapp.importers.options import Options
from webapp.importers.reading import padding_that_counts, reading_of
from webapp.importers.vocabulary import Vocabulary
from webapp.importers.wording import check_weights, quoted
from webapp.models.format import dump, load
from webapp.models.model import Model
from webapp.validation import explained

# Each is imported only once it is needed, as is the package that it reads with.
_READERS = {"keras": "keras_archive", "hdf5": "keras_h5", "onnx": "onnx_file"}
_CHOICES = {
    "split": "way of splitting",
    "offset": "offset",
    "unknown": "index for unknown words",
    "start": "start mark",
    "length": "length",
    "padding": "side for padding",
    "keep": "end to keep",
    "logits": "choice of logits",
}


class Imported(NamedTuple):
    """A model, with what was assumed on the way."""

    model: Model
    notes: list[str]
    # As they were used: those that apply to this model are filled in, and the rest are None.
    options: Options


def from_file(
    content: bytes, name: str, vocabulary: Vocabulary | None, options: Options
) -> Imported:
    """Import a .keras, .h5 or .onnx file. Without its reader's package, an `ImportError`."""
    found = _read(_READERS[kind_of(content, name)], content)
    return _finished(found, PurePath(name).stem, vocabulary, options)


def from_live(model: object, vocabulary: Vocabulary | None, options: Options) -> Imported:
    """Import a Keras model or a `torch.nn.Module`, and check the result against it."""
    ancestors = [(kind.__module__, kind.__name__) for kind in type(model).__mro__]
    # On PyTorch, a Keras model is a `Module` too.
    if any(is_from_keras(module) and name == "Model" for module, name in ancestors):
        reader = "keras_live"
    elif ("torch.nn.modules.module", "Module") in ancestors:
        reader = "torch_module"
    else:
        raise Refusal(
            f"This is of the type {quoted(type(model).__name__)}, and not a model. "
            "Give a Keras model or a torch.nn.Module itself, not its weights or its class."
        )
    return _finished(_read(reader, model), "", vocabulary, options)


def _read(reader: str, source: object) -> Found:
    found: Found = import_module(f"webapp.importers.{reader}").read(source)
    return found


def _finished(found: Found, name: str, vocabulary: Vocabulary | None, options: Options) -> Imported:
    options = _valid(options)
    check_weights(found.network.parameters)
    reading = reading_of(found, vocabulary, options, name)
    classes = classes_of(found, reading, options)
    network = replace(
        found.network,
        layers=[*found.network.layers[:-1], classes.last],
        padding=padding_that_counts(found, reading.padding),
    )
    title = name.encode(errors="replace").decode()[: limits.CHARACTERS]
    model = Model(network, reading.lexicon, classes.labels, title, returns=classes.returns)
    _check_lengths(model)
    model = load(dump(model))
    used = msgspec.structs.replace(reading.options, labels=classes.named, logits=classes.logits)
    notes = [*found.notes, *reading.notes, *classes.notes, *_unused(options, used)]
    return Imported(model, notes + checked(model, found, reading), used)


def _valid(options: Options) -> Options:
    """A Struct that was made in Python has not been checked."""
    try:
        return msgspec.convert(msgspec.structs.asdict(options), Options)
    except msgspec.ValidationError as error:
        raise Refusal(explained(error)) from None


def _check_lengths(model: Model) -> None:
    """What only the decoding of a model file would find."""
    for owner, names in (("word", model.lexicon.vocabulary), ("label", model.labels)):
        longest = max(names, key=len, default="")
        limits.check(
            len(longest), limits.CHARACTERS, f"The {owner} {quoted(longest)}", "characters"
        )


def _unused(given: Options, used: Options) -> list[str]:
    return [
        f"The {words} that was given does not apply to this model, and is not used."
        for field, words in _CHOICES.items()
        if getattr(given, field) is not None and getattr(used, field) is None
    ]

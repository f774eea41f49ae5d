"""From whatever `load` is given to a model that requests can name."""

import codecs
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from unrolled._errors import install_advice
from unrolled._files import read
from unrolled._inputs import plain
from unrolled._model import Model
from webapp.errors import Refusal
from webapp.importers.options import Options
from webapp.models.catalogue import AUTO, TITLES, shipped
from webapp.models.format import dump, loads
from webapp.models.held import SHELF, Held
from webapp.validation import explained


def loaded(source: object, vocabulary: object, given: Mapping[str, object]) -> Model:
    options = _options(given)
    if isinstance(source, Model):
        return _relabelled(source, vocabulary, options)
    if isinstance(source, str) and source in TITLES:
        return _relabelled(Model(Held(source, shipped(source))), vocabulary, options)
    if not isinstance(source, str | os.PathLike):
        return _imported(source, None, vocabulary, options)
    path = Path(source)
    if (
        isinstance(source, str)
        and path.name == source
        and not (path.suffix or os.path.lexists(path))
    ):
        raise Refusal(
            f"There is no file or shipped model called “{source[:60]}”. "
            f"Give a path, or one of: {', '.join(TITLES)}."
        )
    content = read(path)
    if path.suffix.lower() == ".json" or content.removeprefix(codecs.BOM_UTF8).startswith(b"{"):
        return _relabelled(Model(SHELF.hold(dump(loads(content)))), vocabulary, options)
    return _imported(content, path.name, vocabulary, options)


def held(source: object) -> Held:
    """The model that `trace` or `show` was given. `auto` reads words as the reviews' RNN does."""
    if isinstance(source, str) and source == AUTO:
        return Held(AUTO, shipped("reviews-rnn"))
    return loaded(source, None, {})._held


def _options(given: Mapping[str, object]) -> Options:
    fields = {name: plain(value) for name, value in given.items()}
    if isinstance(labels := fields.get("labels"), list):
        fields["labels"] = [str(label) for label in labels]
    try:
        return msgspec.convert(fields, Options)
    except msgspec.ValidationError as error:
        raise Refusal(explained(error)) from None


def _relabelled(model: Model, vocabulary: object, options: Options) -> Model:
    """A model that is ours already says how it reads text, so only its labels can change."""
    if vocabulary is not None or options != Options(labels=options.labels):
        raise Refusal(
            "This model has its own words and way of reading them, so it takes only labels. "
            "To change the rest, load the Keras or PyTorch model that it came from."
        )
    if options.labels is None:
        return model
    return Model(SHELF.hold(dump(replace(model._held.model, labels=options.labels))), model.notes)


def _imported(source: object, file_name: str | None, vocabulary: object, options: Options) -> Model:
    with _advising():
        from webapp.importers.door import from_file, from_live
        from webapp.importers.vocabulary import vocabulary_in, vocabulary_of

        words = None
        if isinstance(vocabulary, str | os.PathLike):
            words = vocabulary_in(read(Path(vocabulary)), Path(vocabulary).name)
        elif vocabulary is not None:
            words = vocabulary_of(vocabulary)
        if isinstance(source, bytes) and file_name:
            imported = from_file(source, file_name, words, options)
        else:
            imported = from_live(source, words, options)
    return Model(SHELF.hold(dump(imported.model)), imported.notes)


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise Refusal(
            f"Reading this model needs {error.name or 'a package'}, which is not installed. "
            + install_advice("import")
        ) from None

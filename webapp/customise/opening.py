"""Opening a file on the page: one of our own, or a framework's with its vocabulary."""

import sys
from itertools import islice
from pathlib import PurePath

import msgspec

from webapp import limits
from webapp.errors import Refusal
from webapp.explain.recipe import Recipe
from webapp.explain.stories import build_story
from webapp.importers.door import Imported, from_file
from webapp.importers.options import Options
from webapp.importers.vocabulary import vocabulary_in
from webapp.models.format import ModelFile, dump, loads, text_of
from webapp.models.idle_parts import idle_parts
from webapp.models.model import Model
from webapp.models.packing import size_unpacked

SAMPLE_WORDS = 4
# Rows before this one are often padding and other marks.
FIRST_ORDINARY_ROW = 4


class File(msgspec.Struct):
    """A file as the user chose it."""

    name: str
    base64: bytes


class Opening(msgspec.Struct):
    """The model's file, what a framework's needs with it, and the sentence on screen."""

    file: File
    # Whether the file is our own JSON.
    own: bool = True
    vocabulary: File | None = None
    options: Options = msgspec.field(default_factory=Options)
    sentence: str = ""


class Opened(msgspec.Struct):
    """A file's model, with what was assumed about it or can have no effect."""

    model: ModelFile
    notes: list[str]
    # How a framework's model is taken to read its input.
    options: Options | None
    # Another sentence, if the model can make nothing of the one on screen.
    sentence: str | None


def opened(request: Opening) -> Opened:
    """The model in a file, if it is one that the stage can draw."""
    options = None
    if request.own:
        model, notes = _own(request.file)
    else:
        model, notes, options = _imported(request)
    model.name = model.name or PurePath(request.file.name).stem[: limits.CHARACTERS]
    # Zeros are how an unknown word enters, so they stand in for a sentence.
    build_story(Recipe(numbers=" ".join("0" * len(model.lexicon.vocabulary))), model)
    return Opened(dump(model), notes, options, _readable(model, request.sentence))


def _own(file: File) -> tuple[Model, list[str]]:
    if size_unpacked(file.base64) > limits.REQUEST_BYTES:
        raise Refusal(
            f"The file has over {limits.REQUEST_BYTES // limits.MEGABYTE} MB of numbers as text. "
            "Pack its weights: in Python, “unrolled.load(FILE).save(FILE)” does."
        )
    text = text_of(file.base64)
    model = loads(text)
    return model, idle_parts(text, model)


def _imported(request: Opening) -> Imported:
    words = request.vocabulary
    vocabulary = vocabulary_in(words.base64, words.name) if words else None
    try:
        return from_file(request.file.base64, request.file.name, vocabulary, request.options)
    except ImportError as error:
        # The static site fetches a missing package, and asks again.
        if sys.platform == "emscripten":
            raise
        raise Refusal(
            f"This server lacks “{error.name}”, which reads such files. In Unrolled’s folder, run "
            '“pip install ".[import]"”, and start it again.'
        ) from None


def _readable(model: Model, sentence: str) -> str | None:
    lexicon = model.lexicon
    if lexicon.preprocessing is None or not lexicon.vocabulary:
        return None
    typed = lexicon.split(sentence[: limits.CHARACTERS])
    if any(word in lexicon.index for word in typed):
        return None
    rows = lexicon.vocabulary[FIRST_ORDINARY_ROW:] or lexicon.vocabulary
    typeable = (word for word in rows if lexicon.split(word) == [word])
    return lexicon.joined(islice(typeable, SAMPLE_WORDS)) or None

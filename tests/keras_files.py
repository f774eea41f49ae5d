"""The files that scripts/make_keras_files.py had Keras write, and ways to alter them."""

import io
import json
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.importers.door import from_file
from webapp.importers.found import Found
from webapp.importers.options import Options
from webapp.importers.vocabulary import vocabulary_of
from webapp.models.format import dump
from webapp.runs.trace import TraceRequest, trace

FOLDER = Path(__file__).parent / "data" / "imports" / "keras"
EXPECTED = {
    name: case
    for version in ("2-15", "3-10", "3-16")
    for name, case in json.loads((FOLDER / f"{version}.json").read_text()).items()
}


def content_of(name):
    return (FOLDER / name).read_bytes()


def imported(content, name="model", vocabulary=None, **options):
    return from_file(content, name, vocabulary, Options(**options))


def refusal_of(content, name="model", **options):
    with pytest.raises(Refusal) as caught:
        imported(content, name, **options)
    return str(caught.value)


def traced(model, given):
    """`/api/trace`'s reply to a sentence, to indices, or to rows of numbers."""
    request = TraceRequest(model=dump(model))
    if isinstance(given, str):
        request.sentence = given
    elif np.ndim(given) == 1:
        request.words = [model.lexicon.vocabulary[index] for index in given]
    else:
        request.inputs = np.asarray(given, float).tolist()
    return trace(request)


def parts_of(name):
    with zipfile.ZipFile(FOLDER / name) as archive:
        return {part: archive.read(part) for part in archive.namelist()}


def zipped(parts, compression=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def edited(name, change):
    """A .keras file whose description has been through `change`."""
    parts = parts_of(name)
    description = json.loads(parts["config.json"])
    change(description)
    return zipped(parts | {"config.json": json.dumps(description)})


def entry(description, kind):
    """The first layer of a class."""
    return next(each for each in description["config"]["layers"] if each["class_name"] == kind)


def found_with(rows=9, units=1, activation="sigmoid", *, every_step=False, **said):
    rng = np.random.default_rng(0)
    layers = [
        Embedding.random(rows, 3, "linear", rng),
        CELLS["rnn"].random(3, 4, "tanh", rng),
        Dense.random(4, units, activation, rng),
    ]
    return Found(framework="Keras", network=Network(layers, every_step), **said)


def through_door(found, vocabulary=None, name="model.h5", **options):
    """As if a file had held what was found."""
    with mock.patch("webapp.importers.keras_h5.read", return_value=found):
        words = None if vocabulary is None else vocabulary_of(vocabulary)
        return imported(content_of("2-15-simple.h5"), name, words, **options)


def finished(vocabulary, rows=9, **options):
    return through_door(found_with(rows), vocabulary, **options)

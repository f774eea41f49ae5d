"""The .keras files of Keras 3, and of Keras 2 from 2.13: a zip of settings, weights and words."""

import io
import re
import zlib
from functools import partial
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from webapp import limits
from webapp.errors import Refusal
from webapp.importers import hdf5
from webapp.importers.found import Found
from webapp.importers.keras_chain import KerasLayer, chain_of
from webapp.importers.keras_model import (
    DESCRIPTION_BYTES,
    Source,
    described,
    drops_masks,
    found_in,
    trusting_description,
)
from webapp.importers.keras_weights import Planned, Stored
from webapp.importers.wording import damaged, quoted

WEIGHTS = "model.weights.h5"
_NUMBERED = re.compile(r"(layers/\w+_)(\d+)\b")


def read(content: bytes) -> Found:
    """The model in a file that `model.save("model.keras")` wrote."""
    with ZipFile(io.BytesIO(content)) as archive, trusting_description():
        model = described(_unpacked(archive, "config.json", DESCRIPTION_BYTES))
        metadata = described(_unpacked(archive, "metadata.json", DESCRIPTION_BYTES))
        version = str(metadata.get("keras_version"))
        return found_in(
            Source(
                chain_of(model),
                store=partial(_arrays, archive, version),
                words_of=partial(_words_of, archive, version),
                loss=(model.get("compile_config") or {}).get("loss"),
                drops_masks=drops_masks(version),
            )
        )


def _unpacked(archive: ZipFile, name: str, most: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > most:
        raise Refusal(
            f"The file’s part {quoted(name)} unpacks to more than the limit of "
            f"{round(most / limits.MEGABYTE)} MB. "
            "Train a smaller model, or save it without its optimiser."
        )
    if entry.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
        raise damaged("it is packed in a way that Keras does not use")
    try:
        with archive.open(entry) as file:
            # Without a size, all is unpacked before the declared size is looked at.
            return file.read(entry.file_size + 1)
    except BadZipFile, zlib.error, EOFError, RuntimeError, OSError:
        raise damaged(f"its part {quoted(name)} cannot be unpacked") from None


def _spellings(path: str, version: str) -> list[str]:
    """Until 2.15 the list of layers has another name, and 2.13 counts each of them twice."""
    if version.startswith("2.13."):
        path = _NUMBERED.sub(lambda match: f"{match[1]}{2 * int(match[2])}", path)
    paths = [path, path.replace("layers/", "_layer_checkpoint_dependencies/")]
    # On Windows, some versions part the names with backslashes.
    return paths + [each.replace("/", "\\") for each in paths]


def _arrays(archive: ZipFile, version: str, plan: list[Planned]) -> list[list[Stored]]:
    if WEIGHTS not in archive.namelist():
        raise damaged(f"it has no {WEIGHTS}")
    root = hdf5.opened(_unpacked(archive, WEIGHTS, limits.FILE_BYTES))
    return [_variables(root, version, planned.source) for planned in plan]


def _variables(root: hdf5.Group, version: str, layer: KerasLayer) -> list[Stored]:
    for path in _spellings(layer.path, version):
        group = hdf5.member(root, f"{path}/vars")
        if names := hdf5.names(group):
            return [hdf5.stored(group, str(place)) for place in range(len(names))]
    raise Refusal(
        f"{layer.title} has no weights in this file. Train or build the model, and save it again."
    )


def _words_of(archive: ZipFile, version: str, layer: KerasLayer) -> list[str] | None:
    members = {name.replace("\\", "/"): name for name in archive.namelist()}
    for path in _spellings(layer.path, version):
        for folder in (path, f"{path}/_lookup_layer"):
            if name := members.get(f"assets/{folder}/vocabulary.txt"):
                return _lines(_unpacked(archive, name, DESCRIPTION_BYTES), layer)
    return None


def _lines(content: bytes, layer: KerasLayer) -> list[str]:
    limits.check(content.count(b"\n"), limits.LISTED_WORDS, "The vocabulary", "words")
    try:
        text = content.decode()
    except UnicodeError:
        raise Refusal(
            f"{layer.title} has words that are not UTF-8, as Keras may write them on Windows. "
            "Set the variable PYTHONUTF8 to 1, and save the model again."
        ) from None
    # The first word is empty, so the first line break shows which kind is used.
    pad, *lines = text.split("\r\n" if text.startswith("\r\n") else "\n")
    # Among characters, a line break may be a word itself. It makes two empty lines.
    if "" in lines[:-1] and not lines[(place := lines.index("")) + 1]:
        lines[place : place + 2] = ["\n"]
    return [pad, *lines] if lines[-1:] != [""] else [pad, *lines[:-1]]

"""Reading the user's files, and writing a model's."""

import os
from pathlib import Path

import msgspec

from webapp import limits
from webapp.errors import Refusal
from webapp.models.format import dump
from webapp.models.model import Model
from webapp.whole_files import replace_whole

# A model file is as large as the request that carries it.
MOST_BYTES = limits.PACKED_REQUEST_BYTES


def read(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot read {path}: {_cause(error)}. Check the path.") from None
    if len(content) > MOST_BYTES:
        raise Refusal(
            f"{path} is over the limit of {MOST_BYTES // limits.MEGABYTE} MB. Use a smaller one."
        )
    return content


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """If this fails or is interrupted, the file is as it was."""
    if Path(path).suffix.lower() in {".keras", ".h5", ".onnx", ".pt", ".pth"}:
        raise Refusal(
            f"Unrolled saves its own JSON, which {Path(path).name} is no name for. "
            "End the name in .json."
        )
    content = msgspec.json.encode(dump(model))
    try:
        _replace(Path(path).expanduser().resolve(), content)
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot write {path}: {_cause(error)}. Choose another path.") from None


def _replace(file: Path, content: bytes) -> None:
    if file.exists() and not (file.is_file() and os.access(file, os.W_OK)):
        raise ValueError("it is not a file that may be written over")
    replace_whole(file, content)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)

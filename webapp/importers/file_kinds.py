"""What kind of file this is, by its content. Those that cannot be imported get their own advice."""

import io
import re
import zipfile
from typing import Literal

from webapp.errors import Refusal
from webapp.importers.wording import check_size, damaged, quoted

Kind = Literal["keras", "hdf5", "onnx"]
HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
# Listing an archive takes time and memory for each file in it.
MOST_MEMBERS = 5_000
SAVE_WHOLE = 'Save the whole model with model.save("model.keras"), and open that file.'
_TWO_LINES = 'model = unrolled.load(net, vocabulary)\nmodel.save("model.json")'
_PYTORCH = (
    "is a PyTorch file. That is a pickle, which can run any code, so it is never opened. "
    f"In your notebook, import unrolled, run these two lines, and open model.json:\n{_TWO_LINES}"
)
_PICKLE = (
    "is a pickle, which can run any code, so it is never opened. Where net is the model in your "
    f"notebook, import unrolled, run these two lines, and open model.json:\n{_TWO_LINES}"
)
_SAVED_MODEL = f"is a TensorFlow SavedModel, which holds a program and not layers. {SAVE_WHOLE}"
_WEIGHTS_ONLY = f"holds only weights, and does not say what the layers are. {SAVE_WHOLE}"
_NOT_DOWNLOADED = "is a web page or a pointer to a file. Download the raw file itself."
_OTHER = "is not a Keras or ONNX model. Give a .keras, .h5 or .onnx file."
_OPENINGS = {
    rb"\x80\x02\x8a\x0al\xfc\x9cF": _PYTORCH,
    rb"\x80[\x02-\x05]": _PICKLE,
    rb"\x08\x01\x12": _SAVED_MODEL,
    rb"....TFL3": f"is a TensorFlow Lite file. {SAVE_WHOLE}",
    rb'....\0\0\0\0\{"': _WEIGHTS_ONLY,
    rb"version https://git-lfs|\s*<(?i:!doctype|html)": _NOT_DOWNLOADED,
    rb'\s*\{\s*"(class_name|module)"': f"describes layers, but holds no weights. {SAVE_WHOLE}",
    rb'(?s:.*)"format"\s*:\s*[12]\b': "is already a model file. Open it as it is.",
}


def is_from_a_framework(content: bytes, name: str) -> bool:
    """Whether a file that was given as a model file is rather one to import.

    One that cannot be imported either is refused here.
    """
    if content.startswith((HDF5_SIGNATURE, b"PK", b"\x08", b"\x80")):
        kind_of(content, name)
        return True
    return False


def kind_of(content: bytes, name: str) -> Kind:
    """Which reader takes the file."""
    if content.startswith(HDF5_SIGNATURE):
        check_size(content, name)
        return "hdf5"
    if not content:
        raise Refusal(f"{quoted(name)} is empty. Save or download it again.")
    is_onnx = content.startswith(b"\x08") and not content.startswith(b"\x08\x01\x12")
    if name.lower().endswith((".pt", ".pth")) and not is_onnx:
        raise Refusal(f"{quoted(name)} {_PYTORCH}")
    check_size(content, name)
    if content.startswith(b"PK"):
        _check_is_keras(content, name)
        return "keras"
    for opening, advice in _OPENINGS.items():
        if re.match(opening, content[:200]):
            raise Refusal(f"{quoted(name)} {advice}")
    if name.lower().endswith(".pb") and b"tensorflow" in content:
        raise Refusal(f"{quoted(name)} {_SAVED_MODEL}")
    if is_onnx or name.lower().endswith(".onnx"):
        return "onnx"
    raise Refusal(f"{quoted(name)} {_OTHER}")


def _check_is_keras(content: bytes, name: str) -> None:
    if content.count(b"PK\x01\x02") > MOST_MEMBERS:
        raise Refusal(f"{quoted(name)} {_OTHER}")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.namelist()
    except zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError:
        raise damaged("it is an archive that cannot be listed, perhaps cut short") from None
    if "config.json" in members:
        return
    endings = {
        ".pkl": _PYTORCH,
        "saved_model.pb": _SAVED_MODEL,
        ".npy": _WEIGHTS_ONLY,
        "/config.json": f"holds a folder, and not a model. {SAVE_WHOLE}",
    }
    for ending, advice in endings.items():
        if any(member.endswith(ending) for member in members):
            raise Refusal(f"{quoted(name)} {advice}")
    raise Refusal(f"{quoted(name)} is an archive with no model at its top. Unpack it first.")

"""The .h5 files of Keras 2, which Keras 3 still writes."""

from functools import partial
from itertools import groupby

from webapp.errors import Refusal
from webapp.importers import hdf5
from webapp.importers.file_kinds import SAVE_WHOLE
from webapp.importers.found import Found
from webapp.importers.keras_chain import chain_of
from webapp.importers.keras_model import (
    Source,
    described,
    drops_masks,
    found_in,
    trusting_description,
)
from webapp.importers.keras_weights import Planned, Stored, shared_out
from webapp.importers.wording import damaged, quoted


def read(content: bytes) -> Found:
    """The model in a file that `model.save("model.h5")` wrote."""
    root = hdf5.opened(content)
    description = hdf5.texts(root, "model_config")
    if not description:
        raise Refusal(
            "The file holds only weights or other data, and does not say what the layers are. "
            f"{SAVE_WHOLE}"
        )
    training = hdf5.texts(root, "training_config")
    with trusting_description():
        return found_in(
            Source(
                chain_of(described(description[0])),
                store=partial(_arrays, root),
                words_of=lambda _: None,
                loss=described(training[0]).get("loss") if training else None,
                drops_masks=drops_masks(hdf5.texts(root, "keras_version")),
            )
        )


def _arrays(root: hdf5.Group, plan: list[Planned]) -> list[list[Stored]]:
    """Two directions, or stacked cells, share the arrays of one Keras layer."""
    result: list[list[Stored]] = []
    for names, group in groupby(plan, lambda planned: planned.source.names):
        arrays, within = _arrays_of(root, names), list(group)
        if len(arrays) != sum(len(planned.keys) for planned in within):
            raise damaged(f"the weights of {quoted(names[-1])} do not fit its settings")
        result += shared_out(arrays, within)
    return result


def _arrays_of(root: hdf5.Group, names: tuple[str, ...]) -> list[Stored]:
    group = hdf5.member(root, f"model_weights/{names[0]}")
    if group is None:
        raise damaged(f"the weights of {quoted(names[0])} are missing")
    paths = hdf5.texts(group, "weight_names")
    if len(names) > 1:
        # A nested model has one list for all its layers, in an order that differs by version.
        paths = [path for path in paths if names[-1] in path.split("/")[:-1]]
        if not paths:
            raise Refusal(
                f"The file does not name the weights of {quoted(names[-1])}. {SAVE_WHOLE}"
            )
    return [hdf5.stored(group, path) for path in paths]

"""Damaged and oversized Keras files get a refusal, quickly and in little memory."""

import io
import json
import os
import random
import struct
import tracemalloc
import zipfile
from contextlib import contextmanager

import numpy as np
import pytest

from tests.frameworks import need
from tests.keras_files import content_of, edited, imported, parts_of, refusal_of, zipped
from webapp import limits
from webapp.errors import Refusal

ROUNDS = 150 * int(os.environ.get("FAULT_ROUNDS", "1"))
H5, ARCHIVE = "2-15-simple.h5", "3-16-text.keras"


@contextmanager
def within_megabytes(most):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most * 1024 * 1024
    finally:
        tracemalloc.stop()


def refusals_among(files):
    """Any other error is the test's failure."""
    refusals = 0
    for content in files:
        try:
            imported(content)
        except Refusal:
            refusals += 1
    return refusals


def scrambled(content, rng):
    """HDF5 is mostly zeros, so half of the changes go next to a byte that is not."""
    damaged = bytearray(content)
    filled = np.flatnonzero(np.frombuffer(content, np.uint8))
    for _ in range(rng.randint(1, 6)):
        near = int(rng.choice(filled)) + rng.randrange(4)
        place = rng.choice([near, rng.randrange(len(content))]) % len(content)
        damaged[place] = rng.choice([0, 1, 127, 255, rng.randrange(256)])
    return bytes(damaged)


@pytest.mark.parametrize("name", [H5, ARCHIVE])
def test_a_file_that_is_cut_short_is_refused(name):
    content = content_of(name)
    ends = [*range(0, len(content), 97), len(content) - 1]
    assert refusals_among(content[:end] for end in ends) == len(ends)


@pytest.mark.parametrize("name", [H5, "3-16-nested.h5", ARCHIVE])
def test_changed_bytes_never_crash(name):
    rng, content = random.Random(1), content_of(name)
    assert refusals_among(scrambled(content, rng) for _ in range(ROUNDS)) > ROUNDS / 10


def test_changed_weights_in_a_sound_archive_never_crash():
    rng, parts, key = random.Random(2), parts_of(ARCHIVE), "model.weights.h5"
    files = (zipped(parts | {key: scrambled(parts[key], rng)}) for _ in range(ROUNDS))
    assert refusals_among(files) > ROUNDS / 10


def places_in(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list) and not str(key).endswith("initializer"):
            yield from places_in(tree[key])


@pytest.mark.parametrize(
    "name", [ARCHIVE, "3-10-masked.keras", "2-15-nested.keras", "2-15-numbers.keras"]
)
def test_a_changed_description_never_crashes(name):
    rng = random.Random(3)
    values = [None, -1, 0, True, 10**400, 1.5, float("nan"), "", "\ud800", [], [[]], {}, ["a"]]

    def change(description):
        holder, key = rng.choice(list(places_in(description)))
        holder[key] = rng.choice(values)

    assert refusals_among(edited(name, change) for _ in range(ROUNDS)) > ROUNDS / 10


def test_a_file_over_the_limit_is_refused():
    assert "64 MB" in refusal_of(content_of(H5).ljust(limits.FILE_BYTES + 1))


@pytest.mark.parametrize("is_honest", [True, False])
def test_a_zip_bomb_is_not_unpacked(is_honest):
    size = limits.FILE_BYTES + 1
    bomb = zipped(parts_of(ARCHIVE) | {"model.weights.h5": bytes(size)}, zipfile.ZIP_DEFLATED)
    if not is_honest:
        bomb = bomb.replace(struct.pack("<I", size), struct.pack("<I", 1000))
    imported(content_of(ARCHIVE))
    with within_megabytes(5):
        assert ("cannot be unpacked", "limit of 64 MB")[is_honest] in refusal_of(bomb)


def test_a_description_nested_without_end_is_refused():
    assert "damaged" in refusal_of(zipped(parts_of(ARCHIVE) | {"config.json": "[" * 1_000_000}))


def test_an_attribute_that_declares_a_billion_names_is_refused():
    content = content_of(H5)
    # Its count, and the most that it may hold: a recurrent layer has three arrays.
    three = struct.pack("<QQ", 3, 3)
    assert three in content
    imported(content)
    with within_megabytes(5):
        message = refusal_of(content.replace(three, struct.pack("<QQ", 10**9, 10**9)))
    assert "declares more values than it holds" in message


@pytest.fixture
def h5py():
    need("h5py")
    return pytest.importorskip("h5py")


@contextmanager
def rewriting(h5py, buffer):
    """The embedding's group, without its array, and that array's name."""
    with h5py.File(buffer, "r+") as file:
        layers = file["model_weights"]
        (group,) = (layers[name] for name in layers if name.startswith("embedding"))
        (name,) = group.attrs["weight_names"]
        del group[name]
        yield group, name


@pytest.mark.parametrize(
    ("array", "message"),
    [
        ({"shape": (10**10, 3), "dtype": "f4"}, "limit is 5,000,000"),
        ({"shape": (9, 3), "dtype": "f4"}, "missing"),
        ({"shape": (9, 3), "dtype": "f4", "external": [("other.bin", 0, 108)]}, "another file"),
        ({"data": np.ones((9, 3), "f4"), "compression": "gzip"}, "compressed"),
        ({"data": np.ones((9, 3), "i1")}, "not float32"),
        ({"data": np.full((9, 3), np.nan)}, "NaN"),
        ({"data": np.ones((9, 4))}, "do not fit"),
    ],
)
def test_an_array_that_keras_would_not_write_is_refused(h5py, array, message):
    buffer = io.BytesIO(content_of(H5))
    with rewriting(h5py, buffer) as (group, name):
        group.create_dataset(name, **array)
    assert message in refusal_of(buffer.getvalue())


@pytest.mark.parametrize("leads", ["to another file", "to itself"])
def test_a_link_is_not_followed(h5py, leads):
    buffer = io.BytesIO(content_of(H5))
    with rewriting(h5py, buffer) as (group, name):
        itself = h5py.SoftLink(f"{group.name}/{name}")
        group[name] = itself if leads == "to itself" else h5py.ExternalLink("other.h5", "/W")
    assert "damaged" in refusal_of(buffer.getvalue())


def test_the_optimiser_is_never_read(h5py):
    buffer = io.BytesIO(content_of(H5))
    with h5py.File(buffer, "r+") as file:
        file.create_dataset("optimizer_weights/moments", (10**10,), "f4")
        file.attrs["training_config"] = json.dumps({"loss": "binary_crossentropy"})
    assert imported(buffer.getvalue()).model.network.parameters == 64

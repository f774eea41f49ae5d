"""Large models: packed in a file, and held by a server so that a request need only name them."""

import gc
import json
from urllib.request import urlopen

import msgspec
import numpy as np
import psutil
import pytest

from tests.models import COUNTER, large_file, upload
from tests.servers import serving
from webapp.errors import Refusal
from webapp.models import held
from webapp.models.format import ModelFile, dump, load, loads
from webapp.models.held import Shelf

MB = 1024 * 1024


def decoded(file):
    return msgspec.convert(file, ModelFile)


def trace(client, model):
    return client.post("/api/trace", json={"model": model, "sentence": "w5 w9 soup"})


@pytest.mark.parametrize(("change", "dtype"), [(0, "float32"), (1e-12, "float64")])
def test_packing_loses_nothing(change, dtype):
    model = load(decoded(large_file()))
    model.network.layers[0].arrays["W"][3, 1] += change
    written = msgspec.json.encode(dump(model))
    assert json.loads(written)["layers"][0]["W"]["dtype"] == dtype
    for ours, again in zip(model.network.layers, loads(written).network.layers, strict=True):
        assert all(np.array_equal(ours.arrays[key], again.arrays[key]) for key in ours.arrays)


@pytest.mark.parametrize(
    ("packed", "cause"),
    [
        ({"shape": [999, 32]}, "as many numbers as its shape says"),
        ({"shape": [10**9, 10**9]}, "limit is 5,000,000"),
        ({"dtype": "object"}, "must be one of its choices"),
        ({"base64": "!"}, "base64"),
        ({"shape": [1], "base64": "AADAfw=="}, "not finite"),
    ],
)
def test_damaged_packing_is_refused(client, packed, cause):
    file = large_file()
    file["layers"][0]["W"] |= packed
    assert cause in trace(client, file).json["error"]


def test_a_named_model_answers_as_the_whole_one_does(client):
    file = large_file()
    key = client.post("/api/hold", json=file).json
    assert len(key) < 80
    assert trace(client, key).json == trace(client, file).json
    assert client.post("/api/hold", json=large_file(seed=1)).json != key


@pytest.mark.parametrize("key", ["held:" + "0" * 64, "held:../model"])
def test_a_model_that_is_not_held_is_asked_for_again(client, key):
    assert trace(client, key).status_code == 409


def test_five_million_weights_are_served_and_more_are_refused(client):
    most = large_file(words=19_000, embedding=256, units=256)
    reply = trace(client, most)
    assert 4_990_000 < reply.json["parameters"] <= 5_000_000
    assert client.post("/api/customise/open", json={"file": upload(most)}).status_code == 200
    beyond = large_file(words=19_100, embedding=256, units=256)
    assert "limit is 5,000,000" in trace(client, beyond).json["error"]


def test_base64_does_not_excuse_other_bulk(client):
    start = b'{"base64": "' + b"A" * (9 * MB) + b'", "sentence": "good"'
    assert client.post("/api/trace", data=start + b"}").status_code == 200
    assert client.post("/api/trace", data=start + b" " * (8 * MB) + b"}").status_code == 413
    assert client.post("/api/trace", data=b'{"base64": "' + b"A" * (96 * MB)).status_code == 413


def test_a_shelf_keeps_few_models_but_all_that_are_in_use():
    shelf = Shelf()
    in_use = shelf.hold(decoded(COUNTER))
    keys = [shelf.hold(decoded(COUNTER | {"name": str(k)})).key for k in range(20)]
    gc.collect()
    assert shelf.find(keys[-1]).name == "19"
    assert shelf.find(in_use.key) is in_use.model
    with pytest.raises(Refusal):
        shelf.find(keys[0])


def test_shelves_share_a_folder_of_bounded_size(tmp_path, monkeypatch):
    file = decoded(large_file())
    monkeypatch.setattr(held, "SHARED_BYTES", 2.5 * len(msgspec.json.encode(file)))
    key = Shelf(tmp_path).hold(file).key
    assert dump(Shelf(tmp_path).find(key)) == file
    for seed in range(1, 5):
        Shelf(tmp_path).hold(decoded(large_file(seed=seed)))
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.slow
def test_every_worker_finds_a_model_and_the_folder_goes_with_the_server(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def post(route, body):
        with urlopen(f"{server.url}/api/{route}", json.dumps(body).encode()) as reply:
            return json.load(reply)

    with serving() as server:
        request = {"model": post("hold", large_file()), "sentence": "w5 w9"}
        first = post("trace", request)
        (worker,) = psutil.Process(server.process.pid).children()
        worker.terminate()
        psutil.wait_procs([worker], timeout=20)
        assert post("trace", request) == first
        (folder,) = tmp_path.glob("unrolled-*")
        assert folder.stat().st_mode & 0o077 == 0
    assert not folder.exists()

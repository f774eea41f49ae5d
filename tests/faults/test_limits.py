"""Each limit, just under and just over, in a server whose memory and CPU time are capped."""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest

from tests.models import COUNTER, dense, filled, model, rnn
from tests.servers import serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")


def reader(words, **fields):
    layers = rnn(len(words), 1, W=[[1]] * len(words)), dense(1, 1, "sigmoid")
    return {"model": model(*layers, vocabulary=words, **fields), "sentence": "w1 " * 300}


def deep(layers=8, units=64):
    lstm = dense(1, 4 * units, "tanh", type="lstm", U=filled(units, 4 * units, 0.01))
    rest = [*[dense(units, units)] * (layers - 2), dense(units, 1, "sigmoid")]
    return {"model": model(lstm, *rest, vocabulary=["a"]), "sentence": "a " * 300}


def edited(*edits):
    return {"model": COUNTER, "sentence": "good", "edits": edits}


def edited_numbers(count):
    column = "1.W.0.0.0:" + "1;" * 1000
    edits = [column] * (count // 1000) + ["1.b.0.0.0:1"] * (count % 1000)
    return reader([f"w{k}" for k in range(1000)]) | {"edits": edits}


LIMITS = {
    "words": (300, lambda n: {"sentence": "a " * n}),
    "characters": (4000, lambda n: {"sentence": "a" * n}),
    "rows": (300, lambda n: {"model": model(rnn(600, 64)), "numbers": ("1 " * 600 + ";") * n}),
    "units": (256, lambda n: deep(units=n)),
    "layers": (8, deep),
    "vocabulary": (200_000, lambda n: reader([f"w{k}" for k in range(n)])),
    "stop words": (199_999, lambda n: reader(["w1"], stop_words=["é"] * n)),
    "edits": (2000, lambda n: edited(*["1.b.0.0.0:1"] * n)),
    "parts of edits": (10_000, lambda n: edited("|".join(["1.b.0.0.0:1"] * n))),
    "edited numbers": (250_000, edited_numbers),
    "size of a number": (150, lambda n: edited(f"1.W.0.0.0:1e{n}")),
}


@pytest.fixture(scope="module")
def capped():
    with serving(env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}) as (url, process):
        urlopen(f"{url}/healthz").close()
        (worker,) = psutil.Process(process.pid).children()
        worker.rlimit(psutil.RLIMIT_DATA, (1 << 30, 1 << 30))
        worker.rlimit(psutil.RLIMIT_CPU, (120, 120))
        yield url


@pytest.mark.parametrize("name", LIMITS)
def test_the_limit_is_served_and_one_more_is_refused(capped, name):
    limit, recipe = LIMITS[name]

    def draw(size):
        body = recipe(size) | {"backward": True, "beats": [1, 5, 999_999]}
        with urlopen(f"{capped}/api/storyboard", json.dumps(body).encode()) as response:
            return json.load(response)

    assert len(draw(limit)["frames"]) > 1
    with pytest.raises(HTTPError) as refusal:
        draw(limit + 1)
    with refusal.value as response:
        assert response.status == 400

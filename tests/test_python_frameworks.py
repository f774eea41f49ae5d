"""`unrolled.load` with real Keras and PyTorch, each in a process of its own."""

import os
import subprocess
import sys

import pytest

from tests.frameworks import need

pytestmark = pytest.mark.slow
KERAS = """
import json, pathlib, keras, numpy as np, unrolled
from keras import layers
model = keras.Sequential([
    keras.Input((8,), dtype="int32"),
    layers.Embedding(7, 3), layers.LSTM(4), layers.Dense(1, "sigmoid"),
])
index = {"good": 1, "bad": 2, "food": 3}
x = np.array([[1, 4, 2, 6, 0, 0, 0, 0]])
theirs = model.predict(x, verbose=0)
pathlib.Path("index.json").write_text(json.dumps(index))
model.save("homework.keras")
model.save("homework.h5")
for source, vocabulary in [
    (model, index), ("homework.keras", "index.json"), ("homework.h5", pathlib.Path("index.json"))
]:
    mine = unrolled.load(source, vocabulary, offset=3, start=1, unknown=2, padding="after")
    mine.save("mine.json")
    for runner, given in [(mine, "good cheap food"), (mine, x), ("mine.json", x[0])]:
        assert np.allclose(unrolled.trace(runner, given)["outputs"], theirs, atol=1e-5)
    print("Checked against Keras" in repr(mine), "Checked against Keras" in mine.notes[-1])
"""
PYTORCH = """
import torch, unrolled
class Forecast(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.gru, self.out = torch.nn.GRU(2, 3, batch_first=True), torch.nn.Linear(3, 1)
    def forward(self, x):
        return self.out(self.gru(x)[0][:, -1])
model, x = Forecast(), torch.randn(1, 5, 2, requires_grad=True)
mine, theirs = unrolled.load(model), model(x).item()
print(abs(unrolled.trace(model, x)["outputs"][0][0] - theirs) < 1e-5, model.training)
with torch.no_grad():
    model.out.bias += 1
print(abs(unrolled.trace(mine, x[0])["outputs"][0][0] - theirs) < 1e-5)
"""


def printed(code, folder):
    env = os.environ | {"KERAS_BACKEND": "torch", "KERAS_HOME": str(folder), "OMP_NUM_THREADS": "1"}
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=env, text=True)


def test_a_keras_model_and_its_files_give_its_own_answer(tmp_path):
    need("keras", "torch")
    assert printed(KERAS, tmp_path).split() == ["True"] * 2 + ["False"] * 4


def test_a_module_is_copied_and_reads_tensors(tmp_path):
    need("torch")
    assert printed(PYTORCH, tmp_path).split() == ["True"] * 3

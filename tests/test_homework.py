"""The homework notebooks run, and what their questions claim holds for the networks they train."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.frameworks import need

FOLDER = Path(__file__).parents[1] / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
# Run as one more cell.
CLAIMS = {
    "keras": """
assert len(reviews) == 280 and max(len(split(row["text"])) for row in reviews) <= LENGTH
assert history["accuracy"][-1] > 0.9
theirs = model.predict(encode(pair), verbose=0)[:, 0]
assert np.allclose(answers["in front"], theirs, atol=1e-5)
assert theirs[0] > 0.8 and theirs[1] < 0.2

assert unrolled.trace(mine, sentence)["padding"] == 16
assert np.abs(unrolled.trace(mine, ["<pad>"])["states"]).max() > 0.05
assert len({tuple(row) for row in answers.values()}) == 3

assert [run["tokens"][-1]["status"] for run in unseen] == ["unknown", "unknown"]
assert unseen[0]["outputs"] == unseen[1]["outputs"]
assert 1 not in x

assert {words[row] for row in gradient["rows"]} == {"<pad>", *split(sentence)}
assert len(gradient["rows"]) == 5 and np.any(gradient["values"], axis=1).all()
""",
    "pytorch": """
assert (len(rows), len(words)) == (138, 6) and right >= 131
assert abs(unrolled.trace(mine, sentence)["outputs"][0][0] - model(encode(sentence)).item()) < 1e-5
assert [run["label"] for run in orders.values()] == ["positive", "negative"]
assert unrolled.trace(mine, "good")["label"] != unrolled.trace(mine, "not good")["label"]

assert torch.allclose(by_hand, after, atol=1e-5)
untransposed = torch.tanh(from_word + before @ rnn.weight_hh_l0 + rnn.bias_hh_l0)
assert not torch.allclose(untransposed, after, atol=0.01)

assert sizes["bad"] == (0, 0)
assert sizes[sentence][0] > 0 and abs(sizes[sentence][0] / sizes[sentence][1] - 1) < 1e-2
""",
}


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


@pytest.mark.parametrize("name", [path.stem for path in sorted(FOLDER.glob("*.ipynb"))])
def test_a_notebook_is_handed_out_with_three_questions_and_no_outputs(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert name in CLAIMS
    assert [cell.source for cell in notebook.cells].count("*Your answer:*") == 3
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "modules"), [("keras", "keras torch"), ("pytorch", "torch")])
def test_a_notebook_runs_and_its_claims_hold(name, modules, tmp_path, monkeypatch):
    need(*modules.split())
    monkeypatch.setenv("KERAS_BACKEND", "torch")
    # While other tests have the cores, PyTorch's threads would wait for each other.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    for variable in ("KERAS_HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    notebook = read(name)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[name]))

    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.data for output in outputs if "data" in output]
    assert sum(WIDGET in data for data in shown) == 3
    assert any("Checked against" in data["text/plain"] for data in shown)
    assert len(nbformat.writes(notebook)) < 500_000

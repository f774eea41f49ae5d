"""The exported programs, run in real NumPy, PyTorch and Keras."""

import ast
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.frameworks import need
from tests.sample_runs import large_writer, one_level_runs, shaped_runs, shipped_runs
from tests.shapes import file_of, writer_file
from webapp.explain.restated import restated
from webapp.exports.code import WRITERS
from webapp.exports.code.for_keras import IMPORTS, STANDARD_IMPORTS
from webapp.exports.code.literals import UNPACK, packed
from webapp.models.catalogue import TITLES
from webapp.models.format import loads
from webapp.runs.checked import run_model, run_writer
from webapp.runs.writing import Write

RUNNER = Path(__file__).with_name("run_programs.py")
LIBRARIES = [
    pytest.param("NumPy", [], 1e-9, id="NumPy"),
    pytest.param("PyTorch", ["torch"], 1e-9, id="PyTorch", marks=pytest.mark.slow),
    pytest.param("Keras", ["keras", "torch"], 2e-5, id="Keras", marks=pytest.mark.slow),
]


@cache
def runs():
    return dict([*shipped_runs(), *one_level_runs(), *shaped_runs()])


def unconfigured(home):
    """The environment of someone who has never chosen a backend for Keras."""
    kept = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    return kept | {"KERAS_HOME": str(home), "OMP_NUM_THREADS": "1"}


def written(run, how):
    """What was typed and what Unrolled writes after it."""
    typed = [token.word for token in run.words[1 : run.typed + 1]]
    first = {name: part.tolist() for name, part in run.first_state.items()}
    return [token.word for token in run_writer(run.model, typed, how, first_state=first).words[1:]]


def commented(program):
    """The numbers that the program says to expect."""
    lines = program.partition("# Unrolled gives\n")[2].partition("]]")[0]
    return json.loads(lines.replace("#", "") + "]]")


@pytest.mark.parametrize(("library", "modules", "tolerance"), LIBRARIES)
def test_each_program_gives_the_output_and_writes_the_same(library, modules, tolerance, tmp_path):
    need(*modules)
    programs = {name: WRITERS[library](run) for name, run in runs().items()}
    finished = subprocess.run(
        [sys.executable, "-I", RUNNER],
        input=json.dumps(programs),
        capture_output=True,
        text=True,
        check=False,
        env=unconfigured(tmp_path),
    )
    assert finished.returncode == 0, finished.stderr
    results = json.loads(finished.stdout)
    assert results.keys() > {*TITLES, "writer lstm", "deep tagger both ways gru"}
    for name, run in runs().items():
        result, program = results[name], programs[name]
        gap = max(tolerance, 1e-6) if ', "<f4", ' in program else tolerance
        assert_allclose(result["y"], run.outputs, rtol=0, atol=gap, strict=True, err_msg=name)
        printed = json.loads(result["printed"][0])
        assert_allclose(printed, commented(program), rtol=0, atol=gap + 1e-6, err_msg=name)
        if run.outputs.shape[1] <= 64:
            assert_allclose(printed, run.outputs, rtol=0, atol=gap + 1e-6, err_msg=name)
        if run.model.writes:
            assert result["text"] == written(run, run.how), name
            assert result["others"] == [written(run, Write(4, t, 7)) for t in (0, 0.5)], name


@pytest.mark.parametrize(
    ("library", "call"), [("PyTorch", "bidirectional=True"), ("Keras", "layers.Bidirectional(")]
)
def test_both_directions_are_the_frameworks_own(library, call):
    program = WRITERS[library](runs()["every cell both ways, every step: True"])
    assert program.count(call) == 3
    assert "for x in steps" not in program


def test_a_tagger_prints_its_labels(capsys):
    run = runs()["tagger both ways gru"]
    exec(WRITERS["NumPy"](run), {})
    labels = ast.literal_eval(capsys.readouterr().out.splitlines()[1])
    assert labels == [f"class {k}" for k in run.outputs.argmax(axis=1)]


@pytest.mark.parametrize("library", WRITERS)
def test_a_notation_does_not_change_a_program(library):
    run = runs()["lecture-gru"]
    in_a_book = restated(run, "ng")
    assert in_a_book.layers[0] is not run.layers[0]
    assert WRITERS[library](in_a_book) == WRITERS[library](run)


@pytest.mark.parametrize(("decimals", "most"), [(3, 650_000), (15, 1_250_000)])
def test_a_large_writer_is_packed_and_prints_little(decimals, most, capsys):
    model = large_writer(decimals)
    assert model.network.parameters > 200_000
    program = WRITERS["NumPy"](run_model(model, "w1 w2 w3", None))
    assert len(program) < most
    assert "too many weights to write as decimals" in program
    exec(program, {})
    assert 100 < len(capsys.readouterr().out) < 500


@pytest.mark.parametrize(
    "numbers", [[0.0, 0.0], [-32.767, 0.001], [32.75, 33.125], [40_000.0, 1.0], [1e150, 0.1]]
)
def test_packing_keeps_these_exactly(numbers):
    variables = {"np": np}
    exec(f"from base64 import b64decode\n{UNPACK}\n{packed('W', np.array(numbers))}", variables)
    assert variables["W"].tolist() == numbers


@pytest.mark.parametrize("library", WRITERS)
def test_users_words_are_only_string_literals(library):
    words = ["a\nalert()", "b'''\"\"\"alert # \\", "c\ralert", "{alert}", "alert\0'"]
    tagger = file_of("tagger", "rnn") | {"vocabulary": words, "labels": words[:3], "name": "alert"}
    writer = writer_file() | {"vocabulary": words, "end_mark": words[0]}
    for file in (tagger, writer):
        program = WRITERS[library](run_model(loads(json.dumps(file)), [*words, "alert\n"], None))
        nodes = list(ast.walk(ast.parse(program)))
        assert {node.value for node in nodes if isinstance(node, ast.Constant)} > set(words)
        assert "alert" not in {node.id for node in nodes if isinstance(node, ast.Name)}


@pytest.mark.parametrize(
    ("installed", "in_file", "in_variable", "expected"),
    [
        (["jax"], None, None, "jax"),
        (["tensorflow"], None, None, "tensorflow"),
        (["torch"], "tensorflow", None, "torch"),
        (["torch", "jax"], "jax", None, None),
        (["torch", "jax"], None, "jax", "jax"),
        ([], None, None, None),
    ],
)
def test_keras_gets_a_backend_that_is_installed(
    installed, in_file, in_variable, expected, tmp_path, monkeypatch
):
    environment = unconfigured(tmp_path)
    if in_variable:
        environment["KERAS_BACKEND"] = in_variable
    if in_file:
        (tmp_path / "keras.json").write_text(json.dumps({"backend": in_file}))
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name in installed)
    exec("\n".join([*STANDARD_IMPORTS, IMPORTS.partition("import keras")[0]]), {})
    assert environment.get("KERAS_BACKEND") == expected

"""A shipped model's name and a link's `beat=N` mean what they meant when they were released."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.frames import story_of
from webapp.models.catalogue import TITLES

KEPT = Path(__file__).parent / "data" / "kept"
RUNS = tomllib.loads((KEPT / "beats.toml").read_text(encoding="utf-8"))["run"]
ANSWERS = tomllib.loads((KEPT / "answers.toml").read_text(encoding="utf-8"))
LINE = re.compile(
    r" *(?P<beat>\d+) (?P<way>forward|backward) +layer (?P<layer>\d+)"
    r" step (?P<first>\d+)(\.\.(?P<last>\d+))?: (?P<phases>.+)"
)


def kept_beats(text):
    """The pass, layer, step and phase of each beat that the lines of `beats.toml` stand for."""
    beats = []
    for line in map(LINE.fullmatch, text.splitlines()):
        assert int(line["beat"]) == len(beats), line[0]
        first, last = int(line["first"]), int(line["last"] or line["first"])
        steps = range(first, last + 1) if first <= last else range(first, last - 1, -1)
        phases = line["phases"].split(", ")
        for step in steps:
            beats += [(line["way"], int(line["layer"]), step, phase) for phase in phases]
    return beats


def told_beats(**recipe):
    return [
        ("backward" if beat.backward else "forward", beat.layer, beat.step, beat.phase.name)
        for beat in story_of(**recipe).beats
    ]


def cases():
    for run in RUNS:
        for name in run["models"]:
            title = " ".join([name, *run["recipe"].values()])[:48]
            yield pytest.param(run["recipe"] | {"model": name}, run["beats"], id=title)


@pytest.mark.parametrize(("recipe", "text"), list(cases()))
def test_each_beat_is_the_moment_that_it_was(recipe, text):
    both_passes = kept_beats(text)
    forward = [beat for beat in both_passes if beat[0] == "forward"]
    assert forward
    assert told_beats(**recipe) == forward
    assert told_beats(**recipe, backward=True) == both_passes


def closely(expected):
    return pytest.approx(expected, rel=0, abs=1e-9)


@pytest.mark.parametrize("name", ANSWERS)
def test_each_model_answers_as_it_did(client, name):
    assert len(ANSWERS[name]) >= 2
    for answer in ANSWERS[name]:
        request = {key: answer[key] for key in answer.keys() & {"sentence", "inputs", "write"}}
        reply = client.post("/api/trace", json=request | {"model": name}).json
        if "write" in answer:
            assert reply["written"] == answer["written"]
        elif "row_labels" in answer:
            assert reply["row_labels"] == answer["row_labels"]
            assert [max(row) for row in reply["outputs"]] == closely(answer["highest"])
            assert reply.get("loss", 0) == closely(answer.get("loss", 0))
        else:
            assert reply["outputs"] == [closely(answer["output"])]
            assert reply["label"] == answer.get("label")


def test_every_shipped_model_is_pinned():
    assert {name for run in RUNS for name in run["models"]} == {"auto", *TITLES}
    assert ANSWERS.keys() == TITLES.keys()
    # XOR's output is no probability, so it has no loss to go back from.
    backward = {name for run in RUNS if " backward " in run["beats"] for name in run["models"]}
    assert backward == {"auto", *TITLES} - {"xor"}

"""Every step of every shipped lesson, and what a teacher's own files can get wrong."""

import re
from urllib.parse import parse_qsl

import pytest

from webapp.lessons.files import FOLDER_VARIABLE, SHIPPED

START = "# Mine\n@model lecture\n@sentence good food food\n## One\n"


def fetch(client, name):
    return client.post("/api/lesson", json={"name": name})


def frame_of(client, step):
    """What the page draws for a step's link."""
    state = dict(parse_qsl(step["fragment"][1:], keep_blank_values=True))
    beat = int(state.pop("beat"))
    state |= {name: state[name] == "1" for name in ("cut", "backward", "write") if name in state}
    state |= {name: [state[name]] for name in ("pinned", "edits") if name in state}
    state |= {name: float(state[name]) for name in ("rate", "clip", "temperature") if name in state}
    state |= {"draw": int(state["draw"])} if "draw" in state else {}
    state |= {"target": [int(state["target"])]} if "target" in state else {}
    reply = client.post("/api/storyboard", json=state | {"page": step["page"], "beats": [beat]})
    assert reply.status_code == 200, reply.json
    (frame,) = reply.json["frames"]
    assert (frame["beat"], frame["selected"]) == (beat, state.get("select"))
    return frame, state


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))

    def write(text, name="mine"):
        (tmp_path / f"{name}.md").write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.md")), ids=lambda path: path.stem)
def test_every_step_runs(client, path):
    reply = fetch(client, path.stem)
    assert reply.status_code == 200, reply.json
    assert reply.json["steps"]
    for step in reply.json["steps"]:
        assert step["html"]
        if step["page"] in ("compare", "train"):
            continue
        _, state = frame_of(client, step)
        if step["panel"] and step["panel"] != "customise-notation":
            recipe = state | {"page": step["page"]}
            assert client.post(f"/api/panel/{step['panel']}", json=recipe).status_code == 200
    text = path.read_text(encoding="utf-8")
    assert re.search(r"\*\*(Try it|Predict):", text)
    assert not re.search(r"\d\.\d", re.sub(r"\{.*?\}|@.*", "", text)), "a number is typed in"


def test_the_counts_are_the_textbook_ones(client):
    steps = fetch(client, "4-parameters").json["steps"]
    assert "we count 31, yet PyTorch reports 34" in steps[-1]["html"]


def test_a_beat_is_found_by_phase_and_word(client, write):
    write(START + "@beat encode\n@word Food 2\nText")
    (step,) = fetch(client, "mine").json["steps"]
    assert frame_of(client, step)[0]["caption"].startswith("“food” enters at step 3")


WRITER = "# Mine\n@model lecture-writer\n@sentence the food\n## One\n"


@pytest.mark.parametrize("nothing", ['""', "“”"])
def test_a_writer_starts_from_nothing_and_replays_its_draw(client, write, nothing):
    write(WRITER + f"@sentence {nothing}\n@draw 2\n@temperature 1.1\n@beat text\n{{written}}")
    (step,) = fetch(client, "mine").json["steps"]
    how = {"seed": 2, "temperature": 1.1}
    traced = client.post(
        "/api/trace", json={"model": "lecture-writer", "sentence": "", "write": how}
    )
    text = " ".join(traced.json["written"])
    assert not text.startswith("the food")
    assert step["html"] == f"<p>{text}</p>\n"
    assert frame_of(client, step)[0]["caption"] == f"It wrote “{text}”."


def test_a_writers_blanks_are_those_of_the_beats_step(client, write):
    blanks = "{likeliest} {likeliest share}, {next token} {next share}, {perplexity}"
    write(WRITER + "@sentence bad food\n@write no\n@beat guess\n@word [start]\n" + blanks)
    (step,) = fetch(client, "mine").json["steps"]
    # It was taught to start 70% of its phrases with “the”, and 5% with “bad food”: ∛20 is 2.7.
    assert step["html"] == "<p>the 70%, bad 5%, 2.7</p>\n"


@pytest.mark.parametrize("blank", ["{output}", "{1 - output}", "{verdict}", "{likeliest}"])
def test_a_whole_text_has_no_one_answer(client, write, blank):
    write(WRITER + "@beat text\n" + blank)
    assert "not a number of this step" in fetch(client, "mine").json["error"]


def test_the_classes_to_present_come_last(client):
    names = [entry["name"] for entry in client.post("/api/lessons").json]
    assert names[6:10] == ["7-gates", "7a-writing", "7b-family", "8-fifteen-minutes"]


def test_a_windows_file_is_read_and_its_html_stays_text(client, write):
    text = START + "@edits 1.b.0.0.0:0.25\n<b>Bias</b> **{1.b.0.0.0}**\n> Hidden"
    write("\ufeff" + text.replace("\n", "\r\n"))
    (step,) = fetch(client, "mine").json["steps"]
    assert step["html"] == "<p>&lt;b&gt;Bias&lt;/b&gt; <strong>0.25</strong></p>\n"
    assert step["answer"] == "<p>Hidden</p>\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("@modle lecture", "Did you mean “model”"),
        ("@", "not a setting"),
        ("@beat", "needs a value"),
        ("@beat memry", "Did you mean “memory”"),
        ("@word pizza", "good, food, food 2"),
        ("@layer 9", "not a layer"),
        ("@model nothing", "nothing"),
        ("@model xor", "@page feedforward"),
        ("@sentence is", "stop word"),
        ("@numbers 1 x", "input"),
        ("@notation mine", "goodfellow"),
        ("@panel nothing", "ledger"),
        ("@pick 1.h.9.0.0", "not part of this run"),
        ("@edits 1.W.0.9.9:1", "row 10"),
        ("@target yes", "whole number"),
        ("@target 7", "from 0 to 1"),
        ("@rate nan", "more than 0"),
        ("It is {los}.", "Did you mean “loss”"),
        ("It is {1.h}.", "not the address"),
        ("It is {gap}.", "not a number of this step"),
        ("@beats 0", "from 1 to"),
        ("@beats 999", "from 1 to"),
        ("@predict maybe", "yes, no"),
        ("@write maybe", "yes, no"),
        ("@temperature 999", "at most"),
        ("@draw 1.5", "whole number"),
        ('@sentence ""', "sentence"),
        ("It is {written}.", "not a number of this step"),
        ("@gap 3", "does not apply to “@page recurrent”"),
        ("```python", "never ends"),
    ],
)
def test_a_mistake_names_its_file_and_line(client, write, line, cause):
    write(START + line)
    reply = fetch(client, "mine")
    assert reply.status_code == 400
    assert reply.json["error"].startswith("mine.md, line 5: ")
    assert cause in reply.json["error"]


@pytest.mark.parametrize(
    "content", [b"", b"No title", b"# Caf\xe9", b"# No steps", b"#" * 100_001], ids=len
)
def test_a_broken_file_leaves_the_others_listed(client, write, content):
    write(content)
    *shipped, mine = client.post("/api/lessons").json
    assert len(shipped) == len(list(SHIPPED.glob("*.md"))) > 0
    assert all(entry["steps"] for entry in shipped)
    assert mine["summary"].startswith("mine.md, line 1: ")


def test_a_teachers_file_replaces_the_shipped_one(client, write):
    write(START, "3-loop")
    assert client.post("/api/lessons").json[2]["title"] == "Mine"


def test_a_missing_lesson_or_folder_is_refused(client, monkeypatch, tmp_path):
    assert fetch(client, "nothing").status_code == 404
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "gone"))
    assert FOLDER_VARIABLE in client.post("/api/lessons").json["error"]

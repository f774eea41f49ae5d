"""What a lesson file may say: prose as teachers type it, and the settings of each page."""

from urllib.parse import parse_qsl

import pytest

from webapp.lessons import steps
from webapp.lessons.files import FOLDER_VARIABLE

TITLE = "# Mine\n@model lecture\n@sentence good food food\n"
START = TITLE + "## One\n"


@pytest.fixture
def ask(client, tmp_path, monkeypatch):
    """Save a lesson, and give the server's reply."""
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))

    def ask(text):
        (tmp_path / "mine.md").write_text(text, encoding="utf-8")
        return client.post("/api/lesson", json={"name": "mine"}).json

    return ask


@pytest.fixture
def only_step(ask):
    def only_step(text):
        reply = ask(text)
        assert "error" not in reply, reply
        (step,) = reply["steps"]
        return step

    return only_step


def state(step, link="fragment"):
    return dict(parse_qsl(step[link][1:]))


@pytest.mark.parametrize(
    ("written", "html", "answer"),
    [
        ("Why?\n  > Because.", "<p>Why?</p>", "<p>Because.</p>"),
        ("Why?\n\t>Because.", "<p>Why?</p>", "<p>Because.</p>"),
        ("> One\ntwo.\n\nShown.", "<p>Shown.</p>", "<p>One two.</p>"),
        ("> One\n- Shown", "<ul> <li>Shown</li> </ul>", "<p>One</p>"),
        ("> One\n\nShown\n\n> Two", "<p>Shown</p>", "<p>One</p> <p>Two</p>"),
        ("```\n@jit\n## a\n> b\n```", "<pre><code>@jit ## a &gt; b </code></pre>", ""),
        ("~~~\n{step} {steps}\n~~~", "<pre><code>{step} 3 </code></pre>", ""),
        ("### Small", "<h3>Small</h3>", ""),
        ("\\@home", "<p>@home</p>", ""),
        ("{Steps}, _{steps}_, \\{steps}", "<p>3, <em>3</em>, {steps}</p>", ""),
    ],
)
def test_markdown_means_what_it_usually_does(only_step, written, html, answer):
    step = only_step(START + written)
    assert [" ".join(step[part].split()) for part in ("html", "answer")] == [html, answer]


@pytest.mark.parametrize(
    "prose",
    ["{the, food}", "h_{t-1}", "{0.5, 1.5}", "{1.5}", "{}", "{x}", "W_{output}", r"\text{loss}"],
)
def test_other_braces_print_as_typed(only_step, prose):
    assert only_step(START + prose)["html"] == f"<p>{prose}</p>\n"


def test_headings_need_no_space_and_take_numbers(ask):
    reply = ask("#Mine, {steps}\n@sentence good food\n##First ##\n  ## {steps} steps\n##\n")
    assert reply["title"] == "Mine, 2"
    assert [step["title"] for step in reply["steps"]] == ["First", "2 steps", "Step 3"]


def test_settings_may_be_written_in_several_ways(only_step):
    plain = "@model lecture-gru\n@beat backward error\n@cut yes\n@panel word by word\n@notation ng"
    loose = (
        '@Model: Lecture-GRU\n @BEAT=Backward  Error\n@cut:Yes\n@panel "Word by Word"\n@notation Ng'
    )
    assert only_step(START + loose) == only_step(START + plain)


def test_a_steps_input_replaces_the_titles_of_either_kind(ask):
    reply = ask("# Mine\n@model lecture\n@numbers 1 0 0 0 0\n## A\n@sentence bad\n## B\n")
    own, shared = map(state, reply["steps"])
    assert (own["sentence"], own.get("numbers")) == ("bad", None)
    assert shared["numbers"] == "1 0 0 0 0"


def test_a_step_ends_on_its_last_beat_without_its_pick(only_step):
    step = only_step(START + "@beat word\n@beats 3\n@predict yes\n@pick 1.U.0.0.1")
    opening, ending = state(step), state(step, "ending")
    assert int(ending["beat"]) == int(opening["beat"]) + 2
    assert (opening["select"], ending.get("select")) == ("1.U.0.0.1", None)
    assert opening["predict"] == ending["predict"] == "1"


@pytest.mark.parametrize(
    ("settings", "link"),
    [
        ("@page compare\n@versus bad", {"mode": "sentences", "a": "good food food", "b": "bad"}),
        ("@page compare\n@mode cells", {"mode": "cells", "sentence": "good food food"}),
        (
            "@page compare\n@mode memory\n@opinion Awful\n@gap 5\n@bias −1",
            {"mode": "memory", "opinion": "awful", "gap": "5", "bias": "-1.0"},
        ),
        ("@page train", {"data": "lecture"}),
        ("@page train\n@data reviews", {"data": "reviews"}),
    ],
)
def test_each_page_takes_only_its_own_settings_from_the_title(only_step, settings, link):
    assert state(only_step(START + settings)) == link


def test_the_shares_are_those_that_the_page_shows(client, only_step):
    step = only_step(
        START + "@page compare\n@mode gradients\n@gap 12\n@loop 0.5\n{gap} {rnn} {gru} {lstm}"
    )
    gap, *shares = step["html"].removeprefix("<p>").removesuffix("</p>\n").split()
    cells = client.post("/api/memory/flow", json={"gap": 12, "loop": 0.5}).json["cells"]
    assert gap == "12"
    assert [cell["headline"].split()[-1] for cell in cells] == [f"{share}." for share in shares]


@pytest.mark.parametrize(
    ("page", "line", "cause"),
    [
        ("train\n", "@sentence good", "does not apply to “@page train”"),
        ("train\n", "@data review", "Did you mean “reviews”"),
        ("compare\n", "@beat verdict", "does not apply"),
        ("compare\n", "@mode gradient", "Did you mean “gradients”"),
        ("compare\n", "@versus is", "stop word"),
        ("compare\n", "{1.h.1.0.0}", "is an address"),
        ("compare\n@mode cells", "@versus bad", "“@mode cells”"),
        ("compare\n@mode memory", "@gap 9999", "at most"),
        ("compare\n@mode memory", "@opinion pizza", "lovely"),
        ("compare\n@mode memory", "{rnn}", "Choose from: gap"),
    ],
)
def test_a_mistake_on_another_page_names_its_line(ask, page, line, cause):
    error = ask(f"{START}@page {page}\n{line}")["error"]
    assert error.startswith("mine.md, line 7: ")
    assert cause in error


def test_only_an_edit_to_the_stage_changes_the_revision(only_step):
    before = only_step(START + "Text")["revision"]
    assert only_step(START + "Other text")["revision"] == before
    assert only_step(START + "@beat verdict\nText")["revision"] != before


def test_the_list_names_a_mistake_that_only_a_run_finds(client, ask):
    error = ask(START + "@beat memry")["error"]
    mine = client.post("/api/lessons").json[-1]
    assert mine == {"name": "mine", "title": "Mine", "summary": error, "steps": 0}


def test_the_list_runs_nothing_that_is_shipped_or_unedited(client, ask, monkeypatch):
    ask(START)
    monkeypatch.delattr(steps, "show_network")
    assert client.post("/api/lessons").json[-1]["steps"] == 1

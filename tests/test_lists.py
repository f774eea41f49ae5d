"""Reading lines to learn to write."""

import json
import textwrap

import pytest

from tests.test_labelled import workbook
from webapp import limits
from webapp.datasets import LISTS
from webapp.datasets.lists import read_list
from webapp.datasets.tables import Layout
from webapp.errors import Refusal
from webapp.models.model import Lexicon

NAMES = ["Ada", "Zoë", "Omar", "Mei", "Noah", "Priya", "Sean", "Tariq", "Una", "Yuki"]
PLAIN = "\n".join(NAMES)
SENTENCES = [
    "The kettle had boiled twice before Mr. Okafor came down to breakfast.",
    "Nobody spoke.",
    "“Is there any toast left?”",
    "There was not, and J. Okafor knew that as well as anyone at the table.",
    "It cost 3.5 times what it had the year before!",
    "He sat down, opened the paper at the wrong page and began to read it aloud.",
    "Outside, the rain went on as if it had been paid to.",
]
PROSE = " ".join(SENTENCES)


@pytest.mark.parametrize(
    "content",
    [
        "\n\n" + " \r\n\r\n ".join(NAMES) + "\r\n",
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        "\r".join(NAMES).encode(),
        ", ".join(NAMES),
        ";".join(NAMES) + ";",
        "\t".join(NAMES),
        " ".join(NAMES),
        textwrap.fill(", ".join(NAMES), 28),
        ",\n".join(NAMES),
        json.dumps(NAMES, ensure_ascii=False),
        json.dumps(NAMES, ensure_ascii=False, indent=2),
        "Names:\n" + "\n".join(f"{k}. {name}" for k, name in enumerate(NAMES, 1)),
        "```\n" + "\n".join(f"- {name}" for name in NAMES) + "\n```",
        "rank,name,sex\n" + "\n".join(f'{k},"{name}",F' for k, name in enumerate(NAMES)),
    ],
)
def test_a_list_is_the_same_however_it_was_saved(content):
    found = read_list(content).examples
    assert (found.texts, found.by) == (NAMES, "letters")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (PROSE, "Cut a long line into sentences."),
        (textwrap.fill(PROSE, 50), "Joined the wrapped lines, and cut the text into sentences."),
        (textwrap.fill(PROSE, 72).replace("\n", "\r\n\r\n"), "Joined the wrapped lines"),
    ],
)
def test_prose_is_cut_into_sentences_and_a_note_says_so(text, note):
    found = read_list(text).examples
    assert (found.texts, found.by) == (SENTENCES, "words")
    assert note in found.notes[0]
    assert read_list(text.upper()).examples.texts == [line.upper() for line in SENTENCES]


@pytest.mark.parametrize(
    "lines",
    [
        [f"{line} {SENTENCES[1]}" for line in SENTENCES],
        [f"{name}, of that ilk" for name in NAMES],
        [f"{name} wins the county chess cup for the third year" for name in NAMES],
    ],
)
def test_lines_that_are_examples_stay_whole(lines):
    found = read_list("\n".join(lines)).examples
    assert (found.texts, found.notes) == (lines, [])


@pytest.mark.parametrize("space", [" ", ""])
def test_an_endless_sentence_is_cut_within_the_limit_and_loses_nothing(space):
    text = space.join(f"and{space}{k}" for k in range(500))
    found = read_list(text).examples
    assert space.join(found.texts) == text
    assert max(len(Lexicon(tokeniser="letters").split(t)) for t in found.texts) < limits.WORDS
    assert "into pieces" in found.notes[-1]


def test_single_words_by_words_get_a_warning():
    assert "can only copy" in read_list(PLAIN, layout=Layout(by="words")).examples.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no words"),
        ("Ada\nADA\nBo", "only 2 examples"),
        (b"%PDF-1.4 and so on", "not plain text"),
        (workbook([["Ada"]]), "is a workbook"),
        ("a" * (limits.WRITING_CHARACTERS + 1), "more than 1,200,000 characters"),
        ("a," * (limits.TRAINING_ROWS + 1), "more than 50,000 lines"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_list(content, limited=True)


@pytest.mark.parametrize(
    ("name", "by"), list(zip(LISTS, ["letters", "words", "words"], strict=True))
)
def test_the_built_in_lists_are_read_without_remark(client, name, by):
    data = client.post("/api/train/read", json={"name": name, "task": "write"}).json["data"]
    assert (data["by"], data["notes"]) == (by, [])

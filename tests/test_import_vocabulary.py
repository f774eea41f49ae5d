"""Vocabularies in each form that a notebook leaves them in."""

import json
import pickle
import random
from types import SimpleNamespace

import numpy as np
import pytest

from tests.keras_files import FOLDER, finished
from webapp.errors import Refusal
from webapp.importers.vocabulary import vocabulary_in, vocabulary_of

INDICES = {"<pad>": 0, "café": 1, ",": 2, "2024": 3, "\x85": 4}
TOKENIZERS = json.loads((FOLDER / "tokenizers.json").read_text())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(INDICES),
        json.dumps(list(INDICES), ensure_ascii=False, indent=1),
        json.dumps(dict(enumerate(INDICES))),
        json.dumps({"word_index": INDICES, "maxlen": 9}),
        "<pad>\ncafé\n,\n2024\n\x85\n",
        "<pad> \r\ncafé\r\n,\r\n2024\r\n\x85\r\n  \r\n",
        'word,index\n<pad>,0\ncafé,1\n",",2\n\n2024,3\n\x85,4',
        "café;1\n<pad>;0\n,;2\n2024;3\n\x85;4",
        "0\t<pad>\n1\tcafé\n2\t,\n3\t2024\n4\t\x85",
        "<pad> 0\ncafé 1\n, 2\n2024 3\n\x85 4",
    ],
)
def test_each_form_of_file_gives_the_same(text, encoding):
    assert vocabulary_in(text.encode(encoding), "words").indices == INDICES


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n[UNK]\nthe", ["", "[UNK]", "the"]),
        ("[PAD]\n[UNK]\n[\n", ["[PAD]", "[UNK]", "["]),
        ("<unk>\na\n \nb", ["<unk>", "a", " ", "b"]),
    ],
)
def test_a_line_may_be_odd_and_still_a_word(text, words):
    assert list(vocabulary_in(text.encode(), "words.txt").indices) == words


@pytest.mark.parametrize(
    "given",
    [
        tuple(INDICES),
        np.array(list(INDICES)),
        {word: np.int64(index) for word, index in INDICES.items()},
        dict(enumerate(INDICES)),
        SimpleNamespace(word_index=INDICES, filters="", num_words=None),
    ],
)
def test_each_kind_of_object_gives_the_same(given):
    assert vocabulary_of(given).indices == INDICES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (pickle.dumps(INDICES), "never opened"),
        ("café\nthé".encode("cp1252"), "Save the vocabulary as UTF-8"),
        (b'{"a": 1,\n"b": 2', "broken at line 2"),
        (b"{'a': 1}", "broken"),
        (b"[" * 100_000, "too long"),
        (b"the\n\nfood", "Line 2 of “words” is empty"),
        (b"the\nfood\nthe", "“the” twice"),
        (b"the food is good\nso is the wine", "several words"),
        (b"the,1\nfood,2\nis\ngood,4", "Line 3"),
        (b"the,1,90\nfood,2,80", "more columns"),
        (b'{"the": 9, "a": 1, "food": 1}', "not how often"),
        (b'{"the": -1}', "from 0 up"),
        (b'{"the": 0.5}', "from 0 up"),
        (b'["a", 1]', "Item 2"),
        (b'["\\ud800"]', "half of a character"),
        (b'{"model": {"vocab": {"a": 0}}}', "into pieces"),
        (b'{"class_name": "Tokenizer", "config": {}}', "has no words"),
        pytest.param(b"\n" * 3_000_000, "the limit is", id="millions of lines"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_vocabulary_is_refused(content, message):
    with pytest.raises(Refusal, match=message):
        vocabulary_in(content, "words")


def test_a_set_has_no_order_and_is_refused():
    with pytest.raises(Refusal, match="“set”"):
        vocabulary_of({"a", "b"})


@pytest.mark.parametrize("is_dumped_again", [False, True])
@pytest.mark.parametrize("case", TOKENIZERS)
def test_a_tokenizer_gives_the_indices_that_keras_gave(case, is_dumped_again):
    text = json.dumps(case["json"]) if is_dumped_again else case["json"]
    lexicon = finished(vocabulary_in(text.encode(), "imdb.json"), rows=30).model.lexicon
    ours = {
        sentence: [token.index for token in lexicon.tokens(sentence) if token.status != "stop"]
        for sentence in case["indices"]
    }
    assert len(ours) == 4
    assert ours == case["indices"]


def vectorizer(**settings):
    config = {"standardize": "lower_and_strip_punctuation", "split": "whitespace"} | settings
    words = ["", "[UNK]", "isnt", "Été"]
    return SimpleNamespace(get_vocabulary=lambda: words, get_config=lambda: config)


def test_a_text_vectorization_brings_its_rules_and_its_padding():
    model, _, options = finished(vocabulary_of(vectorizer(output_sequence_length=3)), rows=4)
    assert [token.index for token in model.lexicon.tokens("ISN'T Été soup isnt")] == [2, 3, 1, -1]
    assert (options.length, options.padding, options.keep) == (3, "after", "first")


def test_a_function_that_is_not_run_is_named():
    notes = finished(vocabulary_of(vectorizer(standardize=str.lower)), rows=4).notes
    assert "its own standardize function" in notes[0]


def test_a_changed_tokenizer_never_crashes():
    rng, refusals = random.Random(0), 0
    for _ in range(300):
        tokenizer = json.loads(rng.choice(TOKENIZERS)["json"])
        values = [None, -1, 1, 0.5, True, "", "ab", "[]", '{"a": "b"}', "\ud800", [], {}]
        tokenizer["config"][rng.choice(list(tokenizer["config"]))] = rng.choice(values)
        try:
            finished(vocabulary_in(json.dumps(tokenizer).encode(), "words"), rows=30)
        except Refusal:
            refusals += 1
    assert 30 < refusals < 270

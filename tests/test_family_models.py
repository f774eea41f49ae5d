"""The writers, the taggers and the five-word stack do what docs/models.md says."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from scripts.shipped import kneser_ney, lecture_writer, writers
from scripts.shipped.dropout import with_dropout
from scripts.shipped.networks import build
from scripts.shipped.vocabulary import listed
from scripts.shipped.word_table import WordTable
from webapp import limits
from webapp.models.catalogue import shipped
from webapp.models.model import END

TAGGERS = ["tags", "tags-both-ways"]
NAMES = (Path(__file__).parent / "data" / "names.txt").read_text(encoding="utf-8").lower().split()
UNIVERSAL_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
# These sentences and their tags are model-labelled, as are the review phrases below.
TAGGED = {
    "The food is good.": "DET NOUN AUX ADJ PUNCT",
    "I don't like it": "PRON AUX PART VERB PRON",
    "She can't swim, but he's learning!": "PRON AUX PART VERB PUNCT CCONJ PRON AUX VERB PUNCT",
    "We won't visit John's 3 cats...": "PRON AUX PART VERB PROPN NUM NOUN PUNCT",
    "Book a table for two.": "VERB DET NOUN ADP NUM PUNCT",
}
NEEDS_BOTH_WAYS = {
    "Study the map.": "VERB DET NOUN PUNCT",
    "Name your price.": "VERB PRON NOUN PUNCT",
    "Text me later.": "VERB PRON ADV PUNCT",
}


@pytest.fixture
def trace(client):
    def post(name, **request):
        reply = client.post("/api/trace", json=request | {"model": name})
        assert reply.status_code == 200, reply.text
        return reply.json

    return post


def chance(trace, name, text, token):
    """The probability that a writer gives to the token after the text."""
    return trace(name, sentence=text)["outputs"][-1][shipped(name).lexicon.index[token]]


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("lecture-writer", [("rnn", 3), ("dense", 6)]),
        ("lecture-stacked", [("rnn", 3), ("rnn", 3), ("dense", 1)]),
        ("names", [("rnn", 32), ("dense", 27)]),
        ("tags", [("embedding", 16), ("gru", 32), ("dense", 17)]),
        ("tags-both-ways", [("embedding", 16), ("gru", 32), ("gru", 32), ("dense", 17)]),
        ("reviews-writer", [("embedding", 64), ("gru", 64), ("dense", 1700)]),
    ],
)
def test_each_has_its_shape(name, layers):
    network = shipped(name).network
    assert [(layer.kind, layer.units) for layer in network.layers] == layers
    assert network.both_ways == (name == "tags-both-ways")
    assert network.parameters <= limits.WEIGHTS


def test_the_five_word_writer_says_each_phrase_as_often_as_it_was_taught():
    model, total = shipped("lecture-writer"), sum(lecture_writer.PHRASES.values())
    taught = {phrase: times / total for phrase, times in lecture_writer.PHRASES.items()}
    chances = {phrase: lecture_writer.chance_of(model, phrase) for phrase in taught}
    assert chances == pytest.approx(taught, abs=0.01)
    assert sum(chances.values()) > 0.99


def test_the_five_word_writer_remembers_what_came_before_food(trace):
    assert chance(trace, "lecture-writer", "good food", END) > 0.95
    assert chance(trace, "lecture-writer", "the food", END) < 0.05


def test_the_five_word_writer_does_not_know_is(trace):
    reply = trace("lecture-writer", sentence="the food is good")
    assert [token["status"] for token in reply["tokens"]] == ["known", "known", "unknown", "known"]
    assert shipped("lecture-writer").classes == ["the", "food", "good", "bad", "not", END]


def test_the_stack_has_the_words_and_labels_of_the_lecture():
    stack, single = shipped("lecture-stacked"), shipped("lecture")
    assert (stack.lexicon, stack.labels) == (single.lexicon, single.labels)


def test_names_surprise_the_names_writer_less_than_names_spelled_backward():
    model = shipped("names")
    forward = writers.mean_loss(model.network, writers.marked(model.lexicon, NAMES))
    turned = writers.marked(model.lexicon, [name[::-1] for name in NAMES])
    assert forward < 2.6
    assert writers.mean_loss(model.network, turned) > forward + 0.5


def test_the_names_writer_writes_varied_names_of_a_likely_length():
    names = ["".join(writers.sample(shipped("names"), seed)) for seed in range(100)]
    assert len(set(names)) > 95
    assert sum(3 <= len(name) <= 10 and bool(set(name) & set("aeiouy")) for name in names) > 90


def test_the_taggers_share_one_vocabulary_and_the_universal_tags():
    forward, both = map(shipped, TAGGERS)
    assert forward.lexicon is both.lexicon
    assert forward.labels == both.labels == UNIVERSAL_TAGS.split()
    assert not listed("left-out.txt") & forward.lexicon.index.keys()


@pytest.mark.parametrize("name", TAGGERS)
@pytest.mark.parametrize(("sentence", "tags"), TAGGED.items())
def test_the_taggers_tag_typed_sentences(trace, name, sentence, tags):
    assert trace(name, sentence=sentence)["row_labels"] == tags.split()


@pytest.mark.parametrize("name", TAGGERS)
def test_the_taggers_take_words_as_the_treebank_splits_them(trace, name):
    reply = trace(name, words=["I", "do", "n't", "like", "Mary", "'s", "dog", "!!"])
    assert " ".join(reply["row_labels"]) == "PRON AUX PART VERB PROPN PART NOUN PUNCT"


@pytest.mark.parametrize(("sentence", "tags"), NEEDS_BOTH_WAYS.items())
def test_only_reading_both_ways_gets_the_first_word_right(trace, sentence, tags):
    forward, both = (trace(name, sentence=sentence) for name in TAGGERS)
    assert both["row_labels"] == tags.split()
    assert forward["row_labels"] == ["NOUN", *tags.split()[1:]]
    assert max(forward["outputs"][0]) > 0.85
    assert max(both["outputs"][0]) > 0.9


def test_only_reading_both_ways_lets_later_words_change_a_tag(trace):
    forward, both = (
        [trace(name, sentence=text) for text in ("Study the map.", "Study is hard.")]
        for name in TAGGERS
    )
    assert forward[0]["outputs"][0] == forward[1]["outputs"][0]
    assert [reply["row_labels"][0] for reply in both] == ["VERB", "NOUN"]


def test_the_reviews_writer_has_no_word_for_people_and_no_obscenity():
    lists = ("people.txt", "namesakes.txt", "left-out.txt", "unwritten.txt")
    barred = set(NAMES).union(*map(listed, lists))
    barred |= {"damn", "hell", "crap", "shit", "fuck", "fucking", "ass", "piss", "pissed", "suck"}
    plurals = {f"{word}s" for word in barred} - {"chips", "thus"}
    assert not (barred | plurals) & shipped("reviews-writer").lexicon.index.keys()


@pytest.mark.parametrize(
    "text",
    [
        "the soup was cold and the bread was stale",
        "we waited an hour for our table",
        "i would not go back again",
        "it was too loud to have a conversation",
    ],
)
def test_the_reviews_writer_prefers_english_word_order(trace, text):
    words = text.split()
    in_order = trace("reviews-writer", words=[*words, "."])["loss"]
    assert in_order < 4
    assert trace("reviews-writer", words=[*words[::-1], "."])["loss"] > in_order + 2


def test_the_reviews_writer_looks_further_back_than_one_word(trace):
    def after(subject, word):
        return chance(trace, "reviews-writer", f"the {subject} was very", word)

    assert after("music", "loud") > 3 * after("pasta", "loud")
    assert after("pasta", "tasty") > 3 * after("music", "tasty")


def test_the_reviews_writer_usually_ends_soon():
    samples = [writers.sample(shipped("reviews-writer"), seed) for seed in range(60)]
    assert sum(0 < len(sample) <= 25 for sample in samples) > 50
    assert len(set(map(tuple, samples))) > 50


def test_the_script_measures_the_loss_that_the_trace_gives(trace):
    model, texts = shipped("reviews-writer"), ["the zzyzx was good.", "never again"]
    losses = [trace("reviews-writer", sentence=text)["loss"] for text in texts]
    measured = writers.mean_loss(model.network, writers.marked(model.lexicon, texts))
    assert measured == pytest.approx(np.average(losses, weights=[5, 3]))


def test_kneser_ney_by_hand():
    seen = kneser_ney.grams([[0, 1, 2, 0], [0, 1, 0]], 2)
    assert seen == {(0, 1): 2, (1, 2): 1, (2, 0): 1, (1, 0): 1}
    # Token 1 follows one kind of token, of four kinds of pair.
    alone = (1 - 0.5 + 0.5 * 3 / 3) / 4
    assert kneser_ney.chances(seen, [(0, 1)], 3, 0.5) == [pytest.approx((1.5 + 0.5 * alone) / 2)]
    assert kneser_ney.best_loss(Counter(), seen, 3) == pytest.approx(math.log(3))


@pytest.mark.parametrize("context", [(0, 0), (0, 1), (2, 2), (-1, 1)])
def test_kneser_ney_chances_add_up_to_one(context):
    seen = kneser_ney.grams([[0, 1, 2, -1, 1, 0], [0, 1, 1, 0]], 3)
    runs = [(*context, token) for token in range(4)]
    assert sum(kneser_ney.chances(seen, runs, 4, 0.75)) == pytest.approx(1)


def test_dropout_changes_the_run_and_not_the_network():
    layers = [("embedding", 8, "linear"), ("rnn", 8, "tanh"), ("dense", 3, "softmax")]
    network, rng = build(layers, 3, seed=0, every_step=True), np.random.default_rng(0)
    texts = [[0, 1, 2, 0], [0, 2, 0]]
    plain = writers.mean_loss(network, texts)
    assert writers.mean_loss(with_dropout(network, 0.5, rng), texts) != pytest.approx(plain)
    assert writers.mean_loss(with_dropout(network, 0.0, rng), texts) == plain


def test_a_word_learns_from_another_only_through_shared_features():
    features = np.array([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
    table = WordTable(features, width=1, decay=0.0, rng=np.random.default_rng(0))
    before = table.whole()
    table.learn(np.array([0]), np.ones(1), np.array([[-1.0]]), rate=0.1)
    assert (table.whole() - before).ravel() == pytest.approx([0.2, 0.1, 0.0], abs=1e-3)


def test_the_script_trains_the_same_working_writer_twice(monkeypatch):
    monkeypatch.setattr(lecture_writer, "EPOCHS", 300)
    chances = [lecture_writer.chance_of(lecture_writer.train(1), "the food good") for _ in range(2)]
    assert chances[0] == chances[1] > 0.1

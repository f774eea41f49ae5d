"""Typed text becomes the words that a person would expect."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.models.model import Lexicon
from webapp.text.words import Token, fold, most_words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The FOOD is Good!!!", "the food is good"),
        ("  good,not\tbad\r\n\r\nfood\u00a0here ", "good not bad food here"),
        ("“good”—(not… bad)", "good not bad"),
        ("'good' ‘food’", "good food"),
        ("well-made snake_case either/or", "well made snake case either or"),
        ("good.food 3.5 stars, 1,000 times.", "good food 3.5 stars 1,000 times"),
        ("isn't isn’t isn`t isn´t isnʼt ISNT", "is not " * 6),
        ("can't cant cannot", "can not " * 3),
        ("won't wont ain't dont didnt", "will not will not is not do not did not"),
        ("I'm im you're ive we'll I'd", "i am i am you are i have we will i would"),
        ("it's thats let's", "it is that is let us"),
        ("shouldn't've won't've", "should not have will not have"),
        ("do n't", "do not"),
        ("well were ill its hell shed id want", "well were ill its hell shed id want"),
        ("the chef's and the students' o'clock", "the chef and the students o'clock"),
        ("Café cafe\u0301", "café café"),
        ("ｇｏｏｄ 𝐛𝐚𝐝 ﬁne", "good bad fine"),
        ("\ufeffgo\u200bod fo\u00adod b\u200dad\u200e", "good food bad"),
        ("good👍🏽👍❤\ufe0f", "good 👍 👍 ❤"),
        ("👨\u200d👩\u200d👧 🇫🇷🇯🇵 1\ufe0f\u20e3", "👨\u200d👩\u200d👧 🇫🇷 🇯🇵 1"),
        ("Phone™ 20°", "phone 20"),
        ("Очень хорошо, नमस्ते 很好。", "очень хорошо नमस्ते 很好"),
        ("", ""),
        (" ?!… ' \u200b \u0301 \x00 \ud800", ""),
    ],
)
def test_split_words(text, words):
    assert split_words(text) == words.split()


@pytest.mark.parametrize(
    ("word", "key"),
    [
        ("CAFÉ", "cafe"),
        ("cafe\u0301", "cafe"),
        ("Straße", "strasse"),
        ("Œuvre", "oeuvre"),
        ("❤\ufe0f", "❤"),
        ("o’clock", "o'clock"),
        ("नमस्ते", "नमस्ते"),
    ],
)
def test_fold(word, key):
    assert fold(word) == key


def test_tokens_keep_their_accents_and_are_looked_up_without():
    assert Lexicon(["not", "cafe"], ["is"]).tokens("Café isn't open") == [
        Token("café", "known", 1),
        Token("is", "stop", -1),
        Token("not", "known", 0),
        Token("open", "unknown", -1),
    ]


def test_a_stop_word_is_dropped_even_when_the_vocabulary_has_it():
    assert Lexicon(["the"], ["the"]).tokens("the") == [Token("the", "stop", -1)]


@pytest.mark.parametrize("piece", ["a", "a'", "n't", "1.", "👍\u200d", "e\u0301", " "])
def test_long_runs_take_linear_time(piece):
    start = time.process_time()
    split_words(piece * 100_000)
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("text", "whole", "apart"),
    [
        ("米饭很好吃，OK", ["米饭很好吃", "ok"], ["米", "饭", "很", "好", "吃", "ok"]),
        ("iPhoneがすき", ["iphoneがすき"], ["iphone", "が", "す", "き"]),
        ("ดีมาก", ["ดีมาก"], ["ดี", "ม", "า", "ก"]),
        ("정말 좋다", ["정말", "좋다"], ["정말", "좋다"]),
    ],
)
def test_scripts_without_spaces_are_split_only_on_request(text, whole, apart):
    assert split_words(text) == whole
    assert split_words(text, unspaced=True) == apart


SCRAPS = st.sampled_from([*"aZ19 '`.,-_", "n't", "'ve", "'s", "cannot", "isnt", "yall", "it"])


@given(st.lists(SCRAPS).map("".join))
def test_ascii_is_split_as_any_other_text_is(text):
    assert [*split_words(text), "é"] == split_words(f"{text} é")


@given(st.lists(SCRAPS | st.sampled_from("好é’😀ﷺ") | st.characters()).map("".join))
def test_no_text_has_more_words_than_its_bound(text):
    assert len(split_words(text, unspaced=True)) <= most_words(text)


@pytest.mark.parametrize(
    ("tokeniser", "text", "tokens"),
    [
        ("words and punctuation", "Wow!!! It isn’t “bad”, 3.5", 'wow ! it is not " bad " , 3.5'),
        ("letters", " Zoë  Lee\n", "z o ë   l e e"),
    ],
)
def test_the_other_tokenisers(tokeniser, text, tokens):
    assert " ".join(Lexicon(tokeniser=tokeniser).split(text)) == tokens


def test_a_letter_keeps_its_accent_only_if_the_model_knows_it():
    tokens = Lexicon(["e", "é"], tokeniser="letters").tokens("Éeè")
    assert [token.index for token in tokens] == [1, 0, 0]

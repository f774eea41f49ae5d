"""Nothing that the network cannot read goes unremarked, and what it could read is offered."""

import pytest

from webapp.explain.recipe import StoryboardRequest
from webapp.explain.storyboard import storyboard
from webapp.models.catalogue import shipped
from webapp.runs import spellings
from webapp.text.faces import faces
from webapp.text.spelling import nearest

TYPOS = {
    "waiter": ["wiater", "watier", "waitor", "waiterr"],
    "waitress": ["wiatress"],
    "restaurant": ["restauarnt", "retsaurant"],
    "delicious": ["delicous", "delicius", "dilicous"],
    "terrible": ["terible", "terrable"],
    "horrible": ["horible"],
    "amazing": ["amzing", "amazign"],
    "friendly": ["freindly", "frendly"],
    "service": ["servcie"],
    "expensive": ["expensiv"],
    "atmosphere": ["atmosphear"],
    "mediocre": ["mediocer"],
    "disgusting": ["disgustng"],
    "great": ["graet", "gerat"],
    "good": ["godo"],
    "worst": ["wrost"],
    "boring": ["borign"],
    "rude": ["rdue"],
    "bland": ["balnd"],
    "stale": ["stael"],
    "movie": ["moive"],
    "love": ["lvoe"],
    "not": ["nto"],
}


def ending(sentence, model="reviews-rnn"):
    """The outline, and the verdict's frame."""
    outline = storyboard(StoryboardRequest(sentence=sentence, model=model)).outline
    request = StoryboardRequest(sentence=sentence, model=model, beats=[outline.verdict_beat])
    return outline, storyboard(request).frames[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("The soup was Terible!", "The soup was Terrible!"),
        ("DELICOUS, soooo goood", "DELICIOUS, so good"),
        ("freindly and amzing", "friendly and amazing"),
        ("nice :) but cold :-(", "nice 🙂 but cold 🙁"),
        ("zzqx blorf", ""),
        ("The soup was good", ""),
    ],
)
def test_the_sentence_is_offered_as_it_was_typed_but_for_its_slips(typed, meant):
    outline, _ = ending(typed)
    assert outline.corrected == meant
    assert bool(outline.spellings) == bool(meant)


@pytest.mark.parametrize(
    ("typed", "meant"), [(typed, meant) for meant, slips in TYPOS.items() for typed in slips]
)
def test_a_typical_typo_gets_the_word_that_was_meant(typed, meant):
    index = shipped("reviews-rnn").lexicon.index
    assert typed not in index
    assert nearest(typed, index) == index[meant]


def test_a_verdict_that_a_spelling_would_change_says_what_it_would_be(client):
    outline, frame = ending("The soup was delicous")
    assert outline.spellings == [("delicous", "delicious")]
    reply = client.post("/api/trace", json={"sentence": outline.corrected}).json
    ((p,),) = reply["outputs"]
    assert frame.detail.endswith(f"With “delicious”, it would say {p:.0%} positive.")


def test_unknown_words_are_named_under_a_weak_verdict_but_not_blamed_for_a_sure_one():
    assert "does not know “zzqx”" in ending("The soup was zzqx")[1].detail
    assert "zzqx" not in ending("The zzqx was wonderful")[1].detail
    assert "Did you mean “good”?" in ending("goood", "lecture")[1].detail


def test_a_real_word_that_a_small_vocabulary_lacks_is_no_slip():
    lexicon = shipped("reviews-writer").lexicon
    assert "owner" not in lexicon.index
    assert nearest("owner", lexicon.index) is not None
    assert not ending("the owner", "reviews-writer")[0].spellings


def test_three_hundred_unknown_words_are_not_all_looked_up(monkeypatch):
    tried = []
    monkeypatch.setattr(spellings, "nearest", lambda word, _: tried.append(word))
    ending(" ".join(f"zq{a}{b}x" for a in "abcdefghijklmno" for b in "abcdefghijklmnopqrst"))
    assert len(set(tried)) == spellings.WORDS_TRIED


@pytest.mark.parametrize("face", [":)", ":(", ":-)", ";)", ":D", ":'(", ":/", "<3", "^_^", ":)))"])
@pytest.mark.parametrize("model", ["lecture", "reviews-rnn"])
def test_a_typed_face_is_remarked_on(face, model):
    assert f"“{face}”" in ending(f"good{face} food", model)[0].notice


@pytest.mark.parametrize("text", ["see http://a.b/c", "at 8:30 (or 9)", "Verdict:Poor", "x<30"])
def test_other_punctuation_is_no_face(text):
    assert not faces(text)


def test_a_face_alone_is_refused_with_its_emoji(client):
    assert "🙁" in client.post("/api/storyboard", json={"sentence": ":("}).json["error"]

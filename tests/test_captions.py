"""Each claim of a caption, read back from its words and checked against runs of the network."""

import math
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from tests.frames import VIEWPORTS, random_recipe, story_of
from tests.models import COUNTER, dense, model
from webapp.drawing.wording import number, percent
from webapp.explain.moment import Moment
from webapp.explain.recipe import StoryboardRequest, Viewport
from webapp.explain.storyboard import frame, storyboard
from webapp.explain.verdicts import verdict
from webapp.runs.checked import run_model

FIVE_WORDS = ["the", "food", "good", "bad", "not"]
REVIEWS = [
    "The pasta was amazing but the waiter was really rude",
    "I wanted to hate it, yet every bite was wonderful",
    "Not the worst hotel, though the shower never worked",
    "We waited an hour for cold soup",
    "A slow start and a glorious ending zzqx",
    "Can you book me a flight and check my bank balance",
]
CHANCE = r"(?:over |under )?\d+%"
NUMBER = r"−?\d+\.\d+"


def told(story, viewport=None):
    """Each beat's moment, with its caption as one text."""
    for index, beat in enumerate(story.beats):
        moment = Moment(story, index, viewport or Viewport())
        caption = beat.phase.caption(moment)
        yield moment, f"{caption.headline} {caption.detail}"


def said(phase, **recipe):
    return [text for moment, text in told(story_of(**recipe)) if moment.beat.phase.name == phase]


@cache
def stories():
    rng = np.random.default_rng(0)
    small = ["lecture", "lecture-gru", "lecture-lstm", "lecture-feedforward"]
    large = ["reviews-rnn", "reviews-gru", "reviews-lstm", "reviews-feedforward", "topics"]
    phrases = [" ".join(rng.choice(FIVE_WORDS, rng.integers(2, 7))) for _ in range(25)]
    return [
        *(story_of(model=name, sentence=phrase) for name in small for phrase in phrases),
        *(story_of(model=name, sentence=review) for name in large for review in REVIEWS),
    ]


def claims(pattern, least=10):
    found = [
        (moment, match)
        for story in stories()
        for moment, text in told(story)
        if (match := re.search(pattern, text))
    ]
    assert len(found) >= least
    return found


def words_of(story):
    return [token.word for token in story.words]


def probability(story, words, label):
    """From a run of its own."""
    outputs = run_model(story.run.model, " ".join(words), None).outputs[0]
    return outputs[0] if len(outputs) == 1 else outputs[story.run.model.labels.index(label)]


def states(story, name="h"):
    layer = story.run.passes[-1].layer
    return np.array([story.get(layer, name, step).data[0] for step in range(story.run.steps + 1)])


def weights_to(story, label):
    V = story.layers[-1].arrays["W"]
    return V[:, 0 if V.shape[1] == 1 else story.run.model.labels.index(label)]


def test_not_good_is_explained_by_the_unit_that_holds_not():
    recipe = {"sentence": "The food is not good"}
    *_, on_not, on_good = said("state", **recipe)
    assert "“not” hardly moves the answer, but unit 1 jumps from −0.12 to 0.89." in on_not
    assert "“good” turns the answer: from 49% positive to 2%." in on_good
    (score,), (ending,) = said("score", **recipe), said("verdict", **recipe)
    assert "it jumped on “not”, held, and meets an output weight of −4.20." in score
    assert "It moved most on “good”, but without “not” it would be 98% positive." in ending


def test_a_change_in_the_answer_is_that_of_the_sentence_cut_short():
    pattern = rf"“(\w+)” (turns|raises|lowers) the answer:? from ({CHANCE}) (\w+) to ({CHANCE})"
    for moment, match in claims(pattern, 100):
        word, verb, was, label, now = match.groups()
        words, step = words_of(moment.story), moment.beat.step
        before, after = (probability(moment.story, words[:k], label) for k in (step - 1, step))
        assert (word, was, now) == (words[step - 1], percent(before), percent(after))
        least = {"turns": abs(after - before) - 0.15, "raises": after - before}
        assert least.get(verb, before - after) >= 0.05
        if verb == "turns" and label == "positive":
            assert (after >= 0.6 > before) or (after <= 0.4 < before)


def test_little_changes_when_it_says_so():
    for moment, match in claims(rf"(?:changes little|hardly moves).*still ({CHANCE}) (\w+)", 50):
        words, step = words_of(moment.story), moment.beat.step
        before, after = (probability(moment.story, words[:k], match[2]) for k in (step - 1, step))
        assert abs(after - before) < 0.05
        assert match[1] == percent(after)


def test_a_unit_carries_a_change_by_its_share_of_the_score():
    roles = Counter()
    for moment, match in claims(r"% (\w+) to .*?Unit (\d+) (does most|pushes hardest)"):
        story, step, unit = moment.story, moment.beat.step, int(match[2]) - 1
        shares = np.diff(states(story), axis=0)[step - 1] * weights_to(story, match[1])
        shares /= shares.sum()
        holds = {
            "does most": unit == shares.argmax() and shares[unit] > 0.5,
            "pushes hardest": unit == shares.argmax(),
        }
        assert holds[match[3]], match.string
        roles[match[3]] += 1
    assert len(roles) == 2


def test_a_unit_moves_between_the_numbers_given():
    for moment, match in claims(rf"[Uu]nit (\d+) [a-z ,:]*from ({NUMBER}) to ({NUMBER})", 100):
        unit, step = states(moment.story)[:, int(match[1]) - 1], moment.beat.step
        assert match.group(2, 3) == (number(unit[step - 1]), number(unit[step]))


def test_other_units_offset_a_jump_when_it_says_so():
    pattern = rf"unit (\d+) jumps .* weight is ({NUMBER}), but other units offset it: .*% (\w+)"
    for moment, match in claims(pattern):
        unit, weights = int(match[1]) - 1, weights_to(moment.story, match[3])
        pushes = np.diff(states(moment.story), axis=0)[moment.beat.step - 1] * weights
        assert match[2] == number(weights[unit])
        assert abs(pushes.sum()) < abs(pushes[unit]) / 2


@pytest.mark.parametrize(
    ("pattern", "name", "back"),
    [
        (r"Unit (\d+) has held since “(\w+)”", "h", 0),
        (r"Unit (\d+) [a-z ]+: it jumped on “(\w+)”, held", "h", 0),
        (r"of unit (\d+), which “(\w+)” set", "c", 1),
    ],
)
def test_a_unit_that_holds_jumped_on_that_word_and_stayed(pattern, name, back):
    for moment, match in claims(pattern):
        story = moment.story
        end = (moment.beat.step or story.run.steps) - back
        unit = states(story, name)[: end + 1, int(match[1]) - 1]
        assert any(
            abs(unit[step] - unit[step - 1]) >= 0.4 and abs(unit[step:] - unit[-1]).max() <= 0.25
            for step, word in enumerate(words_of(story)[:end], 1)
            if word == match[2]
        )


def test_the_term_that_moves_a_score_most_is_the_largest_that_way():
    for moment, match in claims(r"score is .*?(?:Unit (\d+)[\w ]*|The bias) (raises|lowers) it"):
        scores, arrays = moment.value("z").data[0], moment.layer.arrays
        x, top = moment.story.run.into(moment.beat.layer).data[0], scores.argmax()
        terms = np.append(x * arrays["W"][:, top], arrays["b"][top])
        place = int(match[1]) - 1 if match[1] else len(x)
        assert (match[2] == "raises") == (scores[top] > 0)
        assert place == (terms.argmax() if match[2] == "raises" else terms.argmin())


def test_the_word_that_counts_most_has_the_largest_term():
    for moment, match in claims(r"Unit (\d+) .* Of the words, “(\w+)” counts most: \+?(\S+)\."):
        W, tokens = moment.layer.arrays["W"], Counter(moment.story.words)
        terms = {
            t.word: n * W[t.index, int(match[1]) - 1] for t, n in tokens.items() if t.index >= 0
        }
        assert abs(terms[match[2]]) == max(map(abs, terms.values()))
        assert match[3] == number(terms[match[2]])


def test_the_memory_outweighs_a_word_that_pulls_the_other_way():
    for moment, match in claims(
        rf"Unit (\d+) gets ({NUMBER}) from it, which outweighs the ({NUMBER})"
    ):
        memory, word = (moment.value(name).data[0, int(match[1]) - 1] for name in ("hU", "xW"))
        assert match.group(2, 3) == (number(memory), number(word))
        assert memory * word < 0 < abs(memory) - abs(word)


def test_a_gate_is_as_open_as_is_said():
    for moment, match in claims(rf"({CHANCE}) (?:in|of) unit (\d+)", 100):
        assert match[1] == percent(moment.value(moment.beat.phase.name).data[0, int(match[2]) - 1])


def test_the_answer_without_a_word_is_that_of_the_shorter_sentence():
    for moment, match in claims(rf"Without (?:one )?“(\w+)” it would be ({CHANCE}) (\w+)", 50):
        words = words_of(moment.story)
        shorter = [words[:k] + words[k + 1 :] for k, word in enumerate(words) if word == match[1]]
        assert match[2] in [percent(probability(moment.story, rest, match[3])) for rest in shorter]


def test_a_long_sentence_names_the_step_that_gained_most():
    (ending,) = said("verdict", model="lecture-lstm", sentence="the food " * 20 + "bad")
    assert ending.endswith("Its biggest step that way came on “bad”.")


def test_no_word_is_needed_only_if_none_is():
    for moment, match in claims(r"verdict (?:is|leans) (\w+), .* No single word is needed", 3):
        story, words = moment.story, words_of(moment.story)
        whole, way = probability(story, words, match[1]), -1 if match[1] == "negative" else 1
        for k in range(len(words)):
            assert way * (whole - probability(story, words[:k] + words[k + 1 :], match[1])) < 0.05


def test_captions_are_short_whole_sentences_in_the_terms_of_an_exam():
    recipes = [random_recipe(seed, with_loss=seed >= 20) for seed in range(40)]
    recipes += [{"model": name, "sentence": REVIEWS[0]} for name in ("reviews-lstm", "reviews-gru")]
    for story in [*stories(), *(story_of(**recipe, backward=True) for recipe in recipes)]:
        for moment, text in told(story):
            headline, detail, _ = moment.beat.phase.caption(moment)
            assert len(headline) <= 88, headline
            assert len(detail) <= 140, detail
            assert headline.endswith(".")
            assert not re.search(r"\b(nan|inf|lane|None)\b", text)


@pytest.mark.parametrize("name", ["lecture", "lecture-gru", "lecture-lstm", "reviews-rnn"])
def test_under_predict_the_answer_waits_for_its_beat(name):
    story = story_of(model=name, sentence="the food is not good")
    ending = story.script.beat_of(story.run.output)
    answer = re.compile(
        rf"(?<!\d){percent(story.run.outputs.item())}(?! (in|of) unit| old)|(?<!or )negative"
    )

    def telling(viewport):
        return [text for moment, text in told(story, viewport) if moment.index < ending]

    assert any(map(answer.search, telling(Viewport())))
    assert not any(map(answer.search, telling(Viewport(predicting=True))))


def test_under_predict_a_picked_weight_does_not_show_the_output():
    def working(**viewport):
        request = StoryboardRequest(
            sentence="good", select="2.W.0.0.0", beats=[3], viewport=Viewport(**viewport)
        )
        return storyboard(request).frames[0].working

    assert "positive" in working()
    assert not re.search(r"positive|cell (output|loss)", working(predicting=True))


def test_an_untrained_network_has_no_answer_so_far():
    story = story_of(model=COUNTER | {"untrained": True}, sentence="good bad bad")
    assert not any("%" in text for moment, text in told(story) if moment.beat.step)


@pytest.mark.parametrize(
    ("p", "words", "label"),
    [
        (0.1, "no", "no"),
        (0.3, "leans no", "unsure"),
        (0.45, "unsure", "unsure"),
        (0.58, "unsure", "unsure"),
        (0.77, "leans yes", "unsure"),
        (0.85, "yes", "yes"),
    ],
)
def test_a_verdict_leans_before_it_is_sure(client, p, words, label):
    network = model(dense(1, 1, "sigmoid", b=[math.log(p / (1 - p))]), labels=["no", "yes"])
    assert verdict(story_of(model=network, numbers="0").prediction) == words
    assert re.match(f"The verdict (is )?{words}", *said("verdict", model=network, numbers="0"))
    assert (
        client.post("/api/trace", json={"model": network, "inputs": [[0]]}).json["label"] == label
    )


def outline(**recipe):
    return storyboard(StoryboardRequest(**recipe)).outline


@pytest.mark.parametrize("name", ["lecture", "lecture-lstm", "reviews-gru", "reviews-feedforward"])
@pytest.mark.parametrize("sentence", ["The food is not good", "the food is not good " * 3])
def test_play_leaves_time_to_read_whatever_is_new(name, sentence):
    recipe, seen = {"model": name, "sentence": sentence, "backward": True}, set()
    story, seconds = story_of(**recipe), outline(**recipe).seconds
    assert 0 < seconds[0] <= 3.5
    for index in np.flatnonzero(seconds).tolist():
        shown, phase = frame(Moment(story, index, VIEWPORTS[0])), story.beats[index].phase
        words = re.findall(r"\S*\w\S*", shown.brief or f"{shown.caption} {shown.detail}")
        if phase not in seen or phase.name in ("state", "h", "time"):
            assert len(words) / seconds[index] < 3.4, words
        seen.add(phase)
    assert len(seen) >= len({beat.phase.name for beat in story.beats}) - 1


def test_a_hurried_word_is_told_in_brief_with_the_answers_before_and_after():
    story = story_of(model="reviews-rnn", sentence="the pasta was amazing but the waiter was rude")
    shown = [
        frame(Moment(story, story.script.beat_of(state), VIEWPORTS[0]))
        for state in story.run.states
    ]
    before, after = (
        story_of(model="reviews-rnn", sentence=start).run.outputs.item()
        for start in ("the pasta was", "the pasta was amazing")
    )
    assert shown[3].brief == f"“amazing”: {before:.0%} → {after:.0%} positive"
    assert shown[-1].brief == shown[-1].caption
    assert "turns the answer" in shown[-1].caption


@pytest.mark.parametrize(("name", "most"), [("reviews-rnn", 30), ("reviews-lstm", 37)])
def test_ten_words_reach_their_verdict_in_about_half_a_minute(name, most):
    played = outline(model=name, sentence=REVIEWS[0])
    assert 20 < sum(played.seconds[: played.verdict_beat]) < most


def test_the_reason_for_a_model_is_a_sentence_but_not_at_the_opening():
    assert outline(sentence="The food is good.").reason == ""
    assert outline(sentence="good", model="lecture").reason == ""
    assert outline(sentence="not good").reason.startswith("The five-word network is enough")
    assert "does not know “soup”, so" in outline(sentence="good soup").reason


def test_a_contraction_is_said_to_be_spelled_out():
    story = story_of(sentence="I don’t hate it.")
    assert frame(Moment(story, 0, VIEWPORTS[0])).detail == "“don’t” is spelled out as “do not”."

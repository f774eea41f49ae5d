"""Every step of every shipped lesson shows what its words claim."""

from functools import cache

import numpy as np
import pytest

from tests.claims import Shown, answer, tags_of, text_of
from webapp.compare.sentences import ComparisonRequest, compare
from webapp.datasets import SETS
from webapp.datasets.labelled import read_labelled
from webapp.lessons.files import SHIPPED
from webapp.lessons.steps import lesson
from webapp.memory.results import results
from webapp.panels import ledger, word_map
from webapp.runs.predictions import outputs_so_far
from webapp.training.in_process import Training
from webapp.training.survey import Choices

approx = pytest.approx


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def parameters(s):
    return s.story.run.model.network.parameters


def collapses(s):
    straight = s.run_with(edits=["1.activation:linear", "2.activation:linear"])
    rows = straight.run.signal(0).matrix()
    first, second, third = (layer.arrays for layer in straight.layers)
    W = first["W"] @ second["W"] @ third["W"]
    b = (first["b"] @ second["W"] + second["b"]) @ third["W"] + third["b"]
    return straight.run.outputs == approx(sigmoid(rows @ W + b))


def lights_every_copy(s):
    lit = [
        wire for wire in s.frame.picture.wires if wire.address == "1.U.0.0.1" and wire.opacity == 1
    ]
    return len(lit) >= s.story.run.steps


def has_like_neighbours(s):
    near = dict(word_map.context(s.story)["near"])["brilliant"]
    return len(near) > 2 and all(answer("reviews-rnn", word) > 0.8 for word in near)


def shares_add_up(s):
    shares = [s[f"1.h.{t - 1}"].T @ s[f"1.dz.{t}"] for t in range(1, 5)]
    return s["1.dU.0"] == approx(sum(shares)) and s.prints("1.dU.3") == 9


def only_good_is_left(s):
    return s.output > 0.8 and s.output == approx(answer("lecture", "good"))


def only_the_loop_tells_them_apart(s):
    counting, recurrent = compare(ComparisonRequest((s.link["a"], s.link["b"]))).models
    return counting.headline.startswith("Cannot") and "“good” against “bad”" in recurrent.reason


def the_loss_falls(_):
    training = Training(read_labelled(SETS["lecture"].path.read_bytes()).examples, Choices())
    points = [point for piece in training.pieces() for point in piece.measurements]
    losses = [point.loss for point in points if not point.held_out]
    return losses[-1] < losses[0] / 2


def gates_are_no_guarantee(s):
    rnn_at_twenty, lstm_at_a_hundred = sum(results()[20]["rnn"]), sum(results()[100]["lstm"])
    return s.learners == [True] * 3 and 0 < rnn_at_twenty < 5 and lstm_at_a_hundred <= 5


def softmax(z):
    return np.exp(z) / np.exp(z).sum()


def draws_other_than_the_likeliest(s):
    another = text_of(s.run_with(chosen=[0, 1, 3]))
    return (
        text_of(s.story)[:3] == ["the", "food", "not"]
        and s.bars["not"] < s.bars["good"]
        and s["0.x.4"].argmax() == list(s.bars).index("not")
        and "the draw lands on it" in s.said
        and another[:3] == ["the", "food", "bad"]
    )


def writes_until_the_end_mark(s):
    names = {"".join(text_of(s.run_with(draw=draw))) for draw in range(5)}
    ended = s.story.run.following[-1].place == s.story.run.model.lexicon.end
    return ended and len(names) == 5 and f"“{''.join(text_of(s.story))}”" in s.said


def heat_flattens_and_keeps_the_order(s):
    hot, usual = np.array([*s.bars.values()]), softmax(s["2.z.1"][0])
    return (
        hot == approx(softmax(s["2.z.1"][0] / 2))
        and hot.max() < usual.max() - 0.2
        and hot.min() > usual.min()
        and hot.argsort().tolist() == usual.argsort().tolist()
    )


def writes_one_name(s):
    texts = {tuple(text_of(s.run_with(draw=draw))) for draw in range(5)}
    taken = [place for place, _ in s.story.run.following]
    return len(texts) == 1 and taken == s.story.run.outputs.argmax(axis=1).tolist()


def the_loss_is_the_mean_surprise(s):
    given = s.story.run.outputs[range(5), [0, 1, 4, 2, 5]]
    shuffled = s.run_with(sentence="good not food the").loss.data.item()
    return (
        s.loss == approx(-np.log(given).mean())
        and f"perplexity of {given.prod() ** (-1 / 5):.1f}" in s.said
        and np.exp(shuffled) > 6
    )


def two_gradients_add_up(s):
    def from_above(step):
        return s[f"2.dz.{step}"] @ s["2.W.0"].T

    return (
        s["1.dh.3"] == approx(s["1.dz.4"] @ s["1.U.0"].T + from_above(3))
        and s["1.dh.5"] == approx(from_above(5))
        and "to “food”" in s.said
        and s.prints("1.dz.4")
        and s.prints("2.dz.3")
    )


def later_words_change_nothing(s):
    other = s.run_with(sentence="Name tags are free").run.outputs[0]
    return s.bars["NOUN"] > 0.8 and s.story.run.outputs[0] == approx(other)


def only_the_backward_state_knows_later_words(s):
    other = s.run_with(sentence="Name tags are free")
    return (
        s["2.h.1"] == approx(other.get(2, "h", 1).matrix())
        and s["3.h.1"] != approx(other.get(3, "h", 1).matrix(), abs=0.1)
        and "backward" in s.said
    )


CLAIMS = {
    "1-feedforward": {
        "Words become counts": lambda s: s["0.x.0"].tolist() == [[1] * 5] and "counted" in s.said,
        "First weigh and add": lambda s: (
            s["1.z.0"] == approx(s["0.x.0"] @ s["1.W.0"] + s["1.b.0"]) and s.prints("1.z.0")
        ),
        "Then bend": lambda s: s["2.z.0"].min() < 0 and s["2.a.0"] == approx(s["2.z.0"].clip(0)),
        "Why an activation?": collapses,
        "Many examples at once": lambda s: s["1.z.0"].shape == (4, 2) and s.prints("1.b.0") == 2,
        "Wx or Wᵀx?": lambda s: (
            "4 × 5" in s.frame.working
            and s["1.z.0"] == approx(s.run_with(notation="rows").get(1, "z", 0).data)
        ),
        "Predict: swap two words": lambda s: (
            s.output == approx(answer("lecture-feedforward", "The food is bad, not good"))
        ),
        "Order is lost": lambda s: (
            s.output == approx(answer("lecture-feedforward", "The food is good, not bad"))
        ),
    },
    "2-words": {
        "Some words are dropped": lambda s: "“is” is dropped" in s.said and s.story.run.steps == 4,
        "A place for each word": lambda s: (
            s.story.run.model.lexicon.vocabulary == ["the", "food", "good", "bad", "not"]
        ),
        "Predict: one-hot times W": lambda s: (
            "“good” enters" in s.said and not s.moment.known(s.story.get(1, "xW", 4))
        ),
        "The word picks its row": lambda s: (
            s["1.xW.4"][0] == approx(s["1.W.0"][2]) and s.prints("1.xW.4") == 3
        ),
        "Dense word vectors": lambda s: s["1.W.0"].shape[0] > 10_000 > 20 > s["1.e.2"].size,
        "Similar words, similar vectors": has_like_neighbours,
    },
    "3-loop": {
        "One network, drawn twice": lambda s: s.link["view"] == "folded" and s.story.run.steps == 4,
        "The first state": lambda s: not s["1.h.0"].any() and not s["1.hU.1"].any(),
        "The memory comes round": lambda s: s["1.U.0"].all() and s.prints("1.U.0") == 9,
        "Word + memory + bias": lambda s: (
            s["1.h.4"] == approx(np.tanh(s["1.xW.4"] + s["1.hU.4"] + s["1.b.0"]))
        ),
        "The same weights at every step": lights_every_copy,
        "The state is not the output": lambda s: (
            s.output == approx(sigmoid(s["1.h.4"] @ s["2.W.0"] + s["2.b.0"]).item())
        ),
        "Predict: cut the loop": lambda s: s.output < 0.2,
        "Only the last word is left": only_good_is_left,
    },
    "4-parameters": {
        "Count them yourself": lambda s: parameters(s) == 15 + 9 + 3 + 3 + 1,
        "The ledger": lambda s: (
            [s[name].shape for name in ("1.W.0", "1.U.0", "2.W.0")] == [(5, 3), (3, 3), (3, 1)]
        ),
        "A sentence twice as long": lambda s: s.story.run.steps > 6 and parameters(s) == 31,
        "Keeping “is”": lambda s: (s.story.run.steps, parameters(s), len(s["1.W.0"])) == (4, 34, 6),
        "Why PyTorch disagrees": lambda s: ledger.context(s.story)["torch"] == "34",
    },
    "5-outputs": {
        "The score": lambda s: s["2.z.0"].item() > 0 and s.output > 0.5,
        "Two classes, one output": lambda s: (
            s.story.run.outputs.size == 1 and s.story.prediction.label == "positive"
        ),
        "More classes take a softmax": lambda s: (
            s.story.run.outputs.sum() == approx(1) and s.story.prediction.label == "travel"
        ),
        "The loss": lambda s: s.loss == approx(-np.log(s.output)),
        "Sure and wrong costs most": lambda s: (
            s.loss == approx(-np.log(1 - s.output)) and s.loss > 3
        ),
    },
    "6-backward": {
        "Start from the error": lambda s: s["2.dz.0"].item() == approx(s.output - 1),
        "The cache holds the layer’s input": lambda s: (
            s["2.dW.0"].any() and s["2.dW.0"] == approx(s["1.a.0"].T @ s["2.dz.0"])
        ),
        "The cache also holds Z": lambda s: (
            s["2.dz.0"] == approx(s["2.da.0"] * (s["2.z.0"] > 0)) and "slope" in s.said
        ),
        "Through time": lambda s: (
            s["1.dh.3"] == approx(s["1.dz.4"] @ s["1.U.0"].T) and "to “not”" in s.said
        ),
        "Shared weights add up their shares": shares_add_up,
        "Take a step": lambda s: s.largest_change < 0.1 and s.loss_after < s.loss - 0.05,
        "The gradient vanishes": lambda s: (
            s.factors == approx([0.5] * 9, abs=0.01) and "vanishes" in s.said
        ),
    },
    "7-gates": {
        "The same loop, with gates": lambda s: s.story.layers[0].state_names == ("h", "c"),
        "The forget gate": lambda s: (
            s["1.kept.4"].all() and s["1.kept.4"] == approx(s["1.f.4"] * s["1.c.3"])
        ),
        "The input gate": lambda s: (
            s["1.written.4"] == approx(s["1.i.4"] * s["1.g.4"]) and s.prints("1.i.4") == 3
        ),
        "Keep some, add some": lambda s: (
            s["1.c.4"] == approx(s["1.kept.4"] + s["1.written.4"]) and s.prints("1.c.4") == 3
        ),
        "The output gate": lambda s: s["1.f.2"].min() > 0.9 and s["1.f.4"].min() < 0.2,
        "The GRU": lambda s: (
            s["1.h.4"] == approx(s["1.z.4"] * s["1.h.3"] + (1 - s["1.z.4"]) * s["1.n.4"])
        ),
    },
    "7a-writing": {
        "A guess at every step": lambda s: (
            [*s.bars] == ["the", "food", "good", "bad", "not", "[end]"]
            and [*s.bars.values()] == approx(softmax(s["2.z.3"][0]))
            and "After “the food”" in s.said
        ),
        "A draw, and a second loop": draws_other_than_the_likeliest,
        "Until the end mark": writes_until_the_end_mark,
        "Temperature": heat_flattens_and_keeps_the_order,
        "Always the likeliest": writes_one_name,
        "Surprise": lambda s: (
            s["3.L.3"].item() == approx(-np.log(s.bars["not"])) and s["3.L.2"].item() < 0.005
        ),
        "The true token goes in": lambda s: (
            s.bars["food"] > 0.9 and s["0.x.3"].argmax() == list(s.bars).index("good")
        ),
        "Mean loss and perplexity": the_loss_is_the_mean_surprise,
        "Every step’s loss goes back": two_gradients_add_up,
    },
    "7b-family": {
        "One loop, several shapes": lambda s: (
            (s.story.run.steps, s.story.run.outputs.size) == (4, 1)
        ),
        "A tag at every step": lambda s: tags_of(s.story) == ["DET", "NOUN", "AUX", "ADJ"],
        "Too early to tell": later_words_change_nothing,
        "A second direction": only_the_backward_state_knows_later_words,
        "Join the two states": lambda s: (
            s["4.z.1"] == approx(np.hstack([s["2.h.1"], s["3.h.1"]]) @ s["4.W.0"] + s["4.b.0"])
            and "side by side" in s.said
        ),
        "The later words decide": lambda s: (
            s.bars["VERB"] > 0.8 and tags_of(s.run_with(sentence="Name tags are free"))[0] == "NOUN"
        ),
        "A writer reads one way": lambda s: (
            not s.story.run.both_ways and "After “the food”" in s.said
        ),
        "Layers in a stack": lambda s: (
            s["2.h.3"]
            == approx(np.tanh(s["1.h.3"] @ s["2.W.0"] + s["2.h.2"] @ s["2.U.0"] + s["2.b.0"]))
            and s.story.run.steps == 4
        ),
        "Each layer has its own weights": lambda s: (
            s["2.W.0"].shape == (3, 3) and parameters(s) == (15 + 9 + 3) + (9 + 9 + 3) + (3 + 1)
        ),
    },
    "8-fifteen-minutes": {
        "A network that counts words": lambda s: (
            s.output == approx(answer("lecture-feedforward", "The food is bad, not good"))
        ),
        "Order is lost": lambda s: (
            s.output == approx(answer("lecture-feedforward", "The food is good, not bad"))
        ),
        "A loop tells them apart": only_the_loop_tells_them_apart,
        "A word is a vector": lambda s: (
            "one-hot" in s.said and s["1.xW.1"][0] == approx(s["1.W.0"][0])
        ),
        "Word + memory + bias": lambda s: (
            s["1.hU.2"].all() and s.frame.question and s.link["predict"] == "1"
        ),
        "The memory holds “not”": lambda s: s["1.h.3"][0, 0] - s["1.h.2"][0, 0] > 0.9,
        "“Not good” is negative": lambda s: (
            s["1.h.4"][0, 0] > 0.9 and s["2.W.0"][0, 0] < -4 and s.output < 0.2
        ),
        "One weight, at every step": lights_every_copy,
        "Predict: cut the loop": lambda s: s.output < 0.2,
        "Only “good” is left": only_good_is_left,
        "How many parameters?": lambda s: parameters(s) == 31,
        "Still 31": lambda s: s.run_with(sentence="good " * 100).run.model.network.parameters == 31,
        "Where the weights come from": the_loss_falls,
    },
    "9-gradients-and-gates": {
        "The gradient goes back through the loop": lambda s: (
            "tanh" in s.said and s.story.beats[s.moment.index + 3].phase.name == "time"
        ),
        "A small loop: it vanishes": lambda s: (
            s.factors == approx([0.5] * 13, abs=0.01) and abs(s["1.dW.0"][2]).max() < 1e-3
        ),
        "A large loop: it explodes": lambda s: (
            s.factors.min() > 1.5 and 200 < s.factors.prod() < 1000 and "explodes" in s.said
        ),
        "One update wrecks the weights": lambda s: (
            10 < s.largest_change < 100 and s.loss_after > s.loss and "from 0.00" in s.said
        ),
        "Clipping cures that": lambda s: s.largest_change < 0.1 and s.loss_after < s.loss,
        "A whole sentence, before training": lambda s: s.fates == ["vanishes"] * 3,
        "Just the right loop": lambda s: s.fates[0] == "holds",
        "Too large a loop": lambda s: s.fates[0] == "explodes",
        "A way round the weights": lambda s: s["1.c.2"].all() and s["1.f.3"].min() > 0.85,
        "Open the gates": lambda s: s.fates == ["holds"] * 3,
        "The race": lambda s: s.fates == ["holds"] * 3 and s.learners == [False, True, True],
        "With the gates half open": lambda s: s.learners == [False, True, False],
        "A short gap needs no gates": gates_are_no_guarantee,
        "Learning is the hard part": lambda s: outputs_so_far(s.story.run).max() < 0.2,
    },
}


@cache
def steps_of(name):
    return {step.title: step for step in lesson(name).steps}


def test_every_step_has_a_claim():
    shipped = {path.stem: list(steps_of(path.stem)) for path in SHIPPED.glob("*.md")}
    assert shipped == {name: list(claims) for name, claims in CLAIMS.items()}


@pytest.mark.parametrize(
    ("name", "title"), [(name, title) for name in CLAIMS for title in CLAIMS[name]]
)
def test_the_claim_holds(name, title):
    step = steps_of(name)[title]
    assert CLAIMS[name][title](Shown(step.page, step.fragment))


def test_the_lesson_on_gates_speaks_of_the_unit_that_the_stage_follows():
    steps = [step for step in lesson("7-gates").steps if "third unit" in step.html]
    followed = [Shown(step.page, step.fragment).story.course.movers(1, 4)[0] for step in steps]
    assert followed == [2] * 4

"""Any number can be picked, and the terms shown for it add up to it."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.frames import NOTATIONS, VIEWPORTS, computed_by, outside, random_recipe, story_of
from tests.models import COUNTER, model, rnn
from webapp.explain.moment import Moment
from webapp.explain.recipe import Viewport
from webapp.explain.selection import Selection
from webapp.explain.storyboard import frame
from webapp.models.address import Address

SQUASH = {
    "tanh": math.tanh,
    "relu": lambda z: max(z, 0),
    "sigmoid": lambda z: (1 + math.tanh(z / 2)) / 2,
}


def explain(story, address, beat=0, viewport=VIEWPORTS[0]):
    story = story.pinning([Address.parse(address)])
    return frame(Moment(story, beat, viewport, Selection.find(story, story.pinned[-1])))


def numbers(pattern, html):
    return [float(text.replace("−", "-")) for text in re.findall(pattern, html)]


def check_sum(working):
    """Do the arithmetic on the printed numbers, as a student would."""
    amounts = numbers(r'class="amount">([^<]+)<', working)
    assert amounts
    for card, amount in zip(working.split('class="addend"')[1:], amounts, strict=True):
        factors = numbers(r'class="cell [^>]*>([^<]+)<', card.partition('class="amount"')[0])
        assert factors
        slack = 0.00051 * (1 + sum(map(abs, factors))) * max(1, *map(abs, factors))
        assert math.prod(factors) == pytest.approx(amount, abs=slack, rel=2e-3)
    (total,) = numbers(r'class="cell total[^>]*>([^<]+)<', working)
    slack = 0.00051 * (len(amounts) + 1) + 5e-4 * sum(abs(n) for n in amounts if abs(n) >= 1e6)
    assert sum(amounts) == pytest.approx(total, abs=slack, rel=1e-3)
    return total


@pytest.mark.parametrize("with_loss", [False, True])
def test_the_terms_shown_add_up_to_the_value_shown(with_loss):
    sums = []

    @settings(max_examples=250)
    @given(
        st.integers(0, 10_000), st.sampled_from(NOTATIONS), st.sampled_from(VIEWPORTS), st.randoms()
    )
    def check(seed, notation, viewport, random):
        recipe = random_recipe(seed, with_loss=with_loss)
        story = story_of(notation=notation, backward=True, **recipe)
        assert story.loss or not with_loss
        sums.append(check_any_number(story, viewport, random))

    check()
    assert len([total for total in sums if total]) >= 25


def check_any_number(story, viewport, random):
    """Pick a number, and return the total that its working shows, if it is a sum."""
    value = random.choice([*story.run.values.values(), *computed_by(story), *computed_by(story)])
    while value.inputs and random.random() < 0.4:
        value = random.choice(value.inputs)
    row, column = (random.randrange(size) for size in value.matrix().shape)
    address = f"{value.layer}.{value.name}.{value.step}.{row}.{column}"
    shown = explain(story, address, random.randrange(len(story.beats)), viewport)
    assert shown.selected == address
    assert not outside(shown.picture)
    if 'class="addend"' not in shown.working:
        return None
    total = check_sum(shown.working)
    squashed = SQUASH.get(value.op.name, lambda z: z)(total)
    if value.op.name != "softmax":
        assert squashed == pytest.approx(value.data[row, column], abs=0.0006, rel=2e-3)
    return total


def test_a_sum_shows_its_bias_and_leads_back_to_the_word():
    story = story_of(model="lecture", sentence="the food is good")
    working = explain(story, "1.h.3.0.1").working
    leads = re.findall(r'data-address="([^"]+)"', working)
    assert leads == [
        *("0.x.3.0.2", "1.W.0.2.1"),
        *(address for i in range(3) for address in (f"1.h.2.0.{i}", f"1.U.0.{i}.1")),
        "1.b.0.0.1",
    ]
    assert "word 3 is “good”" in explain(story, leads[0]).caption


@pytest.mark.parametrize(
    ("address", "copies"), [("1.U.0.2.1", 4), ("1.W.0.3.0", 4), ("1.b.0.0.1", 4), ("2.W.0.1.0", 2)]
)
def test_a_picked_weight_lights_every_copy_in_both_views_and_nothing_else(address, copies):
    shown = explain(story_of(model="lecture", sentence="the food is good"), address)
    assert [wire.address for wire in shown.picture.wires if wire.opacity > 0.9] == [
        address
    ] * copies
    assert f'data-address="{address}" aria-current' in shown.working


def test_a_unit_of_a_large_layer_is_brought_forward_when_picked():
    for unit in range(12):
        story = story_of(model="reviews-rnn", sentence="a lovely film")
        shown = explain(story, f"2.h.2.0.{unit}")
        assert any(d.address == shown.selected and d.form == "round" for d in shown.picture.dots)


def outputs(**fields):
    return story_of(**fields).run.outputs.tolist()


def test_edits_apply_in_order_and_leave_the_shipped_model_alone():
    before = outputs(model="lecture", sentence="good")
    edits = ["2.b.0.0.0:9", "2.W.0.0.0:0;0;0", "2.b.0.0.0:−1.5"]
    assert outputs(model="lecture", sentence="good", edits=edits) == [[1 / (1 + math.exp(1.5))]]
    assert outputs(model="lecture", sentence="good") == before


def test_with_the_loop_cut_only_the_last_word_counts():
    cut = {"model": "lecture", "cut": True}
    assert outputs(sentence="not good", **cut) == outputs(model="lecture", sentence="good")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"edits": ["1.U.0.9.0:1"]}, "only 1×1"),
        ({"edits": ["7.W.0.0.0:1"]}, "lacks"),
        ({"edits": ["1.W.0.0.0:nan"]}, "not a finite number"),
        ({"edits": ["1.activation:swish"]}, "swish"),
        ({"select": "1.h.9.0.0"}, "not part of this run"),
    ],
)
def test_a_bad_edit_or_selection_is_refused(client, fields, message):
    reply = client.post("/api/storyboard", json={"model": COUNTER, "sentence": "good"} | fields)
    assert reply.status_code == 400
    assert message in reply.json["error"]


@pytest.mark.parametrize(
    ("notation", "shape"), [("rows", "5 × 4"), ("goodfellow", "5 × 4, transposed"), ("ng", "4 × 5")]
)
def test_notation_changes_the_shape_of_a_matrix(notation, shape):
    story = story_of(model="lecture-feedforward", sentence="good", notation=notation)
    assert f">{shape}<" in frame(Moment(story, 3, VIEWPORTS[0])).working


def test_a_word_vector_of_zeros_is_not_explained_by_a_guess():
    table = {"type": "embedding", "W": [[0, 0], [1, 2]]}
    story = story_of(model=model(table, rnn(2, 1), vocabulary=["sun", "sky"]), sentence="sun")
    detail = frame(Moment(story, 2, VIEWPORTS[0])).detail
    assert detail.endswith("has a row of zeros in the embedding, so it adds nothing of its own.")


@pytest.mark.parametrize("name", ["lecture", "reviews-rnn", "xor"])
def test_a_fixed_frame_invites_nothing(name):
    story = story_of(model=name, sentence="good food", backward=True, rate=1000)
    invitation = re.compile(r"(?i)\b(click|press|try|change it|explain a|data-target)\b")

    def invitations(viewport):
        shown = [frame(Moment(story, beat, viewport)) for beat in range(len(story.beats))]
        shown.append(explain(story, f"{len(story.layers)}.z.0.0.0", viewport=viewport))
        texts = [text.markup for each in shown for text in each.picture.texts]
        return invitation.findall(
            " ".join(texts + [e.caption + e.detail + e.working for e in shown])
        )

    assert invitations(Viewport(1232, 400))
    assert not invitations(Viewport(1232, 400, fixed=True))

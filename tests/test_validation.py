"""What the validator finds wrong is said in plain words."""

from typing import Annotated, Literal

import msgspec
import pytest
from msgspec import Meta

from webapp.validation import explained


class Inner(msgspec.Struct, forbid_unknown_fields=True):
    size: int


class Outer(msgspec.Struct):
    rate: Annotated[float, Meta(gt=0, le=1000)] = 1
    seed: Annotated[int, Meta(ge=0, le=999_999)] = 0
    name: Annotated[str, Meta(max_length=3, pattern="^a")] | None = None
    words: Annotated[list[str], Meta(min_length=1)] = []
    pair: tuple[int, int] = (0, 0)
    view: Literal["folded", "unrolled"] = "folded"
    layers: list[Inner] = []
    state: dict[str, list[float]] = {}
    model: str | Inner = ""


SENTENCES = {
    '{"rate": 0}': "“rate” must be a number that is more than 0.",
    '{"rate": 1e4}': "“rate” must be a number that is at most 1,000.",
    '{"rate": 1e999}': "“rate” is out of range, and must be a smaller number.",
    '{"rate": "fast"}': "“rate” must be a number, not text.",
    '{"seed": -1}': "“seed” must be a whole number that is at least 0.",
    '{"seed": 1.5}': "“seed” must be a whole number, with no decimal point.",
    '{"name": 5}': "“name” must be text, not a number.",
    '{"name": "abcd"}': "“name” must have at most 3 characters.",
    '{"name": "b"}': "“name” must be text of another form.",
    '{"words": []}': "“words” must have at least 1 item.",
    '{"pair": [1]}': "“pair” must have 2 items.",
    '{"view": "flat"}': "“view” must be one of its choices, and “flat” is not.",
    '{"layers": [{}]}': "Item 1 of “layers” must have the field “size”.",
    '{"layers": [{"size": 1, "x": 1}]}': "Item 1 of “layers” must not have the field “x”.",
    '{"layers": [{"size": null}]}': (
        "“size” in item 1 of “layers” must be a whole number, not null."
    ),
    '{"state": {"h": [1, true]}}': (
        "Item 2 of each value of “state” must be a number, not true or false."
    ),
    '{"model": []}': "“model” must be text or an object with named fields, not a list.",
    "[]": "The JSON must be an object with named fields, not a list.",
}


@pytest.mark.parametrize(("text", "sentence"), SENTENCES.items())
def test_each_fault_is_a_sentence_that_names_its_field(text, sentence):
    with pytest.raises(msgspec.ValidationError) as caught:
        msgspec.json.decode(text, type=Outer)
    assert explained(caught.value) == sentence


def test_the_public_route_names_the_field(client):
    reply = client.post("/api/trace", json={"inputs": [[1, "two"]]}).json
    assert reply == {"error": "Item 2 of item 1 of “inputs” must be a number, not text."}

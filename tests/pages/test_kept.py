"""Links that were handed out open the moments that they opened then."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import beat, beats, link, visit

LONG = "the+food+is+not+bad+and+the+staff+were+good,+" * 4 + "zzyzx"
# Each link, with its timeline's length as released, and words from its caption.
LINKS = {
    "forward": (
        "/#sentence=The+food+is+not+good&beat=13",
        22,
        "The memory of “the food” comes round the loop",
    ),
    "hurried": (f"/#sentence={LONG}&model=lecture&beat=131", 154, "“the” enters at step 33"),
    "rows": (
        "/#numbers=1+0+0+0+0%3B+0+0+1+0+0&model=lecture&beat=6",
        11,
        "The memory of the earlier rows",
    ),
    "GRU backward": (
        "/#sentence=not+good&model=lecture-gru&backward=1&beat=20",
        31,
        "Back to the reset gate.",
    ),
    "LSTM backward": (
        "/#sentence=a+lovely+film&model=reviews-lstm&backward=1&beat=37",
        57,
        "Back in time to “lovely”, by two ways",
    ),
    "feedforward backward": (
        "/feedforward#sentence=good+food&backward=1&beat=14",
        20,
        "A weight’s gradient is its cached input",
    ),
}


@pytest.mark.parametrize(("address", "length", "words"), LINKS.values(), ids=LINKS)
def test_a_released_link_opens_its_moment(page, address, length, words):
    number = address.rpartition("beat=")[2]
    visit(page, address)
    expect(page.locator("#caption")).to_contain_text(words)
    expect(page.locator("#message")).to_be_empty()
    assert (beat(page), beats(page), link(page)["beat"]) == (int(number), length, number)

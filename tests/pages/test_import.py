"""A student's own model, dropped on the page."""

import json
from base64 import b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.models import large_file
from tests.pages.driver import (
    LAPTOP,
    PHONE,
    beats,
    button,
    from_menu,
    lasting_faults,
    link,
    run,
    seek,
    stage_texts,
    visit,
)

IMPORTS = Path(__file__).parents[1] / "data" / "imports"
# Embedding(9, 3), SimpleRNN and Dense, built for 6 steps; and what Keras gave for some indices.
SIMPLE = IMPORTS / "keras" / "2-15-simple.h5"
KERAS = json.loads((IMPORTS / "keras" / "2-15.json").read_bytes())
WORD_INDEX = {"the": 1, "and": 2, "a": 3, "film": 4, "great": 5, "fawn": 6}
DROP = """async (files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, base64] of files)
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  for (const type of ["dragenter", "drop"])
    document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
}"""  # noqa: E501


def drop(page, files):
    page.evaluate(DROP, [(name, b64encode(content).decode()) for name, content in files.items()])


def drop_imdb(page):
    words = json.dumps(WORD_INDEX).encode()
    drop(page, {"simple_rnn_imdb.h5": SIMPLE.read_bytes(), "imdb_word_index.json": words})
    expect(page.locator("#open-notes")).to_contain_text("imdb_word_index.json")


def shows_output(page, file, case):
    """The output's own sum ends in Keras's number."""
    (expected,) = KERAS[file]["outputs"][case]
    state = link(page) | {"select": "3.a.0.0.0", "arithmetic": 1, "beat": beats(page) - 2}
    seek(page, **state)
    expect(page.locator("#caption")).to_contain_text(f"ŷ is {expected:.3f}")


def test_a_model_with_its_word_index_gives_the_number_that_keras_gave(page):
    visit(page, beat=0)
    drop_imdb(page)
    expect(page.locator("#drop-hint")).to_be_hidden()
    expect(page.locator("#model-name")).to_have_text("simple_rnn_imdb")
    expect(page.get_by_label("Add to each index")).to_have_value("3")
    assert KERAS[SIMPLE.name]["inputs"][1] == [5, 1, 8]
    page.get_by_label("Unknown words").fill("1")
    button(page, "Read it this way").click()
    expect(page.locator("#open-notes")).to_contain_text("index 1")
    run(page, "And zorp, great!")
    expect(page.locator("#stored li")).to_have_text(["simple_rnn_imdbRemove"])
    assert {"padding", "× 3"} <= set(stage_texts(page))
    shows_output(page, SIMPLE.name, 1)
    page.reload()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "And zorp, great!")
    expect(page.locator("#model-name")).to_have_text("simple_rnn_imdb")


def test_the_words_may_come_after_the_model(page):
    visit(page, beat=0)
    with page.expect_file_chooser() as choosing:
        from_menu(page, "Open your own model")
    choosing.value.set_files(SIMPLE)
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "4 5 6 7")
    drop(page, {"words.json": json.dumps(WORD_INDEX | {"layers": 7}).encode()})
    expect(page.locator("#open-notes")).to_contain_text("words.json")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "film great fawn layers")


def test_the_words_may_come_before_the_model(page):
    visit(page, beat=0)
    drop(page, {"words.json": json.dumps(WORD_INDEX).encode()})
    drop(page, {"hw.h5": SIMPLE.read_bytes()})
    expect(page.locator("#open-notes")).to_contain_text("words.json")
    button(page, "Train it").click()
    expect(page.locator("#message")).to_contain_text("Go on training it in that notebook")


def test_a_model_that_splits_text_itself_needs_nothing_else(page):
    visit(page, beat=0)
    page.set_input_files("#open-file", IMPORTS / "keras" / "2-15-text.keras")
    expect(page.locator("#model-name")).to_have_text("2-15-text")
    run(page, KERAS["2-15-text.keras"]["inputs"][0])
    shows_output(page, "2-15-text.keras", 0)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"cut.h5": SIMPLE.read_bytes()[:3000]}, "damaged"),
        ({"net.pt": b"PK\x03\x04"}, "unrolled.load("),
        ({"words.json": json.dumps(WORD_INDEX).encode()}, "drop its model now"),
        ({"a.h5": SIMPLE.read_bytes(), "tokenizer.pickle": b"\x80\x04"}, "json.dump"),
        ({"a.h5": b"", "b.h5": b""}, "one model at a time"),
    ],
    ids=["cut short", "pickle", "words alone", "pickled words", "two models"],
)
def test_a_refusal_names_its_cause_and_the_network_stays(page, files, cause):
    visit(page, sentence="bad food", beat=3)
    drop(page, files)
    expect(page.locator("#open-model .problem")).to_contain_text(cause)
    expect(page.locator("#open-model .problem")).to_be_in_viewport()
    expect(page.locator("#parameters")).to_have_text("31 parameters")
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "bad food")


@pytest.mark.one_host
def test_a_large_model_is_sent_once_and_again_only_to_a_server_that_lacks_it(page):
    visit(page, beat=0)
    drop(page, {"large.json": json.dumps(large_file()).encode()})
    expect(page.locator("#model-name")).to_have_text("large")
    sizes = []
    page.on("request", lambda request: sizes.append(len(request.post_data or "")))
    run(page, "w5 w6 w7")
    assert 0 < max(sizes) < 1000

    def forgetful(route):
        if '"held:' in route.request.post_data:
            route.fulfill(status=409, json={"error": "Not held."})
        else:
            route.continue_()

    page.route("**/api/storyboard", forgetful)
    run(page, "w8 w9")
    assert max(sizes) > 100_000
    expect(page.locator("#message")).to_be_empty()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_wide_padded_network_is_laid_out_cleanly(page, size):
    page.set_viewport_size(size)
    visit(page, beat=0)
    drop(page, {"wide.json": json.dumps(large_file(embedding=128, units=256)).encode()})
    expect(page.locator("#model-name")).to_have_text("wide")
    page.click("#close-drawer")
    run(page, "w5 w6 soup w7")
    for beat in (2, 9, beats(page) - 2):
        seek(page, **link(page) | {"beat": beat})
        assert not lasting_faults(page)


def test_an_update_too_large_for_a_link_makes_a_network_and_can_be_undone(page):
    visit(page, beat=0)
    drop(page, {"wide.json": json.dumps(large_file(embedding=128, units=256)).encode()})
    expect(page.locator("#model-name")).to_have_text("wide")
    seek(page, **link(page) | {"sentence": "w5 w6", "target": 1, "backward": 1, "beat": 3})
    button(page, "Update weights").click()
    expect(page.locator("#model-name")).to_have_text("wide, updated")
    before, after = page.text_content("#progress").removeprefix("Loss ").split(" → ")
    assert float(after) < float(before)
    assert len(page.url) < 500
    page.click("#undo")
    expect(page.locator("#model-name")).to_have_text("wide")

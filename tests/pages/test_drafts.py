"""Networks that were built or edited stay within reach, each under a name of its own."""

import pytest
from playwright.sync_api import expect

from tests.models import COUNTER
from tests.pages.driver import button, choose_model, from_menu, link, run, visit
from tests.pages.test_customise import choose, customise, type_in
from tests.pages.test_faults import BROKEN_STORAGE

BIAS = {"sentence": "good food", "model": "lecture", "select": "2.b.0.0.0", "beat": 3}
KEEP = """async (models) => {
  const { href } = document.querySelector('[href$="/models/library.js"]');
  const { keep, library, resolve } = await import(href);
  const refs = [];
  for (const model of models) refs.push((await keep(model, { listed: true })).ref);
  const own = await Promise.all(refs.map(async (ref) => (await resolve(ref)).name));
  return { refs, own, listed: (await library()).map(({ name }) => name) };
}"""


def yours(page, picker="model"):
    return page.locator(f"#{picker} optgroup[label=Yours] option")


def pick(page, title):
    choose_model(page, label=title)


def has_parameters(page, count):
    expect(page.locator("#parameters")).to_have_text(f"{count} parameters")


def build(page, units):
    type_in(page, "units", units)
    has_parameters(page, units * units + 7 * units + 1)


def set_bias(page, amount):
    page.fill("#weight", amount)
    expect(page.locator("#caption")).to_contain_text(f"is {amount}.")


def test_of_all_the_shapes_tried_the_last_stays_through_a_switch_and_a_reload(page):
    customise(page)
    build(page, 4)
    choose(page, "function", "relu")
    expect(page.locator("#badges")).to_contain_text("1 edit")
    build(page, 5)
    build(page, 6)
    built = link(page)["model"]
    pick(page, "Five-word RNN")
    has_parameters(page, 31)
    expect(page.locator("#undo")).to_be_visible()
    page.reload()
    expect(yours(page)).to_have_text(["Your network, 79 parameters"])
    pick(page, "Your network, 79 parameters")
    has_parameters(page, 79)
    assert link(page)["model"] == built
    page.goto("/compare")
    expect(yours(page, "right")).to_have_text(["Your network, 79 parameters"])
    page.select_option("#right", built)
    expect(page.locator("#right-caption")).to_contain_text("Untrained")


@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_a_try_sentence_leaves_a_network_of_numbers_with_its_rows_in_the_picker(page, path):
    customise(page, path)
    choose(page, "source", "numbers")
    expect(page.locator("#sentence")).to_have_value("0 0; 0 1; 1 0; 1 1")
    run(page, "7 8; 9 10")
    from_menu(page, "The food is bad, not good")
    expect(page.locator("#model")).to_have_value("auto")
    expect(page.locator("#undo")).to_be_visible()
    expect(yours(page)).to_have_count(1)
    visit(page, path, beat=0)
    pick(page, yours(page).inner_text())
    expect(page.locator("#sentence")).to_have_value("7 8; 9 10")


def test_two_tabs_that_edit_one_model_keep_both_drafts(page):
    other = page.context.new_page()
    for tab, amount in ((page, "7"), (other, "8")):
        visit(tab, **BIAS)
        set_bias(tab, amount)
    expect(yours(page)).to_have_count(1)
    visit(page, beat=0)
    expect(yours(page)).to_have_text(["Five-word RNN, 1 edit", "Five-word RNN, 1 edit (2)"])
    for title, amount in (("Five-word RNN, 1 edit (2)", 8), ("Five-word RNN, 1 edit", 7)):
        pick(page, title)
        page.wait_for_url(f"**edits=2.b.0.0.0:{amount}&**")


def test_edits_stay_behind_when_the_shape_changes_and_go_with_reset(page):
    visit(page, **BIAS)
    set_bias(page, "7")
    from_menu(page, "Customise")
    page.wait_for_selector("#design:not([inert])")
    build(page, 4)
    expect(yours(page)).to_have_text(["Five-word RNN, 1 edit", "Your network, 45 parameters"])
    pick(page, "Five-word RNN, 1 edit")
    page.click("#reset")
    expect(page.locator("#badges")).to_be_empty()
    pick(page, "Reviews RNN")
    page.wait_for_url("**model=reviews-rnn**")
    expect(yours(page)).to_have_text(["Your network, 45 parameters"])


def test_a_network_whose_weights_are_not_random_is_not_replaced_by_a_new_shape(page):
    customise(page)
    type_in(page, "pair", "no, yes")
    page.wait_for_url("**model=link:**")
    build(page, 4)
    names = ["Your network, 31 parameters", "Your network, 45 parameters"]
    expect(yours(page)).to_have_text(names)


def test_the_seed_and_the_typed_text_outlive_a_reload(page):
    customise(page)
    choose(page, "source", "typed")
    type_in(page, "sentences", "Tea is hot. Tea, tea!")
    type_in(page, "seed", 7)
    page.wait_for_url("**seed=7**")
    expect(yours(page)).to_have_text(["Your network, 22 parameters"])
    page.reload()
    from_menu(page, "Customise")
    expect(page.locator("#design [name=seed]")).to_have_value("7")
    expect(page.locator("#design [name=sentences]")).to_have_value("Tea is hot. Tea, tea!")


def test_a_draft_can_be_removed_and_restored(page):
    customise(page, "/", "file")
    build(page, 4)
    pick(page, "Five-word RNN")
    has_parameters(page, 31)
    page.locator("#stored").get_by_text("Remove").click()
    expect(yours(page)).to_have_count(0)
    button(page, "Restore").click()
    expect(yours(page)).to_have_text(["Your network, 45 parameters"])


@pytest.mark.parametrize("kind", BROKEN_STORAGE)
def test_without_storage_a_draft_lasts_as_long_as_the_page(page, kind):
    page.add_init_script(BROKEN_STORAGE[kind])
    customise(page)
    build(page, 4)
    expect(page.locator("#message")).to_contain_text("full or switched off")
    pick(page, "Five-word RNN")
    has_parameters(page, 31)
    expect(yours(page)).to_have_text(["Your network, 45 parameters"])


@pytest.mark.parametrize("padding", [0, 3000], ids=["in a link", "too large for one"])
def test_different_models_get_different_names_and_the_same_one_is_listed_once(page, padding):
    visit(page, beat=0)
    one = COUNTER | {"name": "Mine", "stop_words": [f"w{k**3}" for k in range(padding)]}
    two = one | {"labels": ["no", "yes"]}
    kept = page.evaluate(KEEP, [one, two, one, two])
    assert kept["refs"][0].startswith("saved:" if padding else "link:")
    assert kept["refs"][:2] == kept["refs"][2:]
    assert kept["listed"] == kept["own"][:2] == ["Mine", "Mine (2)"]
    expect(yours(page)).to_have_text(["Mine", "Mine (2)"])


def test_reset_keeps_what_was_set_in_a_built_network(page):
    customise(page)
    build(page, 4)
    choose(page, "function", "relu")
    expect(page.locator("#badges")).to_contain_text("1 edit")
    page.click("#reset")
    expect(yours(page)).to_have_count(2)
    page.reload()
    expect(yours(page).filter(has_text="1 edit")).to_have_count(1)

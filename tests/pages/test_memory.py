"""Gradient flow and the race, in a browser."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.pages.driver import LAPTOP, PHONE, button, layout_faults, link

RACE_MS = 60_000


def open_mode(page, **state):
    page.goto(f"/compare#{urlencode(state)}")
    page.wait_for_selector("#flow[data-sentence], #race[data-step]")


def finishes(page):
    expect(page.locator("#race")).to_have_attribute("data-step", "200", timeout=RACE_MS)


def test_the_gradient_travels_back_and_the_presets_change_its_fate(page):
    page.goto("/compare")
    button(page, "Gradient flow").click()
    arrival = page.locator("#flow-figure text", has_text="RNN ×")
    expect(page.locator("#flow-figure .tracepulses .point:visible").first).to_be_attached()
    expect(arrival).to_be_visible()
    for preset, verb in {
        "vanishing": "vanishes",
        "holding": "holds",
        "exploding": "explodes",
    }.items():
        button(page, preset).click()
        expect(page.locator("#fates")).to_contain_text(f"The RNN’s gradient {verb}")
    page.wait_for_url("**#mode=gradients&loop=3")


def test_the_lines_follow_a_slider_before_it_is_let_go(page):
    open_mode(page, mode="gradients")
    slider = page.get_by_role("slider", name="Keeping gate’s bias").bounding_box()
    middle = slider["y"] + slider["height"] / 2
    page.mouse.move(slider["x"] + slider["width"] * 0.62, middle)
    page.mouse.down()
    page.mouse.move(slider["x"], middle, steps=5)
    expect(page.locator("#fates")).to_contain_text("opens the update gate by 12%")
    page.mouse.up()
    page.wait_for_url("**bias=-2")
    expect(page.locator("#fates")).to_contain_text("Other seeds")


def test_the_race_takes_the_sliders_along_and_its_winner_can_be_animated(page):
    open_mode(page, mode="gradients", gap=2, seed=1)
    button(page, "Race these three →").click()
    finishes(page)
    expect(page.locator("#race-caption")).to_contain_text("all three learn across a gap of 2 words")
    button(page, "awful").click()
    expect(page.locator("#cells")).to_have_attribute("data-sentence", "awful and then")
    assert page.get_attribute("#race", "data-step") == "200"
    button(page, "Animate this run").nth(1).click()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "awful and then")
    page.keyboard.press("End")
    expect(page.locator("#caption")).to_contain_text("The verdict is negative")


def test_another_seed_or_a_recorded_dot_starts_another_race(page):
    open_mode(page, mode="memory", gap=2, loop=2)
    button(page, "Another").click()
    page.wait_for_url("**seed=1")
    page.locator("#recorded tr", has_text="20").get_by_title("Seed 7").first.click()
    page.wait_for_url("**#mode=memory&gap=20&seed=7")
    expect(page.locator("#race-caption")).to_contain_text("a gap of 20 words")


def test_a_released_link_opens_with_its_opinion_gap_and_models(page):
    state = {"mode": "memory", "opinion": "awful", "gap": "100", "first": "reviews-rnn"}
    open_mode(page, **state)
    sentence = page.get_attribute("#cells", "data-sentence").split()
    assert (sentence[0], len(sentence)) == ("awful", 101)
    expect(page.get_by_label("First cell", exact=True)).to_have_value("reviews-rnn")
    assert link(page) == state


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
@pytest.mark.parametrize("mode", ["gradients", "memory"])
def test_it_fits(page, size, mode):
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size(size)
    open_mode(page, mode=mode)
    expect(page.locator("#message")).to_be_empty()
    assert layout_faults(page) == []


def test_share_on_compare_keeps_the_lesson_and_step(page, base_url):
    page.goto("/?lesson=9-gradients-and-gates&step=7")
    page.wait_for_selector("#flow[data-sentence]")
    button(page, "Share").click()
    expect(page.locator("#enlarge-qr")).to_be_visible()
    shared = page.input_value("#share-link")
    assert shared.startswith(f"{base_url}/compare?lesson=9-gradients-and-gates&step=7")
    assert shared.endswith("#mode=gradients&loop=1.25&bias=0")

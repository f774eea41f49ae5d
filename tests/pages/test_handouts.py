"""Share and Export, each opened as its reader would."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.pages.driver import (
    LAPTOP,
    PHONE,
    beats,
    button,
    click_on,
    from_menu,
    hold,
    layout_faults,
    reaches,
    text_box,
    visit,
)
from webapp.exports.pieces import BEATS_AT_ONCE

STATE = {"sentence": "The food is not good", "beat": 7}


def save(page, name, folder):
    with page.expect_download() as download:
        button(page, name).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_the_link_follows_the_beat_and_copies_without_the_clipboard_api(page, pytestconfig):
    page.add_init_script("delete Navigator.prototype.clipboard")
    visit(page, **STATE)
    button(page, "Share").click()
    expect(page.get_by_alt_text("QR code of the link", exact=True)).to_be_visible()
    advice = "to a web host" if pytestconfig.getoption("site") else "--host 0.0.0.0"
    expect(page.locator("#share [data-reach]:visible")).to_contain_text(advice)
    button(page, "Next").click()
    reaches(page, 8)
    button(page, "Copy link").click()
    page.fill("#sentence", "")
    page.press("#sentence", "ControlOrMeta+v")
    expect(page.locator("#sentence")).to_have_value(page.url)


@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_the_embed_fits_a_small_frame_without_storage(page, path):
    page.emulate_media(reduced_motion="reduce")
    visit(page, path, sentence="The food is good", beat=2)
    caption = page.text_content("#caption")
    button(page, "Share").click()
    address = page.input_value("#embed-link")
    assert f'src="{address.replace("&", "&amp;")}"' in page.input_value("#embed-code")
    page.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])"
        "  Object.defineProperty(window, name, {get() { throw new Error(name); }});"
    )
    page.set_viewport_size({"width": 400, "height": 350})
    visit(page, address)
    expect(page.locator("#caption")).to_have_text(caption)
    button(page, "Next").click()
    reaches(page, 3)
    assert layout_faults(page) == []


@pytest.mark.one_host
def test_links_keep_a_path_prefix(page, server):
    def strip(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace("/course/", "/")))

    page.route("**/course/**", strip)
    visit(page, "/course/", **STATE)
    button(page, "Share").click()
    expect(page.locator("#enlarge-qr")).to_be_visible()
    assert page.input_value("#embed-link").startswith(f"{server}/course/embed#")
    assert page.get_attribute("#open-slides", "href").startswith(f"{server}/course/slides#")
    page.unroute_all(behavior="ignoreErrors")


def test_pictures_and_the_csv_download(page, tmp_path):
    visit(page, **STATE)
    from_menu(page, "Export")
    assert page.inner_text("#headline") in save(page, "Download SVG", tmp_path).read_text("utf-8")
    with Image.open(save(page, "Download PNG", tmp_path)) as image:
        assert image.width == 2560
        assert image.convert("L").getextrema()[0] < 50
    assert save(page, "Download CSV", tmp_path).read_bytes().startswith(b"\xef\xbb\xbfexample,")


def test_slides_print_one_beat_a_page(page):
    visit(page, **STATE, backward=1)
    count = beats(page)
    page.goto(page.get_attribute("#open-slides", "href"))
    expect(page.locator(".slide")).to_have_count(count)
    expect(page.locator(".chart svg").first).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == count


def test_the_offline_copy_replays_with_no_network(page, browser, tmp_path):
    visit(page, **STATE)
    caption = page.inner_text("#caption")
    from_menu(page, "Export")
    page.fill("#replay-lines", "The food is not good\n</script><b>bad</b>")
    file = save(page, "Download HTML", tmp_path)
    device = {"viewport": LAPTOP, "reduced_motion": "reduce", "color_scheme": "dark"}
    with browser.new_context(offline=True, **device) as context:
        copy, errors = context.new_page(), []
        copy.on("pageerror", lambda error: errors.append(error.message))
        visit(copy, file.as_uri())
        for _ in range(7):
            copy.keyboard.press("PageDown")
        expect(copy.locator("#caption")).to_have_text(caption)
        expect(copy.locator("html")).to_have_css("color-scheme", "dark")
        button(copy, "Show the arithmetic").click()
        expect(copy.locator("#working")).to_be_visible()
        copy.set_viewport_size(PHONE)
        expect(copy.locator("#figure svg").first).to_have_attribute("width", "366")
        copy.set_viewport_size(LAPTOP)
        button(copy, "Present").click()
        copy.reload()
        reaches(copy, 7)
        expect(copy.locator("#leave")).to_be_visible()
        copy.select_option("#sentence", index=1)
        expect(copy.locator("#stage")).to_have_attribute("data-sentence", "</script><b>bad</b>")
        assert not errors


@pytest.mark.one_host
@pytest.mark.parametrize(
    ("name", "route"), [("Download HTML", "replay/shots"), ("Download CSV", "csv")]
)
def test_a_cancelled_export_saves_nothing_and_can_start_again(page, tmp_path, name, route):
    visit(page, **STATE)
    from_menu(page, "Export")
    held, saved = hold(page, f"**/api/export/{route}"), []

    def note(download):
        saved.append(download)

    page.on("download", note)
    with page.expect_request(f"**/api/export/{route}"):
        button(page, name).click()
    expect(page.get_by_role("progressbar", name="Progress")).to_be_visible()
    button(page, "Cancel").click()
    expect(button(page, name)).to_be_focused()
    expect(page.get_by_role("progressbar", name="Progress")).to_have_count(0)
    held[0].continue_()
    save(page, name, tmp_path)
    assert len(saved) == 1


@pytest.mark.one_host
def test_a_lost_piece_is_asked_for_again_and_cancel_keeps_the_slides_so_far(page):
    starts = []

    def lose_the_second_and_hold_the_third(route):
        starts.append(route.request.post_data_json["start"])
        if len(starts) == 2:
            route.abort()
        elif len(starts) < 4:
            route.continue_()

    page.route("**/api/export/slides", lose_the_second_and_hold_the_third)
    page.goto("/slides#sentence=The+food+is+not+good&backward=1")
    expect(page.locator(".slide")).to_have_count(2 * BEATS_AT_ONCE, timeout=20_000)
    assert starts[:3] == [0, BEATS_AT_ONCE, BEATS_AT_ONCE]
    assert 0 < page.locator("progress").evaluate("bar => bar.value") < 1
    expect(page.locator("#print")).to_be_disabled()
    button(page, "Cancel").click()
    expect(page.locator("#status")).to_contain_text("Cancelled")
    expect(page.locator("#print")).to_be_enabled()


def test_an_embed_describes_a_unit_and_opens_a_step(page):
    visit(page, "/embed", sentence="The food is not good", beat=20)
    unit = text_box(page, "−0.12")
    page.mouse.move(unit["x"] + 10, unit["y"] + 5)
    expect(page.locator("#portrait")).to_contain_text("Unit 1. Pushed up by “not”")
    click_on(page, unit)
    reaches(page, 10)

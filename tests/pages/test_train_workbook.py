"""A workbook that the Train page reads in parts."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import button, layout_faults
from tests.pages.test_train import choose, opened, reaches
from tests.test_labelled import workbook


@pytest.fixture(scope="module")
def book():
    rows = ([f"Row {k} is fine", "ab"[k % 2], "xyz"[k % 3]] for k in range(6000))
    return workbook([["text", "label", "shop"], *rows], Short=[["good", "up"], ["bad", "down"]])


def hold_parts(page):
    held = []
    page.route("**/train/cells", lambda route: held.append(route))  # noqa: PLW0108
    return held


def test_cancel_keeps_the_rows_in_use_and_asks_for_no_more(page, book):
    opened(page)
    held = hold_parts(page)
    choose(page, "book.xlsx", book)
    bar = page.locator("#reading progress")
    expect(bar).to_be_visible()
    expect(bar).not_to_have_attribute("value", "0")
    assert not layout_faults(page)
    button(page, "Cancel").click()
    expect(bar).to_be_hidden()
    with page.expect_response("**/train/cells"):
        held[0].continue_()
    reaches(page, "ready")
    expect(page.locator("#rows")).to_contain_text("138 rows")
    assert len(held) == 1


def test_other_columns_need_no_second_reading_and_another_sheet_can_be_cancelled(page, book):
    opened(page)
    page.route("**/train/cells", lambda route: route.abort(), times=1)
    choose(page, "book.xlsx", book)
    expect(page.locator("#rows")).to_contain_text("6,000 rows", timeout=20_000)
    held = hold_parts(page)
    page.get_by_label("Label column").select_option(label="shop")
    expect(page.locator("#classes span")).to_have_text(["x", "y", "z"])
    assert not held
    page.get_by_label("Sheet").select_option("Short")
    button(page, "Cancel").click()
    expect(page.get_by_label("Sheet")).to_have_value("First")
    expect(page.locator("#classes span")).to_have_text(["x", "y", "z"])
    reaches(page, "ready")


def test_cancelling_a_stored_workbook_goes_back_to_a_built_in_set(page, book):
    opened(page)
    choose(page, "book.xlsx", book)
    expect(page.locator("#rows")).to_contain_text("6,000 rows", timeout=20_000)
    reaches(page, "ready")
    hold_parts(page)
    page.reload()
    button(page, "Cancel").click()
    expect(page.locator("#rows")).to_contain_text("138 rows")
    reaches(page, "ready")

"""Copying and downloading as students do: on plain http, from the teacher's address."""

import pytest
from playwright.sync_api import expect

from tests.pages.driver import button, from_menu, visit

pytestmark = pytest.mark.one_host


@pytest.fixture(scope="module")
def classroom(browser_type, browser_type_launch_args):
    rule = "--host-resolver-rules=MAP teacher.test 127.0.0.1"
    with browser_type.launch(**browser_type_launch_args, args=[rule]) as browser:
        yield browser


@pytest.fixture
def student(classroom, server):
    with classroom.new_page(base_url=server.replace("127.0.0.1", "teacher.test")) as page:
        visit(page, beat=0)
        assert not page.evaluate("isSecureContext")
        yield page


def pasted(page):
    from_menu(page, "Export")
    page.fill("#replay-lines", "")
    page.press("#replay-lines", "ControlOrMeta+v")
    return page.locator("#replay-lines")


def test_the_code_copies(student):
    from_menu(student, "Export")
    program = student.locator("#code pre:visible")
    expect(program).to_contain_text("import numpy")
    button(student, "Copy code").click()
    expect(student.locator("#code-status")).to_have_text("Copied the NumPy program.")
    student.fill("#replay-lines", "")
    student.press("#replay-lines", "ControlOrMeta+v")
    expect(student.locator("#replay-lines")).to_have_value(program.text_content())


def test_the_embed_copies(student):
    button(student, "Share").click()
    button(student, "Copy HTML").click()
    code = student.input_value("#embed-code")
    assert code.startswith("<iframe")
    expect(pasted(student)).to_have_value(code)


@pytest.mark.parametrize(
    ("name", "held"), [("SVG", True), ("HTML", True), ("PNG", False), ("CSV", False)]
)
def test_a_download_that_the_browser_holds_says_what_to_do(student, name, held):
    from_menu(student, "Export")
    with student.expect_download(timeout=60_000):
        button(student, f"Download {name}").click()
    expect(student.get_by_text("choose Keep")).to_have_count(int(held))


def test_nothing_is_said_where_downloads_are_not_held(page):
    visit(page, beat=0)
    from_menu(page, "Export")
    with page.expect_download():
        button(page, "Download SVG").click()
    expect(page.get_by_text("choose Keep")).to_have_count(0)

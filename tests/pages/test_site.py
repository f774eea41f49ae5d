"""The static site, on a plain file host under a prefix."""

import io
import shutil

import click
import openpyxl
import pytest
from playwright.sync_api import expect

from scripts.site import offline
from scripts.site.__main__ import build
from tests.conftest import LESSON
from tests.models import upload
from tests.pages.driver import LAST, box, button, enter, from_menu, link, reaches, run, visit
from tests.pages.file_host import PATIENCE_MS, hosting
from tests.pages.test_handouts import save
from tests.pages.test_import import IMPORTS
from tests.test_routes import sample_requests

pytestmark = pytest.mark.one_host

USUAL_MS = 5_000
OWN = "the waiter was rude"
SEND = """async ([route, request]) => {
  const { send } = await import(document.querySelector("script[src$='python.js']").src);
  return send(route, JSON.stringify(request));
}"""
UPDATED = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  for (let k = 0; k < 900 && !registration.waiting; k++)
    await new Promise((go) => setTimeout(go, 100));
}"""
DROPPED = """async (name) => {
  for (let k = 0; k < 900 && (await caches.has(name)); k++)
    await new Promise((go) => setTimeout(go, 100));
}"""


@pytest.fixture
def host(site, page):
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    with hosting(site) as running:
        yield running
    expect.set_options(timeout=USUAL_MS)


def test_the_opening_plays_and_a_sentence_waits_while_python_is_on_its_way(page, host):
    host.python_allowed.clear()
    visit(page, host.url)
    reaches(page, 1)
    page.keyboard.press("End")
    expect(page.locator("#caption")).to_contain_text("The verdict is positive, at 98%.")
    button(page, "Learn").click()
    expect(page.get_by_text("Loading the lessons…")).to_be_visible()
    button(page, "Close the list").click()
    enter(page, OWN)
    expect(page.locator("#waiting")).to_contain_text("Fetching Python")
    page.wait_for_function("() => document.querySelector('#waiting progress').position > 0.2")
    expect(box(page)).to_have_value(OWN)
    host.python_allowed.set()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", OWN)
    expect(page.locator("#waiting")).to_be_hidden()


def test_a_failed_download_is_reported_and_tried_again(page, host):
    host.failing.add("/reviews-lstm-")
    page.goto(f"{host.url}#model=reviews-lstm&sentence=dull")
    expect(page.locator("#waiting")).to_contain_text("A download failed")
    host.failing.clear()
    expect(page.locator("#stage")).to_have_attribute("data-sentence", "dull")


def test_a_link_shows_what_the_server_shows_and_can_be_edited_and_exported(page, host, tmp_path):
    state = {"sentence": OWN, "model": "reviews-gru", "select": "2.U_z.0.0.1", "beat": 9}
    shown = []
    for address in ("/", host.url):
        visit(page, address, **state)
        shown.append([page.text_content(part) for part in ("#caption", "#working")])
    assert shown[0] == shown[1]
    page.fill("#weight", "3")
    expect(page.locator("#caption")).to_contain_text("is 3.")
    assert link(page)["edits"] == "2.U_z.0.0.1:3"
    from_menu(page, "Export")
    assert "is 3." in save(page, "Download SVG", tmp_path).read_text("utf-8")
    assert b"example," in save(page, "Download CSV", tmp_path).read_bytes()
    button(page, "Share").click()
    expect(page.locator("#share [data-reach]:visible")).to_contain_text(
        "Copy the site to a web host"
    )
    assert page.input_value("#embed-link").startswith(f"{host.url}embed#")


def test_the_offline_copy_is_made_there(page, host, tmp_path):
    visit(page, host.url, sentence="not bad", beat=0)
    from_menu(page, "Export")
    file = save(page, "Download HTML", tmp_path)
    with page.context.new_page() as copy:
        visit(copy, file.as_uri())
        copy.keyboard.press("End")
        expect(copy.locator("#caption")).to_contain_text("The verdict is positive")


@pytest.mark.parametrize(
    ("address", "part", "text"),
    [
        ("feedforward#sentence=lovely&beat=999", "#caption", "If the true label is positive"),
        ("embed?network=feedforward#sentence=good+food&beat=2", "#caption", "order is lost"),
        ("slides#sentence=good", "#deck", "The verdict is positive"),
        ("compare", "#right-caption", "Tells them apart"),
        ("compare#mode=memory&gap=2", "#race-caption", "all three learn"),
        ("?lesson=mine", "#lesson-text", "It says positive."),
        ("practice#seed=7&question=15", "main", "A vanishing gradient"),
        ("worksheet?seed=7&variants=2", "main", "Answer key · Variant 2"),
    ],
)
def test_each_documented_address_opens(page, host, address, part, text):
    page.goto(host.url + address)
    expect(page.locator(part)).to_contain_text(text)


def test_every_route_answers_as_on_the_server(page, host, client):
    page.goto(f"{host.url}worksheet.html")
    requests = sample_requests(client)
    assert len(requests) > 30
    for path, request in requests.items():
        answered = page.evaluate(SEND, [path.removeprefix("/api/"), request])
        served = client.post(path, json=request).json
        assert answered["status"] == 200, (path, answered)
        assert type(answered["reply"]) is type(served), path
        if path == "/api/trace":
            assert answered["reply"]["outputs"] == [pytest.approx(served["outputs"][0], abs=1e-12)]


@pytest.mark.parametrize("kind", ["keras/*-masked.*", "keras/*-text.keras", "onnx/*.onnx"])
def test_a_frameworks_files_are_read_there_as_on_the_server(page, host, client, kind):
    page.goto(f"{host.url}worksheet.html")
    paths = sorted(IMPORTS.glob(kind))
    assert paths
    for path in paths:
        request = {"file": upload(path.read_bytes(), path.name), "own": False}
        answered = page.evaluate(SEND, ["customise/open", request])
        assert answered["reply"] == client.post("/api/customise/open", json=request).json, path


def test_a_spreadsheet_is_read_and_learned(page, host):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text", "label"])
    for k in range(30):
        book.active.append([f"lovely day {k}", "happy"])
        book.active.append([f"awful night {k}", "sad"])
    book.save(content)
    page.goto(f"{host.url}train")
    expect(page.locator("#preview")).to_contain_text("good")
    file = {"name": "days.xlsx", "mimeType": "application/zip", "buffer": content.getvalue()}
    page.set_input_files("#file", file)
    expect(page.locator("#preview")).to_contain_text("lovely day")
    button(page, "Start").click()
    expect(page.get_by_role("region", name="Result")).to_contain_text(
        "held-out rows. Always guessing"
    )


@pytest.mark.usefixtures("host")
def test_after_one_visit_it_works_offline_and_a_new_build_replaces_it(page, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "course")
    with hosting(copy) as own:
        visit(page, own.url)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        own.failing.add("/")
        visit(page, f"{own.url}feedforward", sentence="a dull film", beat=LAST)
        run(page, "a lovely film")

        own.failing.clear()
        index, old = copy / "index.html", page.evaluate("caches.keys()")
        index.write_text(index.read_text("utf-8").replace("<title>", "<title>New "), "utf-8")
        (copy / "service-worker.js").unlink()
        offline.write(copy)
        visit(page, own.url)
        assert page.title().startswith("New ")
        page.evaluate(UPDATED)
        # A page outside the site lets go of the old build, and shares its caches.
        page.goto(f"{own.url}../")
        page.evaluate(DROPPED, old[0])
        assert len(page.evaluate("caches.keys()")) == len(old) == 1


@pytest.mark.slow
def test_a_build_stops_at_a_lessons_mistake_and_at_a_folder_of_other_files(site, tmp_path):
    (tmp_path / "mine.md").write_text(LESSON + "@beat nothing", encoding="utf-8")
    with pytest.raises(click.ClickException, match=r"mine\.md, line 6"):
        build(site, tmp_path)
    assert (site / "index.html").exists()
    with pytest.raises(click.ClickException, match="holds other files"):
        build(tmp_path)

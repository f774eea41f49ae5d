"""Two copies behind nginx under /unrolled/, set up by deploy/nginx.conf."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.pages.driver import button, from_menu, run, visit
from tests.servers import serving

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
SITE = Path(__file__).parents[2] / "deploy/nginx.conf"
FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")

pytestmark = [pytest.mark.skipif(not NGINX, reason="nginx is not installed"), pytest.mark.one_host]


@contextmanager
def proxying(folder, first, second):
    """The shipped configuration, on other ports, in a site with its own rule for scripts."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    site = SITE.read_text("utf-8").replace("listen 80;", f"listen 127.0.0.1:{address[1]};")
    site = site.replace("absolute_redirect", r"location ~ \.js$ { return 404; } absolute_redirect")
    for port, url in ((8001, first), (8002, second)):
        site = site.replace(f"127.0.0.1:{port} ", f"{urlsplit(url).netloc} ")
    temporary = "".join(f"{name}_temp_path {name};" for name in FOLDERS)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log access.log; {temporary}\n{site} }}"
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as nginx:
        try:
            while True:
                assert nginx.poll() is None, (folder / "error.log").read_text()
                with suppress(ConnectionRefusedError), socket.create_connection(address):
                    break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{address[1]}/unrolled/"
        finally:
            nginx.terminate()


@pytest.fixture(scope="module")
def proxied(server, tmp_path_factory):
    with serving() as other, proxying(tmp_path_factory.mktemp("nginx"), server, other.url) as url:
        yield url


@pytest.fixture
def page(page, proxied):
    """Its test fails on any request that fails or leaves the prefix."""
    strays = []

    def check(response):
        if response.url.startswith("http") and not (
            response.ok and response.url.startswith(proxied)
        ):
            strays.append((response.status, response.url))

    page.on("response", check)
    yield page
    assert not strays


def test_every_page_opens_and_its_links_keep_the_prefix(page, proxied):
    ready = {
        "": "#stage[data-beat]",
        "feedforward": "#stage[data-beat]",
        "embed#sentence=good": "#stage[data-beat]",
        "compare": ".main-svg",
        "train": "#trainer[data-drawn=ready]",
        "practice": "text=Show me",
        "slides#sentence=good": ".slide",
        "worksheet": "form",
    }
    links = set()
    for path, selector in ready.items():
        assert (
            page.goto(proxied + path).headers["content-security-policy"].startswith("default-src")
        )
        page.wait_for_selector(selector, state="attached")
        links |= set(page.evaluate("[...document.links].map((a) => a.href.split('#')[0])"))
    assert f"{proxied}train" in links
    assert {link for link in links if not link.startswith(proxied)} == set()
    assert all(page.request.get(link).ok for link in links)
    assert page.request.get(proxied.rstrip("/")).url == proxied


def test_sharing_and_every_export(page, proxied):
    visit(page, proxied, sentence="bad food", beat=3)
    button(page, "Share").click()
    expect(page.locator("#enlarge-qr")).to_be_visible()
    expect(page.locator("#share-link")).to_have_value(page.url)
    assert page.input_value("#embed-link").startswith(f"{proxied}embed#")
    assert page.get_attribute("#open-slides", "href").startswith(f"{proxied}slides#")
    from_menu(page, "Export")
    starts = {"SVG": b"<svg", "PNG": b"PNG", "CSV": b"example,", "HTML": b"<!doctype html>"}
    for kind, start in starts.items():
        with page.expect_download() as download:
            button(page, f"Download {kind}").click()
        assert start in download.value.path().read_bytes()[:100]


def test_a_run_trains_across_both_copies(page, proxied):
    page.goto(f"{proxied}train#model=lecture")
    page.wait_for_selector("#trainer[data-drawn=done]")
    links = page.evaluate("[...document.links].map((a) => a.href)")
    visit(page, next(link for link in links if "model=link" in link))
    assert page.url.startswith(f"{proxied}#")


def test_an_oversized_request_is_refused_in_json(page, proxied):
    body = b'{"sentence": "good"}'.ljust(8 * 1024 * 1024)
    assert page.request.post(f"{proxied}api/trace", data=body).ok
    assert "8 MB" in page.request.post(f"{proxied}api/trace", data=body + b" ").json()["error"]


def test_one_copy_may_stop_and_no_sentence_is_logged(context, server, tmp_path):
    page = context.new_page()
    with serving() as other, proxying(tmp_path, server, other.url) as url:
        visit(page, url, sentence="zebra food", beat=0)
        other.process.terminate()
        other.process.wait()
        for sentence in ("good zebra", "bad zebra"):
            run(page, sentence)
        page.close()
    logs = "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert "api/storyboard" in logs
    assert "zebra" not in logs
    assert '" 502 ' not in logs


def test_a_hung_copy_is_passed_over_while_the_page_still_waits(server, tmp_path):
    script = (SITE.parents[1] / "static/js/lib/api.js").read_text("utf-8")
    patience = int(re.search(r"const PATIENCE_MS = ([\d_]+)", script)[1]) / 1000
    assert int(re.search(r"proxy_read_timeout (\d+)s", SITE.read_text("utf-8"))[1]) <= patience / 2
    with (
        socket.create_server(("127.0.0.1", 0)) as hung,
        proxying(tmp_path, f"http://127.0.0.1:{hung.getsockname()[1]}", server) as url,
    ):
        urlopen(f"{url}api/trace", b'{"sentence": "good"}', timeout=50).close()
    assert "upstream timed out" in (tmp_path / "error.log").read_text()

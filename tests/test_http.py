"""What all routes share: bodies, errors, compression and headers."""

import gzip

import pytest

from tests.models import COUNTER, SURVEY
from webapp import create_app

MB = 1024 * 1024


def test_health(client):
    assert client.get("/healthz").json == {"status": "ok"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        pytest.param(b"", "not valid JSON", id="empty"),
        pytest.param(b'{"sentence": "good"', "not valid JSON", id="cut short"),
        pytest.param(b'{"sentence": "\xff"}', "UTF-8", id="not UTF-8"),
        pytest.param(b'{"inputs": [[NaN]]}', "finite", id="NaN"),
        pytest.param(b'{"inputs": [[1e999]]}', "out of range", id="infinite"),
        pytest.param(b"[]", "object", id="a list"),
        pytest.param(b'{"x": ' + b"[" * 4_000_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_body_is_refused(client, body, message):
    response = client.post("/api/trace", data=body)
    assert response.status_code == 400
    assert message in response.json["error"]


def test_a_body_may_be_8_mb_and_no_more(client):
    body = b'{"sentence": "good"}'.ljust(8 * MB)
    assert client.post("/api/trace", data=body).status_code == 200
    response = client.post("/api/trace", data=body + b" ")
    assert response.status_code == 413
    assert "8 MB" in response.json["error"]


def test_a_wrong_address_or_method_gets_json(client):
    missing, wrong_method = client.get("/api/nowhere"), client.get("/api/trace")
    assert (missing.status_code, wrong_method.status_code) == (404, 405)
    assert "not found" in missing.json["error"]
    assert "POST" in wrong_method.allow


def test_a_large_reply_is_compressed_for_those_who_accept_it(client):
    request = {"sentence": "good " * 300, "model": COUNTER}
    plain = client.post("/api/trace", json=request)
    packed = client.post("/api/trace", json=request, headers={"Accept-Encoding": "gzip"})
    assert (plain.content_encoding, packed.content_encoding) == (None, "gzip")
    assert gzip.decompress(packed.data) == plain.data


def test_packed_weights_are_plain_json_and_not_compressed(client):
    request = {"choices": {}, "survey": SURVEY | {"counts": {f"word{k}": 2 for k in range(100)}}}
    response = client.post("/api/train/start", json=request, headers={"Accept-Encoding": "gzip"})
    assert response.status_code == 200
    assert response.content_length > client.application.config["COMPRESS_MIN_SIZE"]
    assert (response.mimetype, response.content_encoding) == ("application/json", None)


def test_only_our_own_scripts_may_run_and_anyone_may_frame(client):
    response = client.get("/healthz")
    policy = response.content_security_policy
    assert (policy.script_src or policy.default_src) == "'self'"
    assert policy.frame_ancestors is None
    assert "X-Frame-Options" not in response.headers


def test_a_bug_is_logged_without_the_sentence(monkeypatch, caplog):
    monkeypatch.setattr("webapp.web.endpoints.dispatch", lambda _, body, __: {}[body])
    response = create_app().test_client().post("/api/trace", json={"sentence": "my secret"})
    assert "bug" in response.json["error"]
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text

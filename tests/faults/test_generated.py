"""Every route and file reader, driven with generated input. FAULT_ROUNDS makes the run longer."""

import io
import json
import os
from contextlib import suppress
from functools import partial
from random import Random

import openpyxl
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import response_schema_conformance

from scripts.openapi import describe
from tests.faults.journeys import JOURNEYS, ask
from tests.models import COUNTER
from webapp import create_app
from webapp.datasets.labelled import read_labelled
from webapp.errors import Refusal
from webapp.models.format import loads
from webapp.text.matrices import parse_matrix

ROUNDS = int(os.environ.get("FAULT_ROUNDS", "1"))
DESCRIPTION = describe(create_app())
SCHEMA = schemathesis.openapi.from_dict(DESCRIPTION)
OPERATIONS = [(path, method) for path, item in DESCRIPTION["paths"].items() for method in item]
ROWS = [["text", "label"], ["good food", "up"], ['so "bad", really', "down"]]


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


READERS = {
    "xlsx": (workbook(), partial(read_labelled, name="a.xlsx")),
    "tsv": ("\n".join(map("\t".join, ROWS)).encode("utf-16"), partial(read_labelled, name="a")),
    "csv": (b'text,label\n"good, food",1\nbad,0\n', partial(read_labelled, name="a.csv")),
    "jsonl": (b'{"text": "good", "label": 1}\n{"text": "bad", "label": 0}', read_labelled),
    "model": (json.dumps(COUNTER).encode(), loads),
    "matrix": (b"array([[1, -2.5],\n [3e2, 4]])", lambda b: parse_matrix(b.decode("latin-1"), "M")),
}


def test_every_route_that_reads_a_body_is_described():
    posts = {path: item["post"] for path, item in DESCRIPTION["paths"].items() if "post" in item}
    assert [path for path in posts if "requestBody" not in posts[path]] == ["/api/lessons"]


@pytest.mark.parametrize(("path", "method"), OPERATIONS)
@settings(max_examples=4 * ROUNDS, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_requests_from_the_description(app, path, method, data):
    mode = data.draw(st.sampled_from(schemathesis.GenerationMode)) if method == "post" else None
    mode = mode if mode and path != "/api/lessons" else schemathesis.GenerationMode.POSITIVE
    case = data.draw(SCHEMA[path][method].as_strategy(generation_mode=mode))
    response = case.call(app=app)
    assert response.status_code in {200, 400, 404}
    case.validate_response(response, checks=[response_schema_conformance])
    assert response.headers["content-security-policy"][0].startswith("default-src 'self';")


@pytest.mark.parametrize("journey", JOURNEYS)
def test_journeys_past_validation(client, journey):
    answered = set()

    def post(route, body):
        reply = ask(client, route, body)
        if reply is not None:
            answered.add(route)
        return reply

    for seed in range(12 * ROUNDS):
        journey(post, Random(seed))
    assert answered == JOURNEYS[journey]


@pytest.mark.parametrize("kind", READERS)
@settings(max_examples=60 * ROUNDS)
@given(st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=3), st.integers(0, 3)), max_size=4))
def test_a_damaged_file_is_read_or_refused(kind, splices):
    content, read = READERS[kind]
    for share, new, cut in splices:
        at = int(share * len(content))
        content = content[:at] + new + content[at + cut :]
    with suppress(Refusal):
        assert read(content)


@pytest.mark.parametrize("kind", READERS)
def test_each_file_is_read_before_it_is_damaged(kind):
    content, read = READERS[kind]
    assert read(content)

"""The JSON schema that the browser's types are generated from. `make lint` converts it."""

import json

import msgspec

from scripts.api_types import adapt, schema

STRUCTS = schema()["$defs"]


def adapted(kind):
    return json.loads(json.dumps(msgspec.json.schema(kind)), object_hook=adapt)


def optional(name):
    return set(STRUCTS[name]["properties"]) - set(STRUCTS[name]["required"])


def test_a_field_is_optional_only_if_the_server_may_leave_it_out():
    assert optional("Trace") == {"padding", "probabilities", "written", "loss", "gradients"}
    assert optional("FileRead") == set()


def test_a_tuple_keeps_its_length_and_its_types():
    assert adapted(tuple[int, str]) == {
        "type": "array",
        "items": [{"type": "integer"}, {"type": "string"}],
        "minItems": 2,
        "maxItems": 2,
    }


def test_no_two_structs_share_a_name():
    """msgspec would put their modules' names before both, joined by underscores."""
    assert "Storyboard" in STRUCTS
    assert [name for name in STRUCTS if "_" in name] == []

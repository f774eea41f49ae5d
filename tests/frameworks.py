"""PyTorch and Keras, which `make frameworks` installs."""

import os
from importlib.util import find_spec

import pytest


def need(*modules):
    """Skip the test if one is missing, or fail it under REQUIRE_FRAMEWORKS."""
    if missing := [name for name in modules if not find_spec(name)]:
        stop = pytest.fail if os.environ.get("REQUIRE_FRAMEWORKS") else pytest.skip
        stop(f"{' and '.join(missing)} not installed: run `make frameworks`")

"""The one exception that the package raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from webapp.errors import Refusal


class UnrolledError(ValueError):
    """A model or an input that cannot be used. The message names the cause and the cure."""

    __module__ = "unrolled"


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise UnrolledError(str(refusal)) from None


def install_advice(extra: str) -> str:
    # PyPI's package of this name is not ours, so the advice never names it.
    return f'In your clone of Unrolled, run: pip install ".[{extra}]"'

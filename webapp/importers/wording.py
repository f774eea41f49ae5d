"""What several of the importers' refusals share."""

from webapp import limits
from webapp.bidi import isolated
from webapp.errors import Refusal

LONGEST_QUOTED = 60


def quoted(name: object) -> str:
    """Something from a file, made short and safe to print."""
    text = "".join(c if c.isprintable() else "�" for c in str(name)[:LONGEST_QUOTED])
    return f"“{isolated(text)}”"


def check_size(content: bytes, name: str) -> None:
    """Refuse a file that is too large to open."""
    if len(content) > limits.FILE_BYTES:
        raise too_large(quoted(name))


def check_weights(count: int) -> None:
    """Refuse a model with too many, which are nearly always in its embedding."""
    if count > limits.WEIGHTS:
        raise Refusal(
            f"The model has {count:,} weights, and the limit is {limits.WEIGHTS:,}. Keep fewer "
            "words, or give the embedding fewer numbers for each."
        )


def too_large(what: str) -> Refusal:
    return Refusal(
        f"{what} is larger than the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB. "
        "Train a smaller model, or save it without its optimiser."
    )


def damaged(fault: str) -> Refusal:
    return Refusal(f"The file is damaged: {fault}. Save or download it again.")

"""One spelling for each label, and one order for the classes."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

_PAIRS = "0/1 negative/positive neg/pos no/yes n/y bad/good false/true -/+ dislike/like"
# Which class a label of a well-known pair is: the positive one is class 1.
POLARITY = {word: k for pair in _PAIRS.split() for k, word in enumerate(pair.split("/"))}
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?(e[+-]?\d\d?)?", re.ASCII)


@lru_cache(maxsize=1024)
def _spell(cell: str) -> str:
    label = unicodedata.normalize("NFKC", cell).lower().replace("−", "-")
    label = label.strip("\"'“”‘’ \u200b").rstrip(".;, ")
    return f"{float(label.replace(',', '.')) + 0:.15g}" if is_number(label) else label


def spell(cell: str) -> str:
    """ "Yes" and "YES " are one label, and so are 1 and 1.0."""
    return _spell(cell) if len(cell) < 100 else cell.lower()


def is_number(label: str) -> bool:
    """Whether a label is a plain number."""
    return bool(_NUMBER.fullmatch(label))


def is_conventional(label: str) -> bool:
    """Whether this is a label wherever it stands, and never a heading."""
    return label in POLARITY or label == "neutral" or is_number(label)


def in_order(labels: Collection[str]) -> list[str]:
    """Numbers by size, a well-known pair with its positive last, other words by the alphabet."""
    if all(map(is_number, labels)):
        return sorted(labels, key=float)
    if all(label in POLARITY for label in labels):
        return sorted(labels, key=lambda label: (POLARITY[label], label))
    # "not spam" comes before "spam", and "not funny" before "funny".
    denials = {f"{no}{label}" for label in labels for no in ("not ", "not_", "non-", "un")}
    return sorted(labels, key=lambda label: (len(labels) != 2 or label not in denials, label))

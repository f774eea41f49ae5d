"""A sentence to train on or to measure with."""

from pathlib import Path
from typing import NamedTuple, Self

from webapp.text.words import fold, split_words

# Short of 0 and 1, so that training stops pushing once a sentence is plainly right.
NEGATIVE, NEUTRAL, POSITIVE = 0.02, 0.5, 0.98


class Example(NamedTuple):
    words: tuple[str, ...]
    target: float  # the probability of "positive"

    @classmethod
    def of(cls, text: str, target: float) -> Self:
        return cls(tuple(map(fold, split_words(text))), target)


def read_probes(path: Path) -> dict[str, list[Example]]:
    """Sentences by kind, from a file of "[kind label]" headings with a sentence a line."""
    targets = {"negative": NEGATIVE, "unsure": NEUTRAL, "positive": POSITIVE}
    probes: dict[str, list[Example]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind, label = line.strip("[]").split()
        elif line and not line.startswith("#"):
            probes.setdefault(kind, []).append(Example.of(line, targets[label]))
    return probes

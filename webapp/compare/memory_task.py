"""The long-memory task: an opinion comes first, and a gap of neutral words follows."""

from functools import cache
from itertools import cycle, islice
from pathlib import Path

import msgspec

# By class: negative, then positive.
OPINIONS = (("bad", "awful", "horrible"), ("good", "great", "lovely"))
WALK = ("and", "then", "we", "paid", "and", "walked", "back", "to", "the", "station")
FILLER = (*WALK, "to", "take", "the", "train", "home")
VOCABULARY = [*OPINIONS[0], *OPINIONS[1], *dict.fromkeys(FILLER)]
RESULTS = Path(__file__).with_name("memory_results.json")


class Trial(msgspec.Struct):
    """One cell and seed: at each gap, the accuracy of a network that was trained on that gap."""

    name: str
    seed: int
    accuracy: list[float]


class Results(msgspec.Struct):
    """What `scripts/shipped/long_memory.py` measured."""

    gaps: list[int]
    shipped_gap: int
    trials: list[Trial]


@cache
def results() -> Results:
    return msgspec.json.decode(RESULTS.read_bytes(), type=Results)


def with_gap(opinion: str, gap: int) -> str:
    """The task's sentence as the page shows it, with filler that can be read aloud."""
    return " ".join([opinion, *islice(cycle(FILLER), gap)])

"""The built-in training sets: plain CSV files, written and labelled by a language model."""

from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent


class BuiltIn(NamedTuple):
    """A set as the picker shows it. `read_labelled` reads its file like any other."""

    title: str
    description: str
    path: Path


SETS: dict[str, BuiltIn] = {
    "lecture": BuiltIn(
        "Five-word phrases",
        "Phrases of “the food is good, not bad”, positive or negative. Model-labelled.",
        _FOLDER / "lecture.csv",
    ),
    "reviews": BuiltIn(
        "Everyday reviews",
        "A few hundred sentences on meals, hotels, films and gadgets. Model-labelled.",
        _FOLDER / "reviews.csv",
    ),
    "three-classes": BuiltIn(
        "Three topics",
        "Sentences about cooking, sport or the weather. Model-labelled.",
        _FOLDER / "three-classes.csv",
    ),
}

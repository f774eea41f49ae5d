"""The built-in training sets and lists: plain files, written and labelled by a language model."""

from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent


class BuiltIn(NamedTuple):
    """A set as the picker shows it. Its file is read like any other."""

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
# To learn to write. Of a labelled set, that takes the sentences alone.
LISTS: dict[str, BuiltIn] = {
    "names": BuiltIn(
        "First names",
        "First names from many countries. Listed by a language model.",
        _FOLDER / "names.txt",
    ),
    "phrases": BuiltIn(
        "Five-word phrases",
        "Phrases of “the food is good, not bad”. Written by a language model.",
        SETS["lecture"].path,
    ),
    "sentences": BuiltIn(
        "Everyday reviews",
        "Sentences on meals, hotels, films and gadgets. Written by a language model.",
        SETS["reviews"].path,
    ),
}

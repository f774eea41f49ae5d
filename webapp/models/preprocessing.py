"""How a notebook turns text into rows of an embedding, for a model that was trained there."""

import string
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webapp import limits
from webapp.errors import Refusal

Characters = Annotated[str, Meta(max_length=limits.CHARACTERS)]
Row = Annotated[int, Meta(ge=0)]
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Preprocessing(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The steps in their order. Tokens are then looked up exactly as they are spelled."""

    # TensorFlow lowers only A to Z.
    lower: Literal["all", "ascii", "none"] = "all"
    removed: Characters = ""
    # What parts words. Without any, white space does.
    separators: Characters = ""
    # The row of a word that the vocabulary lacks.
    unknown: Row | Literal["zeros", "dropped"] = "zeros"
    # The row that goes in before the first word.
    start: Row | None = None
    # Of a longer text, only so many tokens are read.
    most: Annotated[int, Meta(ge=1)] | None = None
    keep: Literal["last", "first"] = "last"
    # The row that is skipped; or where numbers are read, the value of which a skipped row consists.
    mask: float | None = None
    # Whether only the lowest recurrent layer skips it. Then it may be in the padding alone.
    mask_ends_early: bool = False

    def lowered(self, text: str) -> str:
        """The text in the letter case of the vocabulary."""
        if self.lower == "all":
            return text.lower()
        return text.translate(_ASCII_LOWER) if self.lower == "ascii" else text

    def split(self, text: str, *, letters: bool) -> list[str]:
        """The text's words, or its characters."""
        text = self.lowered(text).translate(dict.fromkeys(map(ord, self.removed)))
        if letters:
            return list(text)
        if not self.separators:
            return text.split()
        one = self.separators[0]
        parts = text.translate(dict.fromkeys(map(ord, self.separators), one)).split(one)
        return [part for part in parts if part]


def partly_masked(what: str) -> Refusal:
    """For an input that the first recurrent layer would skip, and a later one would not."""
    return Refusal(
        f"This network masks {what} in its first recurrent layer only, which is computed for "
        "padding alone. Leave it out of the input."
    )

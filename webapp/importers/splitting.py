"""How a notebook splits a sentence: as its tokeniser says, or as its vocabulary suggests."""

import string
from collections.abc import Iterable
from typing import NamedTuple

from webapp.importers.marks import mark_of
from webapp.importers.options import Split
from webapp.models.model import Lexicon
from webapp.models.preprocessing import Preprocessing

# What Keras's `Tokenizer` and `text_to_word_sequence` turn into spaces.
KERAS_FILTERS = '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n'
# Lower-cased text still leaves a few capitals in a vocabulary, such as NUM.
CASED_SHARE = 0.01
_WORDING: dict[Split, str] = {
    "spaces": "split at spaces, so that punctuation stays on its word",
    "punctuation": "split at spaces and punctuation, which is dropped; apostrophes stay",
    "stripped": "split at spaces once its punctuation is deleted, so that “don't” is “dont”",
    "characters": "read one character at a time",
}


class Splitting(NamedTuple):
    """The rules, and which of the three usual ways they come nearest to."""

    split: Split
    rules: Preprocessing

    def lexicon(self, words: list[str], rules: Preprocessing) -> Lexicon:
        """`rules` are these, with what is done after splitting."""
        if self.split == "characters":
            return Lexicon(words, tokeniser="letters", preprocessing=rules)
        return Lexicon(words, preprocessing=rules)


def suggested(
    entries: Iterable[str], asked: Split | None, *, is_vectorised: bool = False
) -> tuple[Splitting, str]:
    """The splitting that could have made these entries, and a note that says what it is."""
    words = [entry for entry in entries if mark_of(entry) is None]
    split = asked or _likeliest(words, is_vectorised=is_vectorised)
    is_cased = sum(word != word.lower() for word in words) > CASED_SHARE * len(words)
    rules = Preprocessing(
        lower="none" if is_cased else "all",
        removed=string.punctuation if split == "stripped" else "",
        separators=" " + KERAS_FILTERS if split == "punctuation" else "",
    )
    case = "keeps its capitals, and is" if is_cased else "is put in lower case, and"
    return Splitting(split, rules), f"A sentence {case} {_WORDING[split]}."


def _likeliest(words: list[str], *, is_vectorised: bool) -> Split:
    if all(len(word) == 1 for word in words):
        return "characters"
    if is_vectorised and set(string.punctuation).isdisjoint("".join(words)):
        return "stripped"
    return "punctuation" if set(KERAS_FILTERS).isdisjoint("".join(words)) else "spaces"

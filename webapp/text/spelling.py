"""The nearest known spelling of an unknown word."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

from webapp.text.words import fold

# Anything is near a very short word, and the work grows with a long one's length.
SHORTEST, LONGEST = 3, 24
# A trained vocabulary lists its commonest words first. Its rare ones include misspellings.
COMMON_WORDS = 8_000
_LETTERS = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
_REPEATED = re.compile(r"(.)\1+")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")


def nearest(word: str, index: Mapping[str, int]) -> int | None:
    """The place of the word that was most likely meant: a common one, and a small slip away."""
    key = fold(word)
    if not key.isalpha() or len(key) < SHORTEST or len(_DRAWN_OUT.sub(r"\1", key)) > LONGEST:
        return None
    costs = [
        (rarity * (index[guess] + 1), index[guess])
        for rarity, guesses in _guesses(key)
        for guess in guesses
        if index.get(guess, COMMON_WORDS) < COMMON_WORDS
    ]
    return min(costs)[1] if costs else None


def respelled(sentence: str, spellings: Mapping[str, str]) -> str:
    """The sentence as it was typed, capitals and all, but for these words, keyed by `fold`."""

    def respell(match: re.Match[str]) -> str:
        typed = match[0]
        better = spellings.get(fold(typed))
        if better is None:
            return typed
        if typed.isupper():
            return better.upper()
        return better.capitalize() if typed[0].isupper() else better

    return _LETTERS.sub(respell, sentence)


def typed_words(sentence: str) -> set[str]:
    """The words that `respelled` can replace: not the parts of a contraction."""
    return {fold(word) for word in _LETTERS.findall(sentence)}


def _guesses(word: str) -> Iterator[tuple[int, list[str]]]:
    """What may have been meant, by kind of slip, with how many times rarer that kind is."""
    shortest = _DRAWN_OUT.sub(r"\1", word)
    word = _DRAWN_OUT.sub(r"\1\1", word)
    undoubled = [word[: run.start()] + word[run.start() + 1 :] for run in _REPEATED.finditer(word)]
    yield 1, [word, shortest, *undoubled]
    yield 4, [*_doubled(word), *_swapped(word)]
    if len(word) > SHORTEST:
        changed = _one_letter_off(word)
        yield 30, [guess for guess in changed if guess[0] == word[0]]
        yield 30, [guess for shorter in undoubled for guess in _doubled(shorter)]
        yield 1000, changed


def _doubled(word: str) -> list[str]:
    return [word[: k + 1] + word[k:] for k in range(len(word))]


def _swapped(word: str) -> list[str]:
    return [word[:k] + word[k + 1] + word[k] + word[k + 2 :] for k in range(len(word) - 1)]


def _one_letter_off(word: str) -> list[str]:
    """With a letter added, dropped or replaced."""
    letters = {*ascii_lowercase, *word}
    splits = [(word[:k], word[k:]) for k in range(len(word) + 1)]
    added = [start + letter + end for start, end in splits for letter in letters]
    dropped = [start + end[1:] for start, end in splits if end]
    replaced = [start + letter + end[1:] for start, end in splits if end for letter in letters]
    return added + dropped + replaced

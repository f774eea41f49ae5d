"""The nearest known spelling of an unknown word."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from string import ascii_lowercase

from webapp.text.words import fold

# Anything is near a very short word, and the work grows with a long one's length.
SHORTEST, LONGEST = 3, 24
# A trained vocabulary lists its commonest words first. Past so many, the order says nothing.
COMMON_WORDS = 8_000
# Those others include names and fragments, one of which is near any word shorter than this.
SHORTEST_RARE = 5
# Words of these lengths are still recognised after two slips.
TWO_SLIPS = range(7, 17)
# How many times rarer each kind of slip is than a key held too long.
HELD_KEY, DOUBLED_OR_SWAPPED, WRONG_VOWEL, WRONG_LETTER, WRONG_START = 1, 3, 10, 15, 100
VOWELS = "aeiouy"
_LETTERS = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
_REPEATED = re.compile(r"(.)\1+")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")


def nearest(word: str, index: Mapping[str, int]) -> int | None:
    """The place of the word that was most likely meant: a common one, and a small slip away."""
    key = fold(word)
    if not key.isalpha() or len(key) < SHORTEST or len(_DRAWN_OUT.sub(r"\1", key)) > LONGEST:
        return None
    place = _likeliest(_one_slip(key), index, rare_too=len(key) >= SHORTEST_RARE)
    if place is None and len(key) in TWO_SLIPS:
        return _likeliest(_two_slips(key), index, rare_too=False)
    return place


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


def _likeliest(
    slips: Iterable[tuple[int, list[str]]], index: Mapping[str, int], *, rare_too: bool
) -> int | None:
    """The kind of slip counts for more than how common the word is, hence the root."""
    costs = [
        (rarity * math.sqrt(min(index[guess], COMMON_WORDS) + 1), index[guess])
        for rarity, guesses in slips
        for guess in guesses
        if guess in index and (rare_too or index[guess] < COMMON_WORDS)
    ]
    return min(costs)[1] if costs else None


def _one_slip(word: str) -> Iterator[tuple[int, list[str]]]:
    """What may have been meant, by kind of slip, with how many times rarer that kind is."""
    shortest = _DRAWN_OUT.sub(r"\1", word)
    word = _DRAWN_OUT.sub(r"\1\1", word)
    undoubled = _undoubled(word)
    yield HELD_KEY, [word, shortest, *undoubled]
    yield DOUBLED_OR_SWAPPED, [*_doubled(word), *_swapped(word)]
    if len(word) > SHORTEST:
        changed = _one_letter_off(word)
        yield WRONG_VOWEL, _other_vowel(word)
        yield WRONG_LETTER, [guess for guess in changed if guess[0] == word[0]]
        yield WRONG_LETTER, [guess for shorter in undoubled for guess in _doubled(shorter)]
        yield WRONG_START, changed


def _two_slips(word: str) -> Iterator[tuple[int, list[str]]]:
    """One of the usual slips, and then any letter but the first."""
    usual = {
        DOUBLED_OR_SWAPPED: [*_undoubled(word), *_doubled(word), *_swapped(word)],
        WRONG_VOWEL: _other_vowel(word),
    }
    for rarity, halfway in usual.items():
        for once in halfway:
            yield rarity, [guess for guess in _one_letter_off(once) if guess[0] == word[0]]


def _undoubled(word: str) -> list[str]:
    return [word[: run.start()] + word[run.start() + 1 :] for run in _REPEATED.finditer(word)]


def _other_vowel(word: str) -> list[str]:
    places = [k for k in range(1, len(word)) if word[k] in VOWELS]
    return [word[:k] + vowel + word[k + 1 :] for k in places for vowel in VOWELS]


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

"""Split a sentence into words, and look them up in a model's vocabulary."""

import re
import string
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import Literal

import msgspec

from webapp.text.contractions import expand

_JOINER = "\N{ZERO WIDTH JOINER}"
_APOSTROPHES = "'`\u00b4\u02b9\u02bc\u2018\u2019\u201b\u2032\uff07"
_PUNCTUATION_SYMBOLS = "©®°™℠¦\ufffc\ufffd"
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)
_KEYCAP = 0x20E3

# Only the marks that decorate an alphabet: a Devanagari vowel sign changes the word.
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"})

_PLAIN_MARKS = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐–—−", "-"))

# Scripts that are written without spaces: Thai, Lao, Burmese, Khmer, kana and Chinese characters.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
    "\uf900-\ufaff\U00020000-\U0003ffff]"
)

# `re` has no Unicode categories, so this matches a string of `_kind` codes, one per character.
_WORD = re.compile(
    r"""
      [a9] (?: [a9m] | ['j](?=[a9]) | (?<=9)\.(?=9) )*   # café, isn't, 3.5
    | c m*                                               # a character that stands for itself
    | ff?                                                # a flag
    | e (?:je)*                                          # an emoji, perhaps of several parts
    """,
    re.VERBOSE,
)
# The same for lower-case ASCII, where it needs no codes and is several times as fast.
_ASCII_WORD = re.compile(r"[a-z0-9]++(?:(?:'|(?<=[0-9])[.,](?=[0-9]))[a-z0-9]++)*+")
_ASCII_LETTERS = (string.ascii_letters + string.digits).encode()


Status = Literal["known", "unknown", "stop"]


class Token(msgspec.Struct, frozen=True):
    """One word of a sentence. `index` is its vocabulary row, or -1 if it has none."""

    word: str
    status: Status
    index: int


def split_words(text: str, *, unspaced: bool = False, marks: bool = False) -> list[str]:
    """The lower-case words of `text`, with contractions spelled out and punctuation dropped.

    With `unspaced`, each character of a script that has no spaces is a word. With `marks`, each
    punctuation mark is kept as one, and a run of the same mark counts once.
    """
    text = _normalise(text).lower()
    words: list[str] = []
    if text.isascii() and not marks:
        for word in _ASCII_WORD.findall(text):
            words += expand(word)
        return words
    kinds = "".join(map(_kind, text))
    if not unspaced:
        kinds = kinds.replace("c", "a")
    end = 0
    for match in _WORD.finditer(kinds):
        if marks:
            words += _marks(text[end : match.start()])
            end = match.end()
        word = text[match.start() : match.end()]
        words += [word] if match[0][0] == "e" else expand(word.replace(_JOINER, ""))
    return words + _marks(text[end:]) if marks else words


def _marks(between_words: str) -> list[str]:
    plain = between_words.translate(_PLAIN_MARKS)
    return [mark for mark, _ in groupby(plain) if unicodedata.category(mark)[0] in "PS"]


def split_letters(text: str) -> list[str]:
    """The lower-case characters of `text`, with one space between its words."""
    spaced = " ".join(_normalise(text).lower().split())
    return [letter for letter in spaced if letter.isprintable()]


def most_words(text: str) -> int:
    """A quick bound on how many words `split_words` finds. Letters in a row make at most two."""
    others = _normalise(text).encode(errors="replace").translate(None, _ASCII_LETTERS)
    return 2 * (len(others) + 1)


def has_words(text: str) -> bool:
    """Whether `text` is more than punctuation."""
    return any(_kind(character) in "ac9ef" for character in text)


def is_unspaced(word: str) -> bool:
    """Whether it is in a script that is written without spaces."""
    return bool(_UNSPACED.search(word))


def fold(word: str) -> str:
    """The key under which a word is looked up: "Café" and "cafe" share one."""
    if word.isascii():  # nearly every word of a vocabulary, which a request may bring with it
        return _normalise(word).lower()
    letters = unicodedata.normalize("NFD", _normalise(word).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", letters)).translate(_PLAIN_LETTERS)


def _normalise(text: str) -> str:
    """One spelling for text that looks the same, whichever keyboard or document it came from."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFKC", "".join(map(_simplify, text)))


@lru_cache(maxsize=8192)
def _simplify(character: str) -> str:
    if character in _APOSTROPHES:
        return "'"
    if character in _PUNCTUATION_SYMBOLS:
        return " "
    code = ord(character)
    if code in _VARIATION_SELECTORS or code in _SKIN_TONES or code == _KEYCAP:
        return ""
    if unicodedata.category(character) == "Cf" and character != _JOINER:
        return ""
    return character


@lru_cache(maxsize=8192)
def _kind(character: str) -> str:
    """Letter a, letter of an unspaced script c, digit 9, mark m, emoji e, flag half f, joiner j.

    Apostrophes are ' and stops are . ; anything else is a space.
    """
    if character == "'":
        return "'"
    if character in ".,":
        return "."
    if character == _JOINER:
        return "j"
    if ord(character) in _FLAG_LETTERS:
        return "f"
    category = unicodedata.category(character)
    # An emoji newer than this Python's Unicode tables is still in the emoji blocks.
    if category == "So" or "\U0001f300" <= character <= "\U0001faff":
        return "e"
    if category[0] == "L" and is_unspaced(character):
        return "c"
    return {"L": "a", "N": "9", "M": "m"}.get(category[0], " ")

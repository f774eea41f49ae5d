"""A network together with its words and the names of its classes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from webapp import limits
from webapp.bidi import isolated
from webapp.engine.network import Network
from webapp.models.preprocessing import Preprocessing, partly_masked
from webapp.text.words import Status, Token, fold, split_letters, split_words

Tokeniser = Literal["words", "words and punctuation", "letters"]
# What a framework's model gives where our last layer gives probabilities.
Returns = Literal["outputs", "logits", "log-probabilities"]
# The end mark of the writers that we make, and what any writer's is shown as, going out and in.
END, START = "[end]", "[start]"
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:!?)%])|(?<=\() ")


@dataclass
class Lexicon:
    """How a model splits text, the tokens that it knows, and those that it drops."""

    vocabulary: list[str] = field(default_factory=list)
    stop_words: list[str] = field(default_factory=list)
    # Whether each character of a script without spaces, such as Chinese, is a word.
    split_unspaced: bool = False
    tokeniser: Tokeniser = "words"
    # A writer's word that ends a text. It also goes in first, to start one.
    end_mark: str = ""
    preprocessing: Preprocessing | None = None

    def __post_init__(self) -> None:
        words, owner = [*self.vocabulary, *self.stop_words], "The vocabulary with its stop words"
        limits.check(len(words), limits.LISTED_WORDS, owner, "words")
        limits.check(len("".join(words).encode()), limits.LISTED_BYTES, owner, "bytes")

    @property
    def noun(self) -> str:
        """What one token is called."""
        return "letter" if self.tokeniser == "letters" else "word"

    def key(self, word: str) -> str:
        """What a token is looked up by. Among letters, é is not e."""
        if self.preprocessing:
            return word
        return word.lower() if self.tokeniser == "letters" else fold(word)

    @cached_property
    def _stops(self) -> set[str]:
        return set(map(self.key, self.stop_words))

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's place in the vocabulary, by its look-up key."""
        return {self.key(word): place for place, word in enumerate(self.vocabulary)}

    @property
    def end(self) -> int:
        """The end mark's place."""
        return self.index[self.key(self.end_mark)]

    def split(self, text: str) -> list[str]:
        """A text's tokens, in the vocabulary's letter case."""
        if self.preprocessing:
            return self.preprocessing.split(text, letters=self.tokeniser == "letters")
        if self.tokeniser == "letters":
            return split_letters(text)
        return split_words(text, unspaced=self.split_unspaced, marks=self.tokeniser != "words")

    def joined(self, tokens: Iterable[str]) -> str:
        """Tokens as a text."""
        if self.tokeniser == "letters":
            return "".join(tokens)
        return _SPACE_BEFORE_MARK.sub("", " ".join(tokens))

    def token(self, word: str) -> Token:
        """One token, looked up whole. A letter that is unknown with its accent goes without it."""
        place = self.index.get(self.key(word), -1)
        if place < 0 and self.preprocessing:
            row = self.preprocessing.unknown
            status: Status = "stop" if row == "dropped" else "unknown"
            return Token(word, status, row if isinstance(row, int) else -1)
        if place < 0:
            place = self.index.get(fold(word), -1)
        return Token(word, "unknown" if place < 0 else "known", place)

    def tokens(self, sentence: str) -> list[Token]:
        """The sentence's words, each known, unknown or a stop word."""
        limits.check(len(sentence), limits.CHARACTERS, "The sentence", "characters")
        return self._as_read(
            Token(word, "stop", -1)
            if self._stops and self.key(word) in self._stops
            else self.token(word)
            for word in self.split(sentence)
        )

    def listed(self, words: list[str]) -> list[Token]:
        """Tokens that are each looked up whole."""
        lowered = self.preprocessing.lowered if self.preprocessing else str.lower
        return self._as_read(
            self.token(word if self._is_spelled(word) else lowered(word)) for word in words
        )

    def _is_spelled(self, word: str) -> bool:
        """Whether a notebook's vocabulary has just this, as it may have `<UNK>`."""
        return self.preprocessing is not None and word in self.index

    def _as_read(self, found: Iterable[Token]) -> list[Token]:
        """With the start mark, and with what is cut off or masked marked as dropped."""
        tokens, steps = list(found), self.preprocessing
        if steps is None or not tokens:
            return tokens
        if steps.start is not None:
            tokens.insert(0, Token(START, "known", steps.start))
        read = [place for place, token in enumerate(tokens) if token.status != "stop"]
        for token in tokens if steps.mask_ends_early else ():
            if token.index == steps.mask:
                raise partly_masked(f"“{token.word[:40]}”")
        most = steps.most or len(read)
        kept = set(read[-most:] if steps.keep == "last" else read[:most])
        return [
            token if place in kept and token.index != steps.mask else Token(token.word, "stop", -1)
            for place, token in enumerate(tokens)
        ]

    def shown(self, place: int, mark: str = START) -> str:
        """A word of the vocabulary as it is drawn. Going in, the end mark starts a text."""
        word = self.vocabulary[place]
        return mark if self.end_mark and word == self.end_mark else visible(word)


def visible(token: str) -> str:
    """A token as it is drawn, where a space would not be seen."""
    return "␣" if token == " " else token


@dataclass(eq=False)
class Model:
    """What a model file holds."""

    network: Network
    lexicon: Lexicon = field(default_factory=Lexicon)
    labels: list[str] = field(default_factory=list)
    name: str = ""
    untrained: bool = False
    returns: Returns = "outputs"

    @property
    def writes(self) -> bool:
        """Whether its classes are its own tokens, and each output is for the next one."""
        return bool(self.lexicon.end_mark)

    @property
    def is_plain(self) -> bool:
        """Whether it has at most one recurrent layer, and one answer at the end."""
        return len(self.network.passes(0)) < 2 and not self.network.every_step

    @property
    def classes(self) -> list[str]:
        """The names of its classes, if it has any."""
        return self.lexicon.vocabulary if self.writes else self.labels

    def class_name(self, index: int) -> str:
        """A class's label as it can stand among our words."""
        if self.writes:
            return isolated(self.lexicon.shown(index, END))
        return isolated(self.labels[index]) if self.labels else f"class {index}"

    def label(self, index: int) -> str:
        """A class's label as it is stored, or its number when the model names none."""
        return self.classes[index] if self.classes else str(index)

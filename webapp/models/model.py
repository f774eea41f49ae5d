"""A network together with its words and the names of its classes."""

from dataclasses import dataclass, field
from functools import cached_property

from webapp import limits
from webapp.bidi import isolated
from webapp.engine.network import Network
from webapp.text.words import Token, fold, look_up, split_words


@dataclass
class Lexicon:
    """The words that a model knows, and those that it drops."""

    vocabulary: list[str] = field(default_factory=list)
    stop_words: list[str] = field(default_factory=list)
    # Whether each character of a script without spaces, such as Chinese, is a word.
    split_unspaced: bool = False

    def __post_init__(self) -> None:
        words, owner = [*self.vocabulary, *self.stop_words], "The vocabulary with its stop words"
        limits.check(len(words), limits.LISTED_WORDS, owner, "words")
        limits.check(len("".join(words).encode()), limits.LISTED_BYTES, owner, "bytes")

    @cached_property
    def _stops(self) -> set[str]:
        return {fold(word) for word in self.stop_words}

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's place in the vocabulary, by its look-up key."""
        return {fold(word): place for place, word in enumerate(self.vocabulary)}

    def tokens(self, sentence: str) -> list[Token]:
        """The sentence's words, each known, unknown or a stop word."""
        limits.check(len(sentence), limits.CHARACTERS, "The sentence", "characters")
        words = split_words(sentence, unspaced=self.split_unspaced)
        return look_up(words, self.index, self._stops)


@dataclass
class Model:
    """What a model file holds."""

    network: Network
    lexicon: Lexicon = field(default_factory=Lexicon)
    labels: list[str] = field(default_factory=list)
    name: str = ""
    untrained: bool = False

    def class_name(self, index: int) -> str:
        """A class's label as it can stand among our words."""
        return isolated(self.label(index))

    def label(self, index: int) -> str:
        """A class's label as it is stored, or its number when the model names none."""
        return self.labels[index] if self.labels else str(index)

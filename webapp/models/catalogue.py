"""The shipped models, and how `auto` chooses among them."""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

from webapp.errors import Refusal
from webapp.models.format import ModelFile, load, loads, packed_in
from webapp.models.held import PREFIX, SHELF
from webapp.models.model import Lexicon, Model

FOLDER = Path(__file__).parent / "shipped"
AUTO = "auto"
# What the pages open with. No model has been changed yet, so there is nothing to explain.
OPENING_WORDS = ["the", "food", "is", "good"]
QUOTED = 24
TITLES = {
    "lecture": "Five-word RNN",
    "lecture-with-is": "Five-word RNN with “is”",
    "lecture-gru": "Five-word GRU",
    "lecture-lstm": "Five-word LSTM",
    "lecture-feedforward": "Five-word feedforward",
    "lecture-stacked": "Five-word stacked RNN",
    "lecture-writer": "Five-word writer",
    "reviews-rnn": "Reviews RNN",
    "reviews-gru": "Reviews GRU",
    "reviews-lstm": "Reviews LSTM",
    "reviews-feedforward": "Reviews feedforward",
    "reviews-writer": "Reviews writer",
    "memory-rnn": "Long-memory RNN (did not learn)",
    "memory-gru": "Long-memory GRU",
    "memory-lstm": "Long-memory LSTM",
    "demo-vanishing": "Demo: vanishing gradient",
    "demo-exploding": "Demo: exploding gradient",
    "topics": "Topics RNN",
    "names": "Names writer",
    "tags": "Tagger",
    "tags-both-ways": "Tagger, both ways",
    "xor": "XOR",
}

_LEXICONS: list[Lexicon] = []


class Choice(NamedTuple):
    """The model to run, its name if it is a shipped one, and a sentence on why `auto` took it."""

    model: Model
    name: str = ""
    reason: str = ""


@cache
def shipped(name: str) -> Model:
    """A shipped model, loaded once and shared: never change it."""
    if name not in TITLES:
        names = ", ".join([AUTO, *TITLES])
        raise Refusal(f"There is no model called “{name[:60]}”. Use one of: {names}.")
    plain, packed = FOLDER / f"{name}.json", FOLDER / f"{name}.json.gz"
    model = loads(plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes()))
    model.name = TITLES[name]
    model.lexicon = _shared(model.lexicon)
    return model


def _shared(lexicon: Lexicon) -> Lexicon:
    """Models with the same words share one list and one index, which saves several MB each."""
    if lexicon not in _LEXICONS:
        _LEXICONS.append(lexicon)
    return _LEXICONS[_LEXICONS.index(lexicon)]


def choose(
    model: str | ModelFile, sentence: str | list[str] | None, *, feedforward: bool = False
) -> Choice:
    """The model that a request names or carries."""
    if not isinstance(model, str):
        return Choice(SHELF.hold(model).model if packed_in(model) else load(model))
    if model.startswith(PREFIX):
        return Choice(SHELF.find(model))
    if model != AUTO:
        return Choice(shipped(model), model)
    small, large = (
        ("lecture-feedforward", "reviews-feedforward")
        if feedforward
        else ("lecture", "reviews-rnn")
    )
    lexicon = shipped(small).lexicon
    if isinstance(sentence, list):
        tokens = [lexicon.token(word) for word in sentence]
    else:
        tokens = lexicon.tokens(sentence or "")
    stranger = next((token.word for token in tokens if token.status == "unknown"), None)
    if stranger is not None:
        word = stranger if len(stranger) <= QUOTED else stranger[: QUOTED - 1] + "…"
        reason = (
            f"The five-word network does not know “{word}”, so one trained on reviews reads this."
        )
        return Choice(shipped(large), large, reason)
    if not tokens or [token.word for token in tokens] == OPENING_WORDS:
        return Choice(shipped(small), small)
    return Choice(shipped(small), small, "The five-word network is enough for these words.")

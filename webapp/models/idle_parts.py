"""What a model file holds that can have no effect. The file opens, and the user is told."""

import msgspec

from webapp.bidi import isolated
from webapp.models.format import Format1
from webapp.models.model import Lexicon, Model
from webapp.text.words import fold

_MOST_LISTED = 5


def idle_parts(text: str, model: Model) -> list[str]:
    """A sentence for each kind of idle part. `model` is what `loads` made of `text`."""
    fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    known = ["format", *Format1.__struct_fields__]
    lexicon, notes = model.lexicon, []
    keys = [key for key in fields if key not in known]
    if keys and msgspec.json.decode(fields["format"]) == 1:
        notes.append(f"Format 1 ignores {_listed(keys)}. Its keys are {', '.join(known)}.")
    # A notebook's vocabulary has marks that nobody types.
    if lexicon.preprocessing:
        return notes
    for owner, words in (("vocabulary", lexicon.vocabulary), ("stop words", lexicon.stop_words)):
        if idle := [word for word in words if not _can_match(word, lexicon)]:
            read = " + ".join(f"“{part}”" for part in _read_as(idle[0][:40], lexicon))
            notes.append(
                f"No sentence can match {_listed(idle)} in the {owner}: "
                f"“{idle[0][:40]}” is read as {read or 'no word at all'}."
            )
    stops = {fold(word) for word in lexicon.stop_words}
    if dropped := [word for word in lexicon.vocabulary if fold(word) in stops]:
        notes.append(f"The network never sees {_listed(dropped)}: the stop words have it too.")
    return notes


def _can_match(word: str, lexicon: Lexicon) -> bool:
    """A space is a letter between two others, and nobody types an end mark."""
    is_special = word == lexicon.end_mark or (word == " " and lexicon.tokeniser == "letters")
    return (bool(word) and is_special) or _read_as(word, lexicon) == [lexicon.key(word)]


def _read_as(word: str, lexicon: Lexicon) -> list[str]:
    return [lexicon.key(part) for part in lexicon.split(word)]


def _listed(words: list[str]) -> str:
    listed = ", ".join(f"“{isolated(word[:40])}”" for word in words[:_MOST_LISTED])
    more = len(words) - _MOST_LISTED
    return f"{listed} and {more:,} more" if more > 0 else listed

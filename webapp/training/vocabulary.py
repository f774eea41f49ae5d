"""Which words a run learns, which it borrows as they are, and which it leaves out.

The held-out rows have no say in this, or they would flatter the result.
"""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from webapp import limits
from webapp.errors import Refusal
from webapp.models.catalogue import shipped
from webapp.text.contractions import expand
from webapp.text.words import fold
from webapp.training.fitted import room_for_words
from webapp.training.opinions import JUDGE, neutral_words
from webapp.training.starting_points import StartingPoint
from webapp.training.survey import Survey

# A vocabulary no longer than this is kept whole and in order, whichever words the data has.
SMALL_VOCABULARY = 500


@dataclass
class Vocabulary:
    """A model's words are `learned` and then `borrowed`, whose shipped vectors never change."""

    learned: list[str]
    borrowed: list[str]
    # The data's words that are left out so that they carry no sentiment, commonest first.
    neutral: list[str]
    notes: list[str]


def choose_words(
    origin: StartingPoint, survey: Survey, most_weights: int | None, *, sentiment: bool
) -> Vocabulary:
    """Without `most_weights`, borrowed words come on top of the weights that are learned."""
    lexicon, index = origin.model.lexicon, origin.model.lexicon.index
    if lexicon.tokeniser == "letters":
        return Vocabulary(lexicon.vocabulary, [], [], ["It keeps the letters that it knows."])
    room = room_for_words(origin.model.network, most_weights or limits.LEARNED_WEIGHTS)
    kept = lexicon.vocabulary if len(index) <= min(room, SMALL_VOCABULARY) else []
    settled = {fold(word) for word in [*kept, *lexicon.stop_words]}
    alphabetical = sorted(key for key in survey.counts if key not in settled)
    used = sorted(alphabetical, key=survey.counts.__getitem__, reverse=True)

    silenced = neutral_words() if sentiment and origin.knows_words else frozenset()
    neutral = [key for key in used if key in silenced]
    used = [key for key in used if key not in silenced]
    known = {key: lexicon.vocabulary[index[key]] for key in used if key in index}
    spelled = [known.get(key, key) for key in used[:room]]
    learned = (kept + spelled)[:room]
    if not learned:
        raise Refusal("The rows have no words to learn from. Check which column holds the text.")

    vocabulary = Vocabulary(learned, [], neutral, [])
    familiar = list(known.values())
    if origin.source:
        total = room_for_words(origin.model.network, most_weights or limits.TRAINED_WEIGHTS)
        total = min(total, limits.TRAINED_WORDS)
        vocabulary.borrowed = _spare(origin, familiar, learned, total, sentiment=sentiment)
    elif origin.knows_words:
        vocabulary.learned = learned + _spare(origin, familiar, learned, room, sentiment=sentiment)
    vocabulary.notes = _notes(vocabulary, len(kept), len(kept) + len(used), len(index))
    return vocabulary


def _spare(
    origin: StartingPoint, used: list[str], learned: list[str], total: int, *, sentiment: bool
) -> list[str]:
    """Words that the origin knows, up to `total` in all: the data's own, then its commonest."""
    lexicon, taken = origin.model.lexicon, set(learned)
    speaks = np.count_nonzero(origin.model.network.layers[0].arrays["W"], axis=1)
    judged, neutral = shipped(JUDGE).lexicon.index, neutral_words()

    def is_worth_keeping(word: str) -> bool:
        key = fold(word)
        if word in taken or key not in lexicon.index or not speaks[lexicon.index[key]]:
            return False
        if expand(key) != [key]:
            return False  # "cannot" is read as two words, so its row would never be used
        # A word that the judge has never met may be a name too.
        return not sentiment or (key in judged and key not in neutral)

    candidates = dict.fromkeys([*used, *lexicon.vocabulary])
    return list(islice(filter(is_worth_keeping, candidates), max(0, total - len(learned))))


def _notes(vocabulary: Vocabulary, kept: int, wanted: int, known: int) -> list[str]:
    notes = []
    learned, borrowed = len(vocabulary.learned), len(vocabulary.borrowed)
    if wanted > learned:
        notes.append(f"It learns the commonest {learned:,} of the rows’ {wanted:,} words.")
    elif kept and learned > known:
        notes.append(f"Its vocabulary grows from {kept:,} to {learned:,} words.")
    if borrowed:
        notes.append(f"{borrowed:,} more words keep their shipped vectors.")
    return notes

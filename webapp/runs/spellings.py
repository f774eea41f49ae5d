"""Known spellings to offer for what a network could not read, and what it would make of them."""

from webapp import limits
from webapp.models.catalogue import shipped
from webapp.runs.checked import CheckedRun
from webapp.runs.predictions import Prediction, predict
from webapp.text.faces import faces, with_emoji
from webapp.text.spelling import nearest, respelled, typed_words
from webapp.text.words import fold

# Past so many unknown words the text is in another language, rather than misspelled.
WORDS_TRIED = 8
# A word that this model knows is rightly spelled, though a smaller vocabulary may lack it.
DICTIONARY = "reviews-rnn"


def spellings(run: CheckedRun, sentence: str) -> dict[str, str]:
    """The nearest known word for the first few unknown words, and a known emoji for typed faces."""
    if not run.tokens or run.model.lexicon.tokeniser == "letters":
        return {}
    lexicon, found = run.model.lexicon, {}
    unknown = list(dict.fromkeys(token.word for token in run.tokens if token.status == "unknown"))
    typed = typed_words(sentence) if unknown else set()
    for word in unknown[:WORDS_TRIED]:
        place = nearest(word, lexicon.index) if fold(word) in typed else None
        if place is not None and fold(word) not in shipped(DICTIONARY).lexicon.index:
            found[word] = lexicon.vocabulary[place]
    tried = list(faces(sentence).items())[:WORDS_TRIED] if lexicon.tokeniser == "words" else []
    return found | {face: emoji for face, emoji in tried if emoji in lexicon.index}


def corrected(sentence: str, spellings: dict[str, str]) -> str:
    """The sentence as it was typed but for those spellings; nothing if there are none."""
    if not spellings:
        return ""
    words = {fold(word): better for word, better in spellings.items()}
    better = respelled(with_emoji(sentence, spellings), words)
    return better if len(better) <= limits.CHARACTERS else ""


def answer_to(run: CheckedRun, sentence: str) -> Prediction:
    """The same network's answer to a corrected sentence."""
    ids = [token.index for token in run.model.lexicon.tokens(sentence) if token.status != "stop"]
    outputs = run.model.network.outputs([ids or [-1]], run.first_state)
    return predict(run, 0, outputs[0], heard=True)

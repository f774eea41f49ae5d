"""Known spellings to offer for a run's unknown words."""

from webapp.runs.checked import CheckedRun
from webapp.text.spelling import nearest, typed_words
from webapp.text.words import fold

# Past so many unknown words the text is in another language, rather than misspelled.
WORDS_TRIED = 8


def spellings(run: CheckedRun, sentence: str) -> dict[str, str]:
    """The nearest known word for each of the first few unknown ones that has one."""
    unknown = list(dict.fromkeys(token.word for token in run.tokens if token.status == "unknown"))
    if not unknown:
        return {}
    lexicon, typed = run.model.lexicon, typed_words(sentence)
    found = {}
    for word in unknown[:WORDS_TRIED]:
        if fold(word) in typed and (place := nearest(word, lexicon.index)) is not None:
            found[word] = lexicon.vocabulary[place]
    return found

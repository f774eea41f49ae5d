"""What a model makes of the difference between two sentences, in words."""

from collections import Counter

import numpy as np

from webapp.compare.pair import NAMES, Pair, distance
from webapp.drawing.wording import count, listing, number, quote
from webapp.explain.verdicts import verdict

FORGOTTEN = 0.05  # of the widest gap


def caption(pair: Pair) -> tuple[str, str]:
    """Whether the model tells the sentences apart, and why."""
    a, b = ([token.word for token in run.tokens] for run in pair.runs)
    apart = distance(*(run.outputs[0] for run in pair.runs))
    if a == b:
        return "Nothing to tell apart.", "A and B are the same words in the same order."
    first, second = pair.predictions
    if not first.agrees_with(second):
        headline = f"Tells them apart: A is {quote(verdict(first))}, B {quote(verdict(second))}."
    elif apart and first.is_judgement:
        headline = f"Both are {quote(verdict(first))}, with outputs {_gap(apart)} apart."
    elif apart:
        headline = f"The outputs are {_gap(apart)} apart."
    else:
        headline = "Cannot tell them apart."
    if pair.runs[0].model.untrained:
        headline = f"Untrained: random weights. {headline}"
    reordered = Counter(a) == Counter(b)
    return headline, _states(pair, same_words=reordered) if pair.recurrent else _counts(
        pair, same_words=reordered
    )


def _gap(gap: float) -> str:
    return number(gap) if gap >= 0.01 else "under 0.01"


def _counts(pair: Pair, *, same_words: bool) -> str:
    a, b = pair.layer(0)
    if same_words:
        return (
            "It sees only how often each word occurs. A and B have the same counts, "
            "so every neuron gets the same value. The order is lost at the input."
        )
    if (a == b).all():
        return (
            "A and B differ only in words that it drops or does not know. "
            "The counts are the same, so every neuron gets the same value."
        )
    vocabulary = pair.runs[0].model.lexicon.vocabulary
    words = listing([vocabulary[word] for word in np.flatnonzero(a != b)])
    layers = range(1, len(pair.runs[0].layers) + 1)
    lost = next((layer for layer in layers if not distance(*pair.layer(layer))), None)
    if lost:
        return f"The counts of {words} differ, but layer {lost} gives both the same values."
    return f"The counts of {words} differ, and that is all it has to go on: it never sees order."


def _states(pair: Pair, *, same_words: bool) -> str:
    words = [run.words for run in pair.runs]
    step = pair.parting
    final = distance(*(states[-1] for states in pair.states))
    if step == len(words[0]) == len(words[1]):
        return (
            "The hidden states agree at every step. Where A and B differ, it drops the words, "
            "or they have the same effect, as all unknown words do."
        )
    if step == len(pair.gaps):
        longer = 1 if len(words[1]) > step else 0
        start = (
            f"The hidden states agree for {count(step, 'step')}. Then {NAMES[1 - longer]} ends, "
            f"and {NAMES[longer]} goes on with {quote(words[longer][step].word, 14)}."
        )
    else:
        a, b = (quote(row[step].word, 14) for row in words)
        start = f"The hidden states part at step {step + 1}, {a} against {b}."
    if not final:
        return f"{start} They end the same: the memory holds no trace of it."
    if final < FORGOTTEN * max(pair.gaps):
        return f"{start} They end {_gap(final)} apart: the difference has faded from memory."
    if same_words:
        return f"{start} Each feeds the next, so order counts: they end {_gap(final)} apart."
    if step + 1 >= max(map(len, words)):
        return f"{start} They end {_gap(final)} apart."
    return (
        f"{start} The memory carries a difference to the end, where they are {_gap(final)} apart."
    )

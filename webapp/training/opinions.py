"""Whether the data is about opinions, judged with the shipped reviews models."""

from functools import cache

import numpy as np

from webapp.engine.values import Array, Indices
from webapp.models.catalogue import shipped
from webapp.models.model import Model
from webapp.text.words import split_words
from webapp.training import rows
from webapp.training.outputs import outputs_of
from webapp.training.survey import Survey

JUDGE = "reviews-rnn"
_SAMPLE_CHARACTERS = 300
# Classes are opinions if their mean P(positive) has at least this standard deviation in a full
# sample. A smaller sample must show more.
_SPREAD = 0.08
# By how much shared words must sort the rows better than mood does, for the classes to be topics.
_TOPIC_LEAD = 0.1
_NAMED_OPINIONS = ("negative positive", "neg pos", "bad good", "dislike like", "sad happy")


def is_sentiment(survey: Survey) -> bool:
    """By the sentences, or by the classes' names where the judge cannot read the sentences.

    Topics differ in mood too, but their words tell them apart far better than their mood does.
    """
    if any(set(pair.split()) <= set(survey.classes) for pair in _NAMED_OPINIONS):
        return True
    outputs, targets = _outputs(shipped(JUDGE), survey)
    positive = outputs[:, 0]
    _, targets = np.unique(targets, return_inverse=True)
    sizes = np.bincount(targets)
    if len(sizes) == len(targets):
        return False
    means = np.bincount(targets, positive) / sizes
    # Small classes differ by chance, so go by the variance that is left within the classes.
    within = np.sum((positive - means[targets]) ** 2) / (len(targets) - len(sizes))
    if positive.var(ddof=1) - within < _SPREAD**2 * rows.SAMPLE / len(targets):
        return False
    by_mood = np.abs(positive[:, None] - means).argmin(axis=1)
    by_words = _by_shared_words([text for text, _ in survey.sample], targets)
    return _balanced(by_mood, targets) >= _balanced(by_words, targets) - _TOPIC_LEAD


def agreement(model: Model, survey: Survey, units: list[int]) -> float:
    """How often the model's class is the row's, when class k of the data is its `units[k]`."""
    outputs, targets = _outputs(model, survey)
    favoured = outputs[:, 0] > 1 / 2 if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    return _balanced(favoured.astype(np.intp), np.array(units)[targets])


@cache
def neutral_words() -> frozenset[str]:
    """Names and words for groups of people: the judge gives each a vector of zeros."""
    judge = shipped(JUDGE)
    speaks = judge.network.layers[0].arrays["W"].any(axis=1)
    return frozenset(judge.lexicon.vocabulary[place] for place in np.flatnonzero(~speaks))


def _outputs(model: Model, survey: Survey) -> tuple[Array, Indices]:
    """The model’s output and the true class of each sample row."""
    texts = [text[:_SAMPLE_CHARACTERS] for text, _ in survey.sample]
    outputs = outputs_of(model.network, rows.encode(model.lexicon, texts))
    return outputs, np.array([target for _, target in survey.sample])


def _by_shared_words(texts: list[str], targets: Indices) -> Indices:
    """For each text, the class whose other texts share most of its words. Rare words weigh most."""
    bags = [set(split_words(text[:_SAMPLE_CHARACTERS])) for text in texts]
    places = {word: k for k, word in enumerate(sorted(set().union(*bags)))}
    has = np.zeros((len(texts), len(places)))
    for row, bag in enumerate(bags):
        has[row, [places[word] for word in bag]] = 1.0
    weighted = has * np.log(len(texts) / has.sum(axis=0))
    likeness = weighted @ weighted.T
    np.fill_diagonal(likeness, 0.0)
    members = np.eye(targets.max() + 1)[targets]
    guesses: Indices = (likeness @ members / members.sum(axis=0)).argmax(axis=1)
    return guesses


def _balanced(guesses: Indices, targets: Indices) -> float:
    """The share that is right. Each class counts equally, or the commonest answer would pass."""
    return float(np.mean([np.mean(guesses[targets == k] == k) for k in np.unique(targets)]))

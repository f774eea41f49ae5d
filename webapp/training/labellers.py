"""The start of a network that learns to label rows."""

from dataclasses import replace

import numpy as np

from webapp.engine.values import Array
from webapp.models.model import Model
from webapp.text.words import fold, is_unspaced
from webapp.training.fitted import SHOWN_WORDS, Fitted, reading
from webapp.training.opinions import is_sentiment
from webapp.training.own_network import Fit, fit_own
from webapp.training.plan import Borrowed
from webapp.training.regimes import BY_HAND, REGIMES, Regime
from webapp.training.starting_points import new_start
from webapp.training.survey import Choices, Survey
from webapp.training.vocabulary import choose_words

# Up to this many, all words are shown, in their own order.
FEW_WORDS = 8


def fit_labeller(
    own: Model | None, choices: Choices, survey: Survey, most_weights: int | None
) -> tuple[Fitted, Regime]:
    """The user's network or a new one, with the rows' words and classes."""
    sentiment, rng = is_sentiment(survey), np.random.default_rng(choices.seed)
    if own:
        fit = fit_own(own, survey, rng, random=choices.random, keep_names=choices.keep_names)
    else:
        origin = new_start(choices, survey, rng, sentiment=sentiment)
        fit = Fit(origin, list(range(len(survey.classes))))
    origin, known = fit.origin, fit.origin.model.lexicon
    words = choose_words(origin, survey, most_weights, sentiment=sentiment)
    lexicon = replace(
        known,
        vocabulary=words.learned + words.borrowed,
        split_unspaced=known.split_unspaced or is_unspaced("".join(survey.counts)),
    )
    network = reading(origin.model, words.learned, choices.seed)
    fitted = Fitted(
        Model(network, lexicon, origin.model.labels),
        shown=_telling(words.learned, network.layers[0].arrays["W"], survey),
        notes=origin.notes + words.notes,
        changes=fit.changes,
        paces=origin.paces,
        units=fit.units,
        neutral=words.neutral,
        names_differ=fit.names_differ,
    )
    if words.borrowed:
        fitted.borrowed = Borrowed(origin.source, [known.index[fold(w)] for w in words.borrowed])
    return fitted, BY_HAND if len(words.learned) <= SHOWN_WORDS else REGIMES[origin.readiness]


def _telling(words: list[str], vectors: Array, survey: Survey) -> list[tuple[int, str]]:
    """The words that are both common and strong."""
    if len(words) <= FEW_WORDS:
        return list(enumerate(words))
    uses = np.array([survey.counts.get(fold(word), 0) for word in words])
    order = np.argsort(-np.log1p(uses) * (vectors**2).sum(axis=1), kind="stable")
    return [(place, words[place]) for place in order[:SHOWN_WORDS].tolist()]

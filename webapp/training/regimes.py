"""How each kind of start is trained, and the plan that follows from that and the user's choices."""

import math
from typing import NamedTuple

import numpy as np

from webapp.datasets.tables import Unit
from webapp.models.model import Lexicon
from webapp.training.checkpoint import describe
from webapp.training.fitted import SHOWN_WORDS, Fitted
from webapp.training.plan import Plan, Writing
from webapp.training.starting_points import Readiness
from webapp.training.survey import Choices, Survey
from webapp.training.trainer import WORK, work

# A step takes as long as its rows are long, so beyond this length a run has fewer steps.
LONG_ROW = 100
SGD_RATE_PER_ADAM_RATE = 10
# Lines of up to so many characters have more samples, as more fit side by side.
SHORT_LINE, SHORT_SAMPLES, LONG_SAMPLES = 14, 6, 2
# A sample is cut off at this many times the lines' mean length, within these bounds.
SAMPLE_STRETCH, SAMPLE_TOKENS = 2.5, (12, 80)


class Regime(NamedTuple):
    """How a kind of start is trained, unless the user says otherwise."""

    rate: float
    steps: int
    most_epochs: int
    least_epochs: int = 2
    # The batch size for up to each number of training rows.
    batches: tuple[tuple[float, int], ...] = ((2000, 16), (math.inf, 64))
    falls: bool = False
    dropout: float = 0.0
    smoothing: float = 0.0
    # The share of a piece's work that one point on a curve may take.
    measuring: float = 1 / 6


BY_HAND = Regime(rate=0.03, steps=350, most_epochs=200)
REGIMES = {
    Readiness.UNTRAINED: Regime(rate=0.02, steps=500, most_epochs=200, falls=True),
    Readiness.TRAINED: Regime(rate=0.001, steps=200, most_epochs=10),
    Readiness.BUILT: Regime(
        rate=0.01,
        steps=600,
        most_epochs=200,
        least_epochs=3,
        batches=((800, 16), (8000, 32), (math.inf, 64)),
        falls=True,
        dropout=0.4,
        smoothing=0.1,
    ),
}
# A list is soon learned by heart, so `most_epochs` stops about where the held-out loss is lowest.
BY_LETTERS = Regime(
    rate=0.01,
    steps=1500,
    most_epochs=12,
    batches=((2000, 16), (math.inf, 32)),
    falls=True,
    dropout=0.05,
    measuring=0.5,
)
BY_WORDS = BY_LETTERS._replace(rate=0.02, steps=800, most_epochs=10, least_epochs=1, dropout=0.1)
# Few tokens, each seen very often: a handful of words, or the letters of whole sentences.
OFTEN_SEEN = BY_LETTERS._replace(rate=0.02, most_epochs=30, dropout=0.0)
TRAINED_WRITERS: dict[Unit | None, Regime] = {
    "letters": BY_LETTERS._replace(rate=0.002, steps=500, most_epochs=5, least_epochs=1),
    "words": BY_LETTERS._replace(steps=500, most_epochs=5, least_epochs=1),
}
SENTENCE_LETTERS = 25


def writing_regime(survey: Survey, tokens: int, *, trained: bool) -> Regime:
    """For a writer with so many tokens, which may have learned from other lines before."""
    if tokens <= SHOWN_WORDS:
        return OFTEN_SEEN
    if trained:
        return TRAINED_WRITERS[survey.by]
    if survey.by == "words":
        return BY_WORDS
    return OFTEN_SEEN if survey.words_per_row >= SENTENCE_LETTERS else BY_LETTERS


def plan_for(fitted: Fitted, regime: Regime, choices: Choices, survey: Survey) -> Plan:
    """Settle what the user left open."""
    network = fitted.model.network
    work_per_row = work(network, 0, 100 * survey.words_per_row) / 100
    sample = int(np.clip(WORK * regime.measuring / work_per_row, 8, 250))
    batch = min(2 * sample, next(size for rows, size in regime.batches if survey.training <= rows))
    steps = regime.steps * min(1.0, math.sqrt(LONG_ROW / survey.words_per_row))
    epochs = round(steps / math.ceil(survey.training / batch))
    rate = regime.rate
    if choices.optimiser == "sgd":
        rate = round(SGD_RATE_PER_ADAM_RATE * rate, 3)
    layers = describe(network)
    for number, pace in fitted.paces.items():
        layers[number].pace = pace
    return Plan(
        layers=layers,
        borrowed=fitted.borrowed,
        writing=_writing(fitted.model.lexicon, survey) if survey.by else None,
        optimiser=choices.optimiser,
        rate=rate,
        falls=regime.falls,
        chosen_rate=choices.rate,
        dropout=regime.dropout,
        smoothing=regime.smoothing,
        seed=choices.seed,
        epochs=choices.epochs or min(max(regime.least_epochs, epochs), regime.most_epochs),
        batch=batch,
        sample=sample,
        training=survey.training,
        held_out=survey.held_out,
    )


def _writing(lexicon: Lexicon, survey: Survey) -> Writing:
    characters = sum(len(text) for text, _ in survey.sample) / len(survey.sample)
    samples = SHORT_SAMPLES if characters <= SHORT_LINE else LONG_SAMPLES
    longest = int(np.clip(SAMPLE_STRETCH * survey.words_per_row, *SAMPLE_TOKENS))
    return Writing(lexicon.vocabulary, lexicon.tokeniser, lexicon.end, samples, longest)


def habits(plan: Plan) -> list[str]:
    """What the trainer does besides plain descent."""
    notes = []
    if plan.falls:
        notes.append("The automatic rate falls to zero over the run.")
    if plan.dropout:
        noun = Lexicon(tokeniser=plan.writing.tokeniser).noun if plan.writing else "word"
        hidden = f"{plan.dropout:.0%} of the {noun}s"
        notes.append(f"Each step hides {hidden}, against learning by heart.")
    if plan.smoothing:
        notes.append(
            f"{plan.smoothing:.0%} of each label goes to all classes, against overconfidence."
        )
    for number, layer in enumerate(plan.layers, 1):
        if layer.pace != 1:
            notes.append(f"Layer {number} ({layer.type}) learns at {layer.pace:g} times the rate.")
    return notes

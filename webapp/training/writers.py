"""The start of a network that learns to write lines."""

from collections import Counter
from dataclasses import replace

import numpy as np

from webapp import limits
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.models.model import END, Lexicon, Model
from webapp.text.words import has_words, is_unspaced
from webapp.training.fitted import Fitted, afresh, reading, room_for_words
from webapp.training.regimes import Regime, writing_regime
from webapp.training.rows import TOKENISERS
from webapp.training.survey import Choices, Survey

UNITS = 32
# The diagram has room to name so many outputs.
SHOWN_TOKENS = 8
# Up to so many tokens, a few units are enough.
FEW_TOKENS, FEW_UNITS = 12, 8
# Beyond so many tokens, each has a short vector, which leaves room for more of them.
MOST_ONE_HOT, VECTOR = 100, 16
GROWTH = 1.2


def fit_writer(
    own: Model | None, choices: Choices, survey: Survey, most_weights: int | None
) -> tuple[Fitted, Regime]:
    """The user's writer or a new one, with the lines' tokens."""
    rng = np.random.default_rng(choices.seed)
    if own is None:
        fitted = _new(choices.cell, survey, most_weights or limits.LEARNED_WEIGHTS, rng)
    else:
        fitted = _own(own, choices, survey, most_weights or _most_weights(own), rng)
    lexicon = fitted.model.lexicon
    uses = _uses(lexicon, survey)
    known = [token for token in uses if lexicon.key(token) in lexicon.index]
    if len(known) < len(uses):
        share = sum(uses[token] for token in known) / uses.total()
        fitted.notes.append(
            f"It learns the commonest {len(known):,} of the {len(uses):,} {lexicon.noun}s, "
            f"which make up {share:.0%} of the text."
        )
    commonest = [lexicon.index[lexicon.key(token)] for token in known[: SHOWN_TOKENS - 1]]
    fitted.shown = [(place, lexicon.shown(place)) for place in [*commonest, lexicon.end]]
    is_trained = own is not None and not (own.untrained or choices.random)
    return fitted, writing_regime(survey, len(lexicon.vocabulary), trained=is_trained)


def _new(cell: str, survey: Survey, most_weights: int, rng: np.random.Generator) -> Fitted:
    if cell not in CELLS:
        raise Refusal(
            "A network that writes must remember what it has written, so it needs a recurrent "
            f"cell. Use one of: {', '.join(CELLS)}."
        )
    lexicon = Lexicon(
        split_unspaced=survey.by == "words" and is_unspaced("".join(survey.counts)),
        tokeniser=TOKENISERS[survey.by],
        end_mark=END,
    )
    tokens = list(_uses(lexicon, survey))
    units = FEW_UNITS if len(tokens) <= FEW_TOKENS else UNITS
    vector = VECTOR if len(tokens) > MOST_ONE_HOT else 0
    fitting = room_for_words(_network(cell, 1, vector, units, rng), most_weights)
    tokens = tokens[: fitting - 1]
    vocabulary = [*(sorted(tokens) if survey.by == "letters" else tokens), END]
    network = _network(cell, len(vocabulary), vector, units, rng)
    model = Model(network, replace(lexicon, vocabulary=vocabulary))
    return Fitted(model, [], ["Starts from random weights, so at first it writes noise."])


def _network(cell: str, tokens: int, vector: int, units: int, rng: np.random.Generator) -> Network:
    layers: list[Layer] = [Embedding.random(tokens, vector, "linear", rng)] if vector else []
    layers.append(CELLS[cell].random(vector or tokens, units, "tanh", rng))
    layers.append(Dense.random(units, tokens, "softmax", rng))
    return Network(layers, every_step=True)


def _most_weights(model: Model) -> int:
    """As many as a new writer has, or a few more than a larger one has already."""
    grown = int(GROWTH * model.network.parameters)
    return min(max(limits.LEARNED_WEIGHTS, grown), limits.WRITER_WEIGHTS)


def _own(
    model: Model, choices: Choices, survey: Survey, most_weights: int, rng: np.random.Generator
) -> Fitted:
    """It keeps its tokens and gains the lines'. Where not all fit, the lines' come first."""
    own, noun = model.lexicon, model.lexicon.noun
    used = [_as_known(own, token) for token in _uses(own, survey)]
    wanted = list(dict.fromkeys([own.end_mark, *used, *own.vocabulary]))
    fitting = set(wanted[: room_for_words(model.network, most_weights)])
    kept = [token for token in own.vocabulary if token in fitting]
    new = [token for token in used if token in fitting and own.key(token) not in own.index]
    network = reading(model, kept + new, choices.seed)
    network.layers[-1] = _outputs(model, kept, len(new))
    notes = ["Starts from your network’s own weights, edits included."]
    if choices.random:
        network = afresh(network, rng)
        notes = ["Starts from random weights, in the shape of your network."]
    if new:
        notes.append(f"It gains {len(new):,} of the lines’ {noun}s.")
    fitted = Fitted(Model(network, replace(own, vocabulary=kept + new)), [], notes)
    if len(kept) < len(own.vocabulary):
        fitted.changes.append(
            f"A run can learn {most_weights:,} weights, so the copy that is trained would keep "
            f"{len(kept):,} of your network’s {len(own.vocabulary):,} {noun}s."
        )
    return fitted


def _as_known(lexicon: Lexicon, token: str) -> str:
    """A token as the lexicon spells it."""
    place = lexicon.index.get(lexicon.key(token))
    return token if place is None else lexicon.vocabulary[place]


def _outputs(model: Model, kept: list[str], new: int) -> Layer:
    """The output layer for the tokens that are kept, and for new ones, which start as rare."""
    lexicon, last = model.lexicon, model.network.layers[-1]
    places = [lexicon.index[lexicon.key(token)] for token in kept]
    W, b = last.arrays["W"], last.arrays["b"]
    places += [int(b.argmin())] * new
    return replace(last, arrays={"W": W[:, places], "b": b[places]})


def _uses(lexicon: Lexicon, survey: Survey) -> Counter[str]:
    """How often each token occurs, commonest first. “Cafe” counts for a commoner “café”."""
    spelling: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for token in sorted(sorted(survey.counts), key=survey.counts.__getitem__, reverse=True):
        is_read = lexicon.tokeniser != "words" or has_words(token)
        if is_read and lexicon.key(token) != lexicon.key(lexicon.end_mark):
            uses[spelling.setdefault(lexicon.key(token), token)] += survey.counts[token]
    return Counter(dict(uses.most_common()))

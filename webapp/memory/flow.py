"""The gradient's way back along a sentence, in networks that have learned nothing yet."""

from dataclasses import dataclass
from functools import lru_cache

from webapp import limits
from webapp.engine.values import Array
from webapp.memory.task import VOCABULARY, Start
from webapp.runs.fate import Fate
from webapp.runs.influence import gradient_sizes

OTHER_SEEDS = 4


@dataclass(frozen=True)
class Flow:
    """The gradient's length at each word over that at the last, and the same for other seeds."""

    start: Start
    shares: Array
    others: list[Array]

    @classmethod
    def of(cls, start: Start, sentence: str, other_seeds: int = OTHER_SEEDS) -> Flow:
        """With the seeds that follow its own."""
        seeds = [(start.seed + k) % (limits.SEED + 1) for k in range(other_seeds + 1)]
        shares, *others = (_shares(start._replace(seed=seed), sentence) for seed in seeds)
        return cls(start, shares, others)

    @property
    def arriving(self) -> float:
        """The share that reaches the first word."""
        return float(self.shares[0])

    @property
    def fate(self) -> Fate:
        """Of the gradient that reaches the first word."""
        return Fate.of(self.arriving)


# A slider moves one kind of cell, and the others are asked for again.
@lru_cache(maxsize=128)
def _shares(start: Start, sentence: str) -> Array:
    run = start.network().read([[VOCABULARY.index(word) for word in sentence.split()]])
    # The other label would only multiply every gradient by one number.
    run.backward(run.loss([1]))
    sizes = gradient_sizes(run)
    shares: Array = sizes / sizes[-1]
    return shares

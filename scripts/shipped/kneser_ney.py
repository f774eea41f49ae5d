"""The writers' baseline: counts of pairs or triples, with interpolated Kneser-Ney smoothing."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from scripts.shipped.writers import Marked

Gram = tuple[int, ...]
DISCOUNTS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def grams(texts: Iterable[Marked], length: int) -> Counter[Gram]:
    """Every run of so many tokens that ends in a known one. End marks pad a text's start."""
    counts: Counter[Gram] = Counter()
    for text in texts:
        padded = text[:1] * (length - 2) + text
        runs = (tuple(padded[k : k + length]) for k in range(len(text) - 1))
        counts.update(run for run in runs if run[-1] >= 0)
    return counts


def best_loss(seen: Counter[Gram], unseen: Counter[Gram], vocabulary: int) -> float:
    """Nats for each unseen token, at the discount that suits the unseen text best."""
    runs, times = list(unseen), list(unseen.values())
    return min(
        float(np.average(-np.log(chances(seen, runs, vocabulary, discount)), weights=times))
        for discount in DISCOUNTS
    )


def chances(
    seen: Counter[Gram], runs: Sequence[Gram], vocabulary: int, discount: float
) -> list[float]:
    """The probability of each run's last token, given those before it."""
    if not runs[0]:
        return [1 / vocabulary] * len(runs)
    # A shorter run counts once for each different token that came before it.
    shorter = Counter(run[1:] for run in seen)
    fallbacks = chances(shorter, [run[1:] for run in runs], vocabulary, discount)
    followers = Counter(run[:-1] for run in seen)
    totals: Counter[Gram] = Counter()
    for run, count in seen.items():
        totals[run[:-1]] += count

    def chance(run: Gram, fallback: float) -> float:
        context = run[:-1]
        if not totals[context]:
            return fallback
        set_aside = discount * followers[context]
        return (max(seen[run] - discount, 0) + set_aside * fallback) / totals[context]

    return [chance(*pair) for pair in zip(runs, fallbacks, strict=True)]

"""Sentences of different lengths as one batch, with no padding to compute."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from webapp.engine.values import Indices, Words


class Batch(NamedTuple):
    """The words of all sentences in one list, longest sentence first."""

    # Row k is sentence order[k].
    order: Indices
    lengths: Indices
    # For each word: its place in the vocabulary, or -1, and its sentence's row.
    ids: Indices
    rows: Indices

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> Batch:
        """Each sentence needs at least one word."""
        lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        order = (-lengths).argsort(kind="stable")
        lengths = lengths[order]
        words = chain.from_iterable([sentences[k] for k in order.tolist()])
        ids = np.fromiter(words, np.intp, lengths.sum())
        return cls(order, lengths, ids, np.arange(len(order)).repeat(lengths))

    def counts(self, vocabulary: int) -> Words:
        """A row of word counts for each sentence."""
        return Words(0, self.ids, (len(self.order), vocabulary), self.rows)

    def by_step(self) -> tuple[Indices, list[int]]:
        """The words step after step, and how many sentences are running at each step.

        All sentences end together, so a shorter one joins later, in the next free row.
        """
        ends = self.lengths.cumsum()
        steps = np.arange(len(self.ids)) + (self.lengths[0] - ends)[self.rows]
        running = np.bincount(steps)
        first_of_step = running.cumsum() - running
        ids = np.empty_like(self.ids)
        ids[first_of_step[steps] + self.rows] = self.ids
        return ids, running.tolist()


def step_slices(sizes: list[int]) -> list[slice]:
    """Where each step's rows lie, when the steps lie one after the other."""
    return [slice(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]


def rows_by_sentence(sizes: list[int]) -> list[Indices]:
    """Where each sentence's rows lie among those of all steps, from its first word to its last."""
    running = np.array(sizes)
    first_of_step = running.cumsum() - running
    return [first_of_step[running > row] + row for row in range(sizes[-1])]


def mirrored(sizes: list[int]) -> Indices:
    """The order of those rows that turns every sentence round. It also turns them back."""
    order = np.empty(sum(sizes), np.intp)
    for rows in rows_by_sentence(sizes):
        order[rows] = rows[::-1]
    return order

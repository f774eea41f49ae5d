"""Random choices that a seed fixes for good."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import count


class Dice:
    """SHA-256 of a key and a counter. NumPy and `random` may change their streams; this cannot."""

    def __init__(self, key: str) -> None:
        self._rolls = (int(sha256(f"{key}/{k}".encode()).hexdigest(), 16) for k in count())

    def pick[T](self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[next(self._rolls) % len(options)]

    def shuffled[T](self, options: Sequence[T]) -> list[T]:
        """All the options, in some order."""
        return sorted(options, key=lambda _: next(self._rolls))

    def matrix(self, rows: int, columns: int, options: Sequence[float]) -> list[list[float]]:
        """A matrix filled with the options."""
        return [[self.pick(options) for _ in range(columns)] for _ in range(rows)]

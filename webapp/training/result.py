"""A finished run's accuracy in words, beside what guessing would score."""

import math
from collections import Counter
from typing import Annotated

import msgspec
from msgspec import Meta

from webapp.bidi import isolated
from webapp.errors import Refusal
from webapp.training.checkpoint import DAMAGED
from webapp.training.plan import Count


class Checked(msgspec.Struct):
    """The true class and the favoured class of each row that was checked at the end."""

    classes: list[str]
    answers: Annotated[list[tuple[Count, Count]], Meta(min_length=1)]
    held_out: bool


class Result(msgspec.Struct):
    """`guessing` is the share that always giving the commonest class gets right."""

    right: int
    rows: int
    guessing: float
    headline: str
    comparison: str
    # Whether it beats guessing by more than luck would.
    learned: bool


def judge(checked: Checked) -> Result:
    """Luck is one standard error of the guesser’s score."""
    rows = len(checked.answers)
    right = sum(target == favoured for target, favoured in checked.answers)
    ((commonest, guessed),) = Counter(target for target, _ in checked.answers).most_common(1)
    if commonest >= len(checked.classes):
        raise Refusal(DAMAGED)
    guessing = guessed / rows
    guesser = f"always guessing the commonest class, “{isolated(checked.classes[commonest])}”"
    learned = right > guessed + math.sqrt(rows * guessing * (1 - guessing))
    if learned:
        comparison = f"{guesser[0].upper()}{guesser[1:]}, gets {guessing:.1%}."
    elif right > guessed:
        comparison = f"That is hardly better than {guesser}, which gets {guessing:.1%}."
    else:
        comparison = f"That is no better than {guesser}, which gets {guessing:.1%}."
    among = "held-out rows" if checked.held_out else "training rows, as too few can be held out"
    headline = f"{right / rows:.1%} right: {right:,} of {rows:,} {among}."
    return Result(right, rows, guessing, headline, comparison, learned)

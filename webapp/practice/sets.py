"""A seed's questions. Links and printed sheets rely on them: keep the order and the rolls."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count

from webapp.practice import choices, family, gates, sizes, sums, vanishing, writing
from webapp.practice.dice import Dice
from webapp.practice.question import Question

KINDS: list[Callable[[Dice], Question]] = [
    partial(sums.layer_output, activation="relu", units=2),
    sizes.dense_shape,
    sizes.dense_count,
    choices.dense_formula,
    choices.output_layer,
    partial(sums.layer_output, activation="sigmoid", units=1),
    choices.recurrent_formula,
    sizes.recurrent_shape,
    partial(sums.next_state, activation="relu"),
    partial(sums.next_state, activation="tanh"),
    sizes.recurrent_count,
    choices.backward_needs,
    gates.forget_gate,
    gates.cell_state,
    vanishing.gradient_left,
    sizes.lstm_count,
    writing.at_a_temperature,
    writing.mean_loss,
    family.stack_count,
    family.both_ways_count,
]


@lru_cache(maxsize=512)
def question(seed: int, number: int) -> Question:
    """Question `number`, from 1: the first drawn whose mistakes can all be told apart."""
    drawn = (KINDS[number - 1](Dice(f"{seed}/{number}/{attempt}")) for attempt in count())
    return next(candidate for candidate in drawn if candidate.is_telling)


def questions(seed: int) -> list[Question]:
    """The whole set."""
    return [question(seed, number) for number in range(1, len(KINDS) + 1)]

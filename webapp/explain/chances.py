"""What the bars over a step show."""

import numpy as np

from webapp.engine.sampling import tempered
from webapp.engine.values import Array
from webapp.explain.story import Story
from webapp.runs.writing import Origin

# The name of the beat in which the next token is drawn, or is read from what was typed.
NEXT_TOKEN = "next token"


def place_written(story: Story, step: int) -> int | None:
    """Where the token after this step stands among those written, if it is one of them."""
    following = story.run.following
    if step > len(following) or following[step - 1].origin is Origin.TYPED:
        return None
    return step - story.run.typed - 1


def is_tempered(story: Story, step: int) -> bool:
    """Whether the temperature reshapes a step's bars. At 0 they stay, and the longest is taken."""
    return place_written(story, step) is not None and story.recipe.temperature not in (0, 1)


def chances(story: Story, step: int) -> Array:
    """Each class's probability. Where a token is drawn, the temperature has reshaped them."""
    answer = story.run.answers[step - 1]
    p: Array = answer.data[0]
    if is_tempered(story, step):
        p = tempered(answer.inputs[0].data, story.recipe.temperature)[0]
    return np.array([1 - p[0], p[0]]) if len(p) < story.run.classes else p

"""What a reader must know to trust a run's numbers. Whatever shows the run shows these with it."""

import msgspec

from webapp.drawing.wording import count
from webapp.explain.story import Story


class Badge(msgspec.Struct):
    """A few words, and a name that stays the same if they change."""

    name: str
    text: str


def badges(story: Story) -> list[Badge]:
    """Each way in which the run is not that of a trained model as it was stored, from zeros."""
    found = []
    if story.run.model.untrained:
        found.append(Badge("untrained", "Untrained: random weights"))
    if story.recipe.edits:
        found.append(Badge("edited", count(len(story.recipe.edits), "edit")))
    if story.recipe.cut and story.run.recurrent:
        found.append(Badge("loop-cut", "Loop cut"))
    if any(state.any() for state in story.run.first_state.values()):
        found.append(Badge("first-state", "First state set"))
    steps = story.run.model.lexicon.preprocessing
    if steps and steps.mask is not None and not story.run.model.lexicon.vocabulary:
        found.append(Badge("masked", f"Rows of {steps.mask:g} are skipped"))
    if story.run.following and story.recipe.write and story.recipe.temperature != 1:
        found.append(Badge("tempered", f"Temperature {story.recipe.temperature:g}"))
    return found

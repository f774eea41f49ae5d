"""What is said of the parts of a sentence that the network cannot read."""

from webapp.drawing.wording import listing
from webapp.explain.story import Story
from webapp.text.faces import faces


def did_you_mean(story: Story) -> str:
    """The nearest known spellings, if there are any."""
    if not story.spellings:
        return ""
    return f"Did you mean {listing(list(story.spellings.values()), 2)}?"


def in_their_place(story: Story) -> str:
    """What the network gets for unknown words."""
    row = next((token.index for token in story.words if token.status == "unknown"), -1)
    return "zeros" if row < 0 else f"index {row:,}"


def dropped_faces(story: Story) -> str:
    """A remark on faces such as :), if the sentence has any."""
    lexicon = story.run.model.lexicon
    drops = story.words and lexicon.tokeniser == "words" and not lexicon.preprocessing
    typed = list(faces(story.recipe.sentence or "")) if drops else []
    if not typed:
        return ""
    lost = f"Punctuation is dropped, so the network never sees {listing(typed, 2)}."
    if known := [story.spellings[face] for face in typed if face in story.spellings]:
        return f"{lost} It does know {listing(known, 2)}."
    return lost

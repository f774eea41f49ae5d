"""What fills the gaps of many captions: a word, a class, a unit."""

from webapp.drawing.wording import percent, quote, shortened
from webapp.engine.values import Array
from webapp.explain.moment import Moment
from webapp.explain.stage.painter import MOST_TAGS
from webapp.explain.stage.plan import numbers_every_unit
from webapp.explain.story import Story
from webapp.runs.predictions import Prediction

LONGEST_NAME = 18


def word_at(story: Story, step: int) -> str:
    """The word of a step in quotation marks, or else its row."""
    return quote(story.words[step - 1].word, 16) if story.words else f"row {step}"


def subject(moment: Moment) -> str:
    """What the beat's step reads."""
    return word_at(moment.story, moment.beat.step)


def class_name(story: Story, index: int) -> str:
    """A class's label. One such as “5” would run into the numbers beside it, so it is quoted."""
    label = story.run.model.label(index)
    return shortened(label, LONGEST_NAME) if label[:1].isalpha() else quote(label, LONGEST_NAME)


def chance(story: Story, index: int, p: float) -> str:
    """`62% positive`."""
    return f"{percent(p)} {class_name(story, index)}"


def standing_at(story: Story, prediction: Prediction) -> str:
    """A prediction as the chance of the class that the answer so far follows."""
    return chance(story, prediction.followed, prediction.probabilities[prediction.followed])


def numbered_units(moment: Moment) -> list[int]:
    """The units of the open step whose numbers are on the stage, the one that moves most first."""
    movers = moment.story.course.movers(moment.beat.step)
    if moment.story.cell.gates and not numbers_every_unit(moment):
        return movers[:1]
    return movers[:MOST_TAGS]


def strongest(moment: Moment, scores: Array) -> int:
    """The numbered unit with the highest score."""
    return max(numbered_units(moment), key=lambda unit: scores[unit])


def numbers(moment: Moment, name: str) -> Array:
    """One of the step's values, unit by unit."""
    row: Array = moment.value(name).data[0]
    return row


def old_numbers(moment: Moment, name: str) -> Array:
    """The same of the step before."""
    row: Array = moment.previous(name).data[0]
    return row

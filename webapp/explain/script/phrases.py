"""What fills the gaps of many captions: a word, a class, a unit."""

from webapp.drawing.wording import percent, quote, shortened
from webapp.engine.values import Array
from webapp.explain.moment import Moment
from webapp.explain.stage.painter import MOST_TAGS
from webapp.explain.stage.plan import numbers_every_unit
from webapp.explain.story import Story
from webapp.models.model import END, START
from webapp.runs.predictions import Prediction

LONGEST_NAME = 18
# Of what has been read, so many words or letters are quoted.
RECENT = {"word": 3, "letter": 12}
_SPOKEN = {START: "the start mark", END: "the end mark", " ": "the space", "␣": "the space"}


def word_at(story: Story, step: int) -> str:
    """The word of a step in quotation marks, or else its row."""
    if not story.words:
        return f"row {step}"
    word = story.words[step - 1].word
    return _SPOKEN.get(word) or quote(word, 16)


def subject(moment: Moment) -> str:
    """What the beat's step reads."""
    return word_at(moment.story, moment.beat.step)


def reads_input(moment: Moment) -> bool:
    """Whether the layer in view takes the network's input, rather than another layer's state."""
    run = moment.story.run
    return run.model.network.level(moment.shown_pass.layer) == 1


def incoming(moment: Moment) -> str:
    """What enters the layer in view."""
    return subject(moment) if reads_input(moment) else "the state from below"


def input_noun(moment: Moment) -> str:
    """The same as one general word."""
    return moment.story.noun if moment.story.words and reads_input(moment) else "input"


def quoted_steps(story: Story, steps: range, most: int) -> str:
    """The last few words that a pass has read, in the sentence's order."""
    words = [story.words[step - 1].word for step in steps]
    words = [word for word in words if word != START]
    if not words:
        return _SPOKEN[START]
    recent, joined = words[-most:], story.run.model.lexicon.joined
    if steps.step < 0:
        return quote(joined(recent[::-1]) + (" …" if len(words) > most else ""), 28)
    return quote(("… " if len(words) > most else "") + joined(recent), 28)


def already_read(moment: Moment) -> str:
    """What the pass in view took in before this step."""
    story, steps = moment.story, moment.shown_pass.steps
    if not story.words:
        return "the earlier rows" if steps.step > 0 else "the later rows"
    return quoted_steps(story, steps[: steps.index(moment.beat.step)], RECENT[story.noun])


def class_name(story: Story, index: int) -> str:
    """A class's label. One such as “5” would run into the numbers beside it, so it is quoted."""
    model = story.run.model
    label = model.label(index) if model.labels else model.class_name(index)
    if model.writes:
        shown = model.lexicon.shown(index, END)
        return _SPOKEN.get(shown) or quote(shown, LONGEST_NAME)
    return shortened(label, LONGEST_NAME) if label[:1].isalpha() else quote(label, LONGEST_NAME)


def chance(story: Story, index: int, p: float) -> str:
    """`62% positive`."""
    return f"{percent(p)} {class_name(story, index)}"


def standing_at(story: Story, prediction: Prediction) -> str:
    """A prediction as the chance of the class that the answer so far follows."""
    return chance(story, prediction.followed, prediction.probabilities[prediction.followed])


def numbered_units(moment: Moment) -> list[int]:
    """The units of the open step whose numbers are on the stage, the one that moves most first."""
    movers = moment.story.course.movers(moment.shown_pass.layer, moment.beat.step)
    if moment.cell.gates and not numbers_every_unit(moment):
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

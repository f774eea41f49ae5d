"""Which data a network of the user's own can be trained on."""

import msgspec

from webapp.datasets.tables import Task, Unit
from webapp.errors import Refusal
from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.models.model import Model

# A network that knows more words than this is not one for the five-word phrases.
LECTURE_WORDS = 6


class Suited(msgspec.Struct):
    """A network's task, the built-in set or list for it, and what a writer writes by."""

    task: Task
    name: str
    by: Unit | None = None


def suited(recipe: Recipe) -> Suited:
    """By what the network is, whatever it is called."""
    model = model_of(recipe).model
    by = unit_of(model)
    words = len(model.lexicon.vocabulary)
    if by == "letters":
        return Suited("write", "names", by)
    if by == "words":
        return Suited("write", "sentences" if words - 1 > LECTURE_WORDS else "phrases", by)
    if len(model.labels) > 2:
        return Suited("label", "three-classes")
    return Suited("label", "reviews" if words > LECTURE_WORDS else "lecture")


def unit_of(model: Model) -> Unit | None:
    """What a network writes by; None if it labels. One that does neither is refused."""
    if model.writes:
        return "letters" if model.lexicon.tokeniser == "letters" else "words"
    if model.lexicon.preprocessing or model.network.depends_on_length:
        raise Refusal(
            "Train cannot teach this network: it reads text in its own notebook’s way. "
            "Go on training it in that notebook, and open it here again."
        )
    if model.network.every_step:
        raise Refusal(
            "Train cannot teach this network: it gives an answer at every step, as a tagger does, "
            "and a row here has one label for the whole sentence. Train a network that answers "
            "once, at the end, or one that writes."
        )
    return None


def check_suits(model: Model, by: Unit | None) -> None:
    """Refuse data for another task than the network's."""
    own = unit_of(model)
    if own == by:
        return
    if own is None:
        cause, cure = "labels sentences, and does not write", "Give it labelled rows"
    elif by is None:
        cause, cure = "writes, and does not label", "Give it a list to write"
    else:
        cause, cure = f"writes by {own}, but the list is read by {by}", f"Choose {own}"
    raise Refusal(f"Your network {cause}. {cure}, or choose another kind of network.")

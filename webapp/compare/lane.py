"""One recurrent model's way through a sentence, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from webapp.drawing.wording import factor, listing, number, percent, quote
from webapp.engine.values import Array
from webapp.explain.recipe import Recipe
from webapp.explain.running import run_recipe
from webapp.explain.verdicts import verdict
from webapp.models.model import Model
from webapp.runs.checked import CheckedRun
from webapp.runs.course import TURNING
from webapp.runs.influence import SLIGHT, gradient_sizes, influence
from webapp.runs.predictions import assumed_targets, outputs_so_far, predictions


@dataclass
class Lane:
    """Each array has an entry for every word that was read."""

    title: str
    run: CheckedRun
    # The first unit of a sigmoid, or the class that leads in the end.
    course: Array
    influence: Array
    # Relative to the last word's. Empty when there is no loss, or no gradient to compare with.
    gradients: Array

    def caption(self) -> tuple[str, str]:
        """The verdict, and the word that it rests on most."""
        run, last = self.run, float(self.course[-1])
        value = percent(last) if run.classes else number(last)
        headline = f"{quote(verdict(predictions(run)[0]), 22)}: {quantity(run)} is {value}."
        step = int(np.abs(self.influence).argmax())
        change = float(self.influence[step])
        reason = self._without_a_needed_word()
        if abs(change) >= SLIGHT:
            reason = (
                f"Without word {run.places[step] + 1}, {quote(run.words[step].word, 14)}, "
                f"it would be {number(abs(change))} {'lower' if change > 0 else 'higher'}."
            )
        if unknown := [token.word for token in run.words if token.status == "unknown"]:
            reason += f" Unknown: {listing(unknown, 1)}."
        return headline, reason

    def _without_a_needed_word(self) -> str:
        """A word can set an answer that the network would also have come to without it."""
        moves = np.abs(np.diff(self.course, prepend=0.5))
        step = int(moves.argmax())
        if self.run.classes != 2 or moves[step] < TURNING:
            return "No single word changes that."
        word = f"word {self.run.places[step] + 1}, {quote(self.run.words[step].word, 14)}"
        return f"It moves most on {word}, though it would end the same without any one word."


def quantity(run: CheckedRun) -> str:
    """What a line over the words measures."""
    if run.classes < 2:
        return "the output"
    index = int(run.outputs[0].argmax()) if run.outputs.shape[1] > 1 else 1
    return f"P({quote(run.model.class_name(index), 14)[1:-1]})"


def follow(title: str, model: Model, sentence: str) -> Lane:
    """Run a recurrent model forward and backward."""
    run, gradients = run_recipe(Recipe(sentence=sentence), model), np.zeros(0)
    run.check_drawable(None)
    if targets := assumed_targets(run, []):
        run.backward(run.checked_loss(targets))
        sizes = gradient_sizes(run)
        with np.errstate(all="ignore"):
            gradients = sizes / sizes[-1] if sizes[-1] else gradients
    course = outputs_so_far(run)[:, run.outputs[0].argmax()]
    return Lane(title, run, course, influence(run), gradients)


def reach_caption(lanes: list[Lane]) -> str:
    """How much of each gradient comes back to the first word."""
    shares = [
        f"{quote(lane.title)[1:-1]} {_times(float(lane.gradients[0]))}"
        for lane in lanes
        if len(lane.gradients)
    ]
    if not shares:
        return "There is no gradient: that takes a known word, and an output that is a probability."
    if all(lane.run.steps == 1 for lane in lanes):
        return "With one word, the gradient has no way to travel. Try a longer sentence."
    return f"From the last word back to the first: {', '.join(shares)}."


def _times(share: float) -> str:
    return factor(share) if np.isfinite(share) else "more than a computer can hold"

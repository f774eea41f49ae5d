"""A whole run in one process: the steps that the page takes through the API, in the same order."""

from collections.abc import Iterator

from webapp.datasets.labelled import Labelled
from webapp.models.model import Lexicon, Model
from webapp.training import rows
from webapp.training.origins import Choices, Survey
from webapp.training.start import MOST_WEIGHTS, finish, start
from webapp.training.trainer import Piece, advance


class Training:
    """Go through `pieces()`, then take `model()` and `right`."""

    def __init__(self, data: Labelled, choices: Choices, most_weights: int = MOST_WEIGHTS) -> None:
        self.choices, self.most_weights = choices, most_weights
        split = rows.split(data.texts, data.targets)
        order = split.training + split.held_out
        texts = [data.texts[row] for row in order]
        self.survey = Survey(
            data.classes,
            len(split.training),
            len(split.held_out),
            rows.count(texts[: len(split.training)]),
            list(rows.count(texts[len(split.training) :])),
            [(data.texts[row], data.targets[row]) for row in split.sample],
        )
        self.run = start(choices, self.survey, most_weights)
        sentences = rows.encode(Lexicon(self.run.vocabulary, self.run.stop_words), texts)
        self.examples = {k: (sentences[k], data.targets[row]) for k, row in enumerate(order)}
        # Whether each checked row got its own label.
        self.right: list[bool] = []

    def pieces(self) -> Iterator[Piece]:
        """Train, and report after each piece of work."""
        while self.run.progress.task < self.run.tasks:
            piece = advance(self.run.plan, self.run.progress, self.examples)
            self.run.progress = piece.progress
            self.right += [a.favoured == self.examples[a.row][1] for a in piece.answers]
            yield piece

    def model(self, name: str) -> Model:
        """The model as it stands."""
        return finish(self.choices, self.survey, self.run, name, self.most_weights)

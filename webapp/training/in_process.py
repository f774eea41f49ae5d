"""A whole run in one process: the steps that the page takes through the API, in the same order."""

from collections.abc import Iterator

from webapp.datasets.examples import Examples
from webapp.models.model import Model
from webapp.training import rows
from webapp.training.plan import Writing
from webapp.training.result import Checked, Result, judge
from webapp.training.start import finish, start
from webapp.training.survey import Choices, Survey
from webapp.training.trainer import Answer, Measurement, WorkDone, advance
from webapp.training.writing_result import WritingResult, Written, judge_writing


class Training:
    """Go through `pieces()`, then take `model()` and `result()` or `writing_result()`."""

    def __init__(self, data: Examples, choices: Choices, most_weights: int | None = None) -> None:
        self.split = split = rows.split(data.texts, data.targets)
        survey = Survey(
            classes=data.classes,
            training=len(split.training),
            held_out=len(split.held_out),
            counts=rows.count([data.texts[row] for row in split.training], data.by),
            sample=[(data.texts[row], data.targets[row]) for row in split.sample],
            by=data.by,
        )
        self.run = start(choices, survey, most_weights)
        order = split.training + split.held_out
        sentences = rows.encode(self.run.lexicon(), [data.texts[row] for row in order])
        targets = [self.run.units[data.targets[row]] for row in order]
        self.examples = dict(enumerate(zip(sentences, targets, strict=True)))
        self._answers: list[Answer] = []
        self._measurements: list[Measurement] = []

    def pieces(self) -> Iterator[WorkDone]:
        """Train, and report after each piece of work."""
        while self.run.progress.task < self.run.tasks:
            piece = advance(self.run.plan, self.run.progress, self.examples)
            self.run.progress = piece.progress
            self._answers += piece.answers
            self._measurements += piece.measurements
            yield piece

    def model(self, name: str) -> Model:
        """The model as it stands."""
        return finish(self.run, name)

    def result(self) -> Result:
        """How the finished model labels."""
        answers = [(self.examples[answer.row][1], answer.favoured) for answer in self._answers]
        return judge(Checked(self.run.classes, answers, bool(self.run.plan.held_out)))

    def writing_result(self, writing: Writing) -> WritingResult:
        """How the finished model writes."""
        lines, training = [line for line, _ in self.examples.values()], self.run.plan.training
        written = Written(writing, lines[:training], lines[training:], self._measurements)
        return judge_writing(written)

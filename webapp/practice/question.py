"""What a question is made of, and how an answer to it is marked."""

import re
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

import msgspec

from webapp.errors import Refusal
from webapp.practice.display import prose
from webapp.practice.scene import Scene
from webapp.text.matrices import parse_number

Form = Literal["numbers", "count", "shape", "choice"]
Answer = list[float]
# Further apart than two roundings to one decimal, so that nothing typed can match both answers.
APART = 0.15
_SHAPE = re.compile(r"[(\[]?\s*(\d{1,6})\s*(?:[x×✕*,;\s]|by)\s*(\d{1,6})\s*[)\]]?", re.IGNORECASE)


class Mistake(NamedTuple):
    """The answer that a known slip leads to, and what to tell whoever gives it."""

    answer: Answer
    advice: str


class Mark(msgspec.Struct):
    """Whether an answer is right, and feedback as HTML."""

    right: bool
    feedback: str


@dataclass(kw_only=True)
class Question:
    """In its texts, maths stands between dollar signs. `given`, `working` and `sketch` are HTML."""

    title: str
    text: str
    form: Form
    answer: Answer
    mistakes: list[Mistake]
    hint: str
    reason: str
    scene: Scene
    given: str = ""
    working: list[str] = field(default_factory=list)
    sketch: str = ""
    choices: list[str] = field(default_factory=list)
    # The boxes' labels, where the answer's numbers are not one for each unit.
    labels: list[str] = field(default_factory=list)

    @property
    def is_telling(self) -> bool:
        """Whether the right answer and each mistake can all be told apart."""
        answers = [self.answer, *(mistake.answer for mistake in self.mistakes)]
        return all(
            any(abs(a - b) > APART for a, b in zip(*pair, strict=True))
            for pair in combinations(answers, 2)
        )

    @property
    def boxes(self) -> list[str]:
        """The label of each box to fill in."""
        if self.labels:
            return self.labels
        if self.form == "numbers" and len(self.answer) > 1:
            return [f"Unit {k}" for k in range(1, len(self.answer) + 1)]
        return [{"shape": "Rows × columns", "count": "Parameters"}.get(self.form, "Answer")]

    def mark(self, typed: list[str]) -> Mark:
        """Judge what was typed in the boxes. A choice comes as its place, from 0."""
        given = self._read(typed)
        if all(agreed := self._agreement(given, self.answer)):
            return Mark(True, prose(f"That’s it. {self.reason}"))
        for mistake in self.mistakes:
            if all(self._agreement(given, mistake.answer)):
                return Mark(False, prose(f"Not yet. {mistake.advice}"))
        partly = self.form == "numbers" and any(agreed)
        opening = f"{self.boxes[agreed.index(True)]} is right." if partly else "Not yet."
        return Mark(False, prose(f"{opening} {self.hint}"))

    def _read(self, typed: list[str]) -> Answer:
        if len(typed) != len(self.boxes) or not all(text.strip() for text in typed):
            raise Refusal("Pick an answer first." if self.choices else "Fill in each box first.")
        if self.form != "shape":
            return [parse_number(*pair) for pair in zip(typed, self.boxes, strict=True)]
        if not (match := _SHAPE.fullmatch(typed[0].strip()[:40])):
            raise Refusal(f"“{typed[0][:24]}” is not a shape. Write rows × columns, such as 7x9.")
        return [float(size) for size in match.groups()]

    def _agreement(self, given: Answer, exact: Answer) -> list[bool]:
        """A computed number may be off by 0.01, or be rounded to one decimal."""
        slack = 0.0101 if self.form == "numbers" else 0.0
        pairs = zip(given, exact, strict=True)
        return [abs(a - b) <= slack or a == round(b, 1) for a, b in pairs]

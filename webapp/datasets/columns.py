"""Which column holds the sentences, and which could hold the labels."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from webapp import limits
from webapp.datasets.header import names_labels, names_text, surely_names_labels
from webapp.datasets.labels import is_figure, is_number, spell
from webapp.datasets.tables import Row, sample_of, shortened, tallies

# In a table no longer than this, every row may have a label of its own.
_TINY = 8
_LONGEST_LABEL_WORDS = 8


@dataclass
class Column:
    """A column, judged on a sample of the rows. It has no `title` without a header."""

    place: int
    title: str
    values: Counter[str]
    rows: int

    @property
    def name(self) -> str:
        """What the page and the messages call it."""
        return shortened(self.title) or f"Column {self.place + 1}"

    @cached_property
    def wordiness(self) -> int:
        """Spaces count most: addresses and ids are long too."""
        texts = [text for text in self.values if not is_figure(text)]
        return sum(sum(map(str.isalpha, text)) + 20 * text.count(" ") for text in texts)

    @property
    def is_nearly_all_different(self) -> bool:
        """As row numbers, times, names and sentences are."""
        total = self.values.total()
        lone = sum(1 for count in self.values.values() if count == 1)
        if total > _TINY:
            return lone > total / 2
        counts_rows = lone == total > 2 and all(map(is_number, self.values))
        return counts_rows and not names_labels(self.title)

    @property
    def may_hold_text(self) -> bool:
        """Whether it has anything but numbers and times."""
        return not all(map(is_figure, self.values))

    @property
    def may_hold_labels(self) -> bool:
        """Whether it sorts the rows into classes, or is named as if it did."""
        if not self.values or self.is_nearly_all_different:
            return False
        if names_labels(self.title):
            return True
        total = self.values.total()
        prose = sum(
            n for text, n in self.values.items() if len(text.split()) > _LONGEST_LABEL_WORDS
        )
        moments = sum(
            n for text, n in self.values.items() if is_figure(text) and not is_number(text)
        )
        sparse = total < self.rows / (5 if self.title else 2)
        return not sparse and prose + moments < total / 2

    def examples(self, most: int = 4) -> str:
        """Its commonest values."""
        listed = [shortened(value, 20) for value, _ in self.values.most_common(most)]
        if len(self.values) > most:
            listed.append("…")
        return ", ".join(listed)


def describe(rows: list[Row], titles: list[str]) -> list[Column]:
    """A column for each title."""
    sample = sample_of(rows)
    values = tallies(sample)
    values += [Counter() for _ in titles[len(values) :]]
    return [Column(k, title, values[k], len(sample)) for k, title in enumerate(titles)]


def text_column(columns: list[Column]) -> Column:
    """The wordiest, unless another with a fair share of the words is named as the text."""
    most = max(column.wordiness for column in columns)
    named = [c for c in columns if names_text(c.title) and c.wordiness > most / 5]
    others = [c for c in columns if not (names_labels(c.title) and c.may_hold_labels)]
    return max(named or others or columns, key=lambda column: column.wordiness)


def label_columns(columns: list[Column], rows: list[Row]) -> list[Column]:
    """The columns that could hold the labels. Only a name sets one above the others."""
    possible = [column for column in columns if column.may_hold_labels]
    possible = [column for column in possible if len(column.values) <= limits.CLASSES] or possible
    named = [column for column in possible if names_labels(column.title)]
    varied = [column for column in possible if len(column.values) > 1]
    if exact := [column for column in named if spell(column.title) == "label"]:
        return exact
    if len(named) == 1 and (surely_names_labels(named[0].title) or not varied):
        return named
    return _without_twins(varied or possible[-1:], sample_of(rows))


def _without_twins(columns: list[Column], rows: list[Row]) -> list[Column]:
    """Of columns that sort the rows alike, as 0/1 beside no/yes do, keep one, named if any is."""
    columns = sorted(columns, key=lambda column: not names_labels(column.title))
    by_sorting: dict[tuple[int, ...], Column] = {}
    for column in columns:
        classes: dict[str, int] = {}
        labels = (spell(row.cell(column.place)) for row in rows)
        sorting = tuple(classes.setdefault(label, len(classes)) for label in labels)
        by_sorting.setdefault(sorting, column)
    return sorted(by_sorting.values(), key=lambda column: column.place)

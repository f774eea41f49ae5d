"""Which row is a table's header, and what its names say."""

import re
from itertools import takewhile

from webapp.datasets.labels import is_conventional, is_figure, is_number, spell
from webapp.datasets.tables import HEAD_ROWS, Row, sample_of, tallies

_TEXT_NAME = re.compile(
    r"(\w+[ _])?(text|sentence|review|phrase|comment|message|tweet|utterance|feedback)"
    r"s?([ _]?text)?"
)
_LABEL_WORDS = "label|sentiment|target|polarity|intent|emotion|rating|star|overall"
# These may as well be a pupil's class or a product's category.
_LOOSE_LABEL_WORDS = "class|category|categories|topic|mood|score"
_NAME = r"(\w+[ _])?({})(s|es)?([ _]?(name|text|id))?( ?\(.*\))?"
_SURE_LABEL_NAME = re.compile(_NAME.format(_LABEL_WORDS))
_LABEL_NAME = re.compile(_NAME.format(f"{_LABEL_WORDS}|{_LOOSE_LABEL_WORDS}"))
_YEAR = re.compile(r"20\d\d")
# In a table shorter than this, a label that is used once is no surprise.
_FEW_ROWS = 10


def names_text(name: str) -> bool:
    """Whether this is a usual name for the column of sentences."""
    return bool(_TEXT_NAME.fullmatch(spell(name.strip()))) and not names_labels(name)


def names_labels(name: str) -> bool:
    """Whether this is a usual name for the column of labels."""
    return bool(_LABEL_NAME.fullmatch(spell(name.strip())))


def surely_names_labels(name: str) -> bool:
    """Whether the name is seldom used for anything else."""
    return bool(_SURE_LABEL_NAME.fullmatch(spell(name.strip())))


def names_columns(row: Row) -> bool:
    """Whether any cell is one of the usual names."""
    return any(names_text(cell) or names_labels(cell) for cell in row.cells)


def find_header(rows: list[Row]) -> Row | None:
    """Of the rows at the top that are unlike those below, the one that names the columns."""
    top = rows[:HEAD_ROWS]
    body = _Body(rows)
    if body.is_regular:
        top = list(takewhile(lambda row: not body.resembles(row), top))
    for row in top:
        if any(map(names_text, row.cells)) and any(map(names_labels, row.cells)):
            return row
    if not body.is_regular:
        return next(filter(has_a_plain_name, top[:3]), None)
    headers = [row for row in top if _may_be_a_header(row, len(rows))]
    return max(reversed(headers), key=_filled, default=None)


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def has_a_plain_name(row: Row) -> bool:
    """With nothing else to go by, “good review” is a sentence and “review” a name."""
    return names_columns(Row(row.number, [cell for cell in row.cells if len(cell.split()) == 1]))


def _may_be_a_header(row: Row, table_rows: int) -> bool:
    """Or else it is a title, or an example whose label no other row has."""
    cells = [cell.strip() for cell in row.cells if spell(cell.strip())]
    if len(cells) < 2 or cells[0].startswith("{"):  # Qualtrics adds a row of JSON
        return False
    longest = max(cells, key=len)
    if longest.endswith(("?", ":")) or " " not in longest or has_a_plain_name(row):
        return True
    if longest.endswith((".", "!")) and len(cells) == 2:
        return False
    return table_rows > _FEW_ROWS or len(cells) > 2


def _counts_columns(row: Row) -> bool:
    """Pandas heads columns that have no names with 0, 1, 2, …"""
    cells = [cell for cell in row.cells if cell]
    return cells == [str(place) for place in range(len(cells))]


class _Body:
    """The columns whose values repeat or are figures: those tell an example from a heading."""

    def __init__(self, rows: list[Row]) -> None:
        # A header may be repeated where two files were joined, so copies count once.
        distinct = list({tuple(row.cells): row for row in rows}.values())
        lower = sample_of(distinct[min(HEAD_ROWS, len(distinct) // 3) :])
        self.rows = distinct
        self.numeric: set[int] = set()
        self.repeating: set[int] = set()
        for column, values in enumerate(tallies(lower)):
            total = values.total()
            if total < len(lower) / 2:
                continue
            if sum(n for value, n in values.items() if is_figure(value)) >= 0.8 * total:
                self.numeric.add(column)
            elif len(values) <= total / 2 or all(map(is_conventional, values)):
                self.repeating.add(column)

    @property
    def is_regular(self) -> bool:
        """Whether there is any such column."""
        return bool(self.numeric or self.repeating)

    def resembles(self, row: Row) -> bool:
        """Whether the row is like the examples, in at least half of the columns that tell."""
        telling = [k for k in self.numeric | self.repeating if spell(row.cell(k))]
        if not telling or _counts_columns(row):
            return False
        return 2 * sum(self._belongs(row, column) for column in telling) >= len(telling)

    def _belongs(self, row: Row, column: int) -> bool:
        value = spell(row.cell(column))
        if column in self.numeric:
            if is_figure(value) and not _YEAR.fullmatch(value):
                return True
        elif is_conventional(value) and not is_number(value):
            return True
        others = (other for other in self.rows if other.cells != row.cells)
        return any(spell(other.cell(column)) == value for other in others)
